/** What collectors produce and the twin consumes: frames, ticks and target statuses. */
@NullMarked
package io.fabrictwin.schemas.telemetry;

import org.jspecify.annotations.NullMarked;
