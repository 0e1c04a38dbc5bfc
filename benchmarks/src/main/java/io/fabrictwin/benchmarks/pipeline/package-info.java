/** The whole pipeline under load and under faults. */
@NullMarked
package io.fabrictwin.benchmarks.pipeline;

import org.jspecify.annotations.NullMarked;
