package io.fabrictwin.schemas.results;

import java.util.stream.IntStream;

/**
 * The buckets of every stored latency histogram. Bucket {@code i} holds latencies from {@code 2^(i/32)} up to
 * {@code 2^((i+1)/32)} nanoseconds, so a quantile read from one is off by at most 1.1%. Part of the stored format.
 */
public final class LatencyBuckets {
    public static final int PER_DOUBLING = 32;

    /** The last bucket ends at about 17 seconds, and also takes all above. */
    public static final int COUNT = 34 * PER_DOUBLING;

    private static final double PER_LOG = PER_DOUBLING / Math.log(2);
    private static final double[] EDGES_NS = IntStream.rangeClosed(0, COUNT)
            .mapToDouble(edge -> StrictMath.pow(2, (double) edge / PER_DOUBLING))
            .toArray();

    private LatencyBuckets() {}

    public static int of(double latencyNs) {
        if (!(latencyNs > 1)) {
            return 0;
        }
        int bucket = Math.getExponent(latencyNs) * PER_DOUBLING;
        if (bucket >= COUNT) {
            return COUNT - 1;
        }
        for (int step = PER_DOUBLING / 2; step > 0; step /= 2) {
            bucket += EDGES_NS[bucket + step] <= latencyNs ? step : 0;
        }
        return bucket;
    }

    /** Where a bucket ends. */
    public static double upperEdgeNs(int bucket) {
        return EDGES_NS[bucket + 1];
    }

    /** The latency at a position, where 7.0 is the lower edge of bucket 7 and 7.5 its middle. */
    public static double latencyNs(double position) {
        return StrictMath.exp(position / PER_LOG);
    }
}
