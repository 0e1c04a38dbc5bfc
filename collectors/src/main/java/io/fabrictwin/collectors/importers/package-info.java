/** Reads what gnmic and Telegraf write, to files or to Kafka. */
@NullMarked
package io.fabrictwin.collectors.importers;

import org.jspecify.annotations.NullMarked;
