/** Reaching Kafka: settings, topics, and publishing telemetry. */
@NullMarked
package io.fabrictwin.analytics.kafka;

import org.jspecify.annotations.NullMarked;
