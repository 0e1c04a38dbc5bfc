/** A training step from one of AICB's workload files, and its time on the cell engine. */
@NullMarked
package io.fabrictwin.emulator.training;

import org.jspecify.annotations.NullMarked;
