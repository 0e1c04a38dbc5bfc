/** Judges each transceiver by its light, bias and temperature, and says which end of a cable to clean or swap. */
@NullMarked
package io.fabrictwin.twin.optics;

import org.jspecify.annotations.NullMarked;
