/** A real Kafka broker inside the process, for when none is configured. */
@NullMarked
package io.fabrictwin.app.broker;

import org.jspecify.annotations.NullMarked;
