/** Runs the twin on Kafka Streams, and stores its results in ClickHouse. */
@NullMarked
package io.fabrictwin.analytics;

import org.jspecify.annotations.NullMarked;
