/** The packet switches of the designs that are not scheduled. */
@NullMarked
package io.fabrictwin.emulator.cells.ethernet;

import org.jspecify.annotations.NullMarked;
