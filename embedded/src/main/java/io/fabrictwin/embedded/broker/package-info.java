/** A Kafka broker in this process. */
@NullMarked
package io.fabrictwin.embedded.broker;

import org.jspecify.annotations.NullMarked;
