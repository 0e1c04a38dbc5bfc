/** The Kafka Streams topology that runs the twin's three stages. */
@NullMarked
package io.fabrictwin.analytics.streams;

import org.jspecify.annotations.NullMarked;
