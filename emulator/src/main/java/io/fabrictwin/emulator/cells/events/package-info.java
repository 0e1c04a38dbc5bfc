/** The clock of the cell engine: events, and the queue that fires them in order. */
@NullMarked
package io.fabrictwin.emulator.cells.events;

import org.jspecify.annotations.NullMarked;
