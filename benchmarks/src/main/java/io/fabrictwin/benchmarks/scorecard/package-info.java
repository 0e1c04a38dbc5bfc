/** Scores the twin's latency, forecasts and what-ifs against the cell engine, with which it shares no code. */
@NullMarked
package io.fabrictwin.benchmarks.scorecard;

import org.jspecify.annotations.NullMarked;
