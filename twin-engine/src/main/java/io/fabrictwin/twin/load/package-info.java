/** A recording boiled down to its jobs: who sends how much to whom, in bursts of what size. */
@NullMarked
package io.fabrictwin.twin.load;

import org.jspecify.annotations.NullMarked;
