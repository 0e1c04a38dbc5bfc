/** Makes clean telemetry as poor as that of real devices. */
@NullMarked
package io.fabrictwin.emulator.sampling;

import org.jspecify.annotations.NullMarked;
