/** The scheduled design: VOQs, credits, and cells sprayed over the links. */
@NullMarked
package io.fabrictwin.emulator.cells.scheduled;

import org.jspecify.annotations.NullMarked;
