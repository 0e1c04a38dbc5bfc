/** Measures the speed of the cell engine. */
@NullMarked
package io.fabrictwin.benchmarks.cells;

import org.jspecify.annotations.NullMarked;
