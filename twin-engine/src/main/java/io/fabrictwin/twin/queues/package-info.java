/** The mirror of queues, credits and latency. */
@NullMarked
package io.fabrictwin.twin.queues;

import org.jspecify.annotations.NullMarked;
