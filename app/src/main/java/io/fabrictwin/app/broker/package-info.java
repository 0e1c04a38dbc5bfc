/** The config's keys for Kafka. */
@NullMarked
package io.fabrictwin.app.broker;

import org.jspecify.annotations.NullMarked;
