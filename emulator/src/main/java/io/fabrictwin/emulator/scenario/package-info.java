/** What an emulated run is made of: hardware, jobs, faults and the quality of its telemetry. */
@NullMarked
package io.fabrictwin.emulator.scenario;

import org.jspecify.annotations.NullMarked;
