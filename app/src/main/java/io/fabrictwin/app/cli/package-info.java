/** The commands, and the options that they share. */
@NullMarked
package io.fabrictwin.app.cli;

import org.jspecify.annotations.NullMarked;
