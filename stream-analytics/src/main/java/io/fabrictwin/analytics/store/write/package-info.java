/** Writes telemetry and results in bulk, and rolls them up. */
@NullMarked
package io.fabrictwin.analytics.store.write;

import org.jspecify.annotations.NullMarked;
