/** The hosts' NICs, and the protocols by which they send, pace and resend. */
@NullMarked
package io.fabrictwin.emulator.cells.hosts;

import org.jspecify.annotations.NullMarked;
