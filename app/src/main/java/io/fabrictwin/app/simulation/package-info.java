/** Writes and prints what the cell engine found. */
@NullMarked
package io.fabrictwin.app.simulation;

import org.jspecify.annotations.NullMarked;
