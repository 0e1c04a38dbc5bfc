package io.fabrictwin.twin.rates;

/**
 * The circumstances of one frame's readings.
 *
 * @param periodNs how often the device reports
 */
record Sampling(long arrivalNs, long periodNs) {}
