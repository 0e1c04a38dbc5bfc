/** The speed and memory of the twin alone. */
@NullMarked
package io.fabrictwin.benchmarks.replay;

import org.jspecify.annotations.NullMarked;
