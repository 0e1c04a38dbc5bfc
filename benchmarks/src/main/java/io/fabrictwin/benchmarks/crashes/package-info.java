/** Kills and starves real processes, and compares what they stored with an undisturbed run. */
@NullMarked
package io.fabrictwin.benchmarks.crashes;

import org.jspecify.annotations.NullMarked;
