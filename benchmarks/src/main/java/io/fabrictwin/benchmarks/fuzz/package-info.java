/** Fuzzes the parsers with Jazzer. */
@NullMarked
package io.fabrictwin.benchmarks.fuzz;

import org.jspecify.annotations.NullMarked;
