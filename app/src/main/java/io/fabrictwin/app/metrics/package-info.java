/** The product's own metrics and traces, through OpenTelemetry. */
@NullMarked
package io.fabrictwin.app.metrics;

import org.jspecify.annotations.NullMarked;
