/** The collector: its targets, their sessions, and the ticks and statuses that it sends. */
@NullMarked
package io.fabrictwin.collectors.runtime;

import org.jspecify.annotations.NullMarked;
