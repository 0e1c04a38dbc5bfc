/** Reads what gnmic and Telegraf write, to files or to Kafka. */
@NullMarked
package io.fabrictwin.collectors.foreign;

import org.jspecify.annotations.NullMarked;
