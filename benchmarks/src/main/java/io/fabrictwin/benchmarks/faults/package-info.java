/** Scores the twin's incidents against random faults that the live engine was told to make. */
@NullMarked
package io.fabrictwin.benchmarks.faults;

import org.jspecify.annotations.NullMarked;
