/** The entry point of the command line. */
@NullMarked
package io.fabrictwin.app;

import org.jspecify.annotations.NullMarked;
