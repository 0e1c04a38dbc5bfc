package io.fabrictwin.schemas.results;

/**
 * The buckets of every stored latency histogram. Bucket {@code i} holds latencies from {@code 2^(i/32)} up to
 * {@code 2^((i+1)/32)} nanoseconds, so a quantile read from one is off by at most 1.1%. Part of the stored format.
 */
public final class LatencyBuckets {
    public static final int PER_DOUBLING = 32;

    /** The last bucket ends at about 17 seconds, and also takes all above. */
    public static final int COUNT = 34 * PER_DOUBLING;

    private static final double PER_LOG = PER_DOUBLING / Math.log(2);

    private LatencyBuckets() {}

    public static int of(double latencyNs) {
        return latencyNs <= 1 ? 0 : (int) Math.min(COUNT - 1, StrictMath.log(latencyNs) * PER_LOG);
    }

    /** The latency at a position, where 7.0 is the lower edge of bucket 7 and 7.5 its middle. */
    public static double latencyNs(double position) {
        return StrictMath.exp(position / PER_LOG);
    }
}
