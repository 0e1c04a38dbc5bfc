/** The entry point of the benchmarks and the accuracy scorecard. */
@NullMarked
package io.fabrictwin.benchmarks;

import org.jspecify.annotations.NullMarked;
