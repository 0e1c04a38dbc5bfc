package io.fabrictwin.emulator.truth;

import org.HdrHistogram.Histogram;

/** Quantiles over packets, from wholly received at the ingress port to wholly sent at the egress port. */
public record Latency(long packets, double meanNs, long p50Ns, long p90Ns, long p99Ns, long p999Ns, long maxNs) {

    public static Latency of(Histogram nanoseconds) {
        return new Latency(
                nanoseconds.getTotalCount(),
                nanoseconds.getMean(),
                quantile(nanoseconds, 50),
                quantile(nanoseconds, 90),
                quantile(nanoseconds, 99),
                quantile(nanoseconds, 99.9),
                quantile(nanoseconds, 100));
    }

    private static long quantile(Histogram nanoseconds, double percentile) {
        return nanoseconds.medianEquivalentValue(nanoseconds.getValueAtPercentile(percentile));
    }
}
