package io.fabrictwin.benchmarks.scorecard;

/** One target, and what was measured. */
record Verdict(boolean met, String target, String measured) {}
