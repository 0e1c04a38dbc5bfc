package io.fabrictwin.twin.rates;

import java.util.Arrays;

/** How often a device reports: the median of the last few times between its windows, so that an outage is ignored. */
final class Cadence {
    private static final int KEPT = 7;

    private double[] gapsNs = {};

    void add(long gapNs) {
        int dropped = gapsNs.length == KEPT ? 1 : 0;
        gapsNs = Arrays.copyOfRange(gapsNs, dropped, gapsNs.length + 1);
        gapsNs[gapsNs.length - 1] = (double) gapNs;
    }

    /** Returns 0 until the device has reported twice. */
    long periodNs() {
        double[] sorted = gapsNs.clone();
        Arrays.sort(sorted);
        return sorted.length == 0 ? 0 : (long) sorted[sorted.length / 2];
    }
}
