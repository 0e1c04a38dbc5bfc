/** Scores the verdicts on slow jobs, and measures the scraping of hosts. */
@NullMarked
package io.fabrictwin.benchmarks.jobs;

import org.jspecify.annotations.NullMarked;
