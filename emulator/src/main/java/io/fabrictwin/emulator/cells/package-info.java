/** The discrete-event engine, which moves cells or packets and knows the truth of every one. Its clock counts picoseconds. */
@NullMarked
package io.fabrictwin.emulator.cells;

import org.jspecify.annotations.NullMarked;
