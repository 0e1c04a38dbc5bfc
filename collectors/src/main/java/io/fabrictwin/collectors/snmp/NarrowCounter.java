package io.fabrictwin.collectors.snmp;

/** Carries a 32-bit counter past its wraps, so that it falls only where it may have been reset. */
final class NarrowCounter {
    static final long SPAN = 1L << 32;

    private long raw;
    private long total;
    private long timeNs = -1;

    /** Whether a counter that rises at this rate could go all the way round unseen. */
    static boolean canLap(double perSecond, long elapsedNs) {
        return perSecond * elapsedNs / 1e9 >= SPAN;
    }

    /**
     * Takes a reading, and returns the count so far.
     *
     * @param maxPerSecond how fast it can rise, or NaN where that is not known
     */
    long advance(long reading, long nowNs, double maxPerSecond) {
        long step = Math.floorMod(reading - raw, SPAN);
        // Where the rate is not known, only a fall from near the top is taken for a wrap.
        double maxStep = Double.isNaN(maxPerSecond) ? SPAN / 16.0 : 1.5 * maxPerSecond * (nowNs - timeNs) / 1e9;
        if (timeNs < 0) {
            total = reading;
        } else if (canLap(maxPerSecond, nowNs - timeNs)) {
            // The step cannot be known. A fall makes the twin start afresh.
            total = 0;
        } else {
            total = reading >= raw || step <= maxStep ? total + step : reading;
        }
        raw = reading;
        timeNs = nowNs;
        return total;
    }
}
