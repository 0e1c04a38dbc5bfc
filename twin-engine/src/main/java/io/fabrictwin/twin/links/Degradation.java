package io.fabrictwin.twin.links;

/**
 * Why an end that is up counts as degraded.
 *
 * @param cellsLost since it began; NaN where that is not known
 * @param spanNs the time that its last sample covered; 0 where that is the device's period
 */
public record Degradation(long sinceNs, String evidence, double cellsLost, long spanNs) {}
