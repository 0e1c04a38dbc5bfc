/** Carries telemetry and results from Kafka into the store. */
@NullMarked
package io.fabrictwin.analytics.sink;

import org.jspecify.annotations.NullMarked;
