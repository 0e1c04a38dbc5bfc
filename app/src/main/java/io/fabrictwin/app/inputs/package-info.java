/** Telemetry that another tool has collected and put in Kafka. */
@NullMarked
package io.fabrictwin.app.inputs;

import org.jspecify.annotations.NullMarked;
