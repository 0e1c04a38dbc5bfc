package io.fabrictwin.schemas.results;

import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.LatencyHistogram;
import io.fabrictwin.schemas.wire.results.LatencyWindow;

/**
 * Mixes the latency distributions of many windows or leaves, weighted by packets, and reads quantiles from the mix.
 * Percentiles cannot be averaged; histograms can be added. Not thread-safe.
 */
public final class LatencyMix {
    /** A mix has a value only where the windows that have one hold this share of its packets. */
    private static final double KNOWN_SHARE = 0.9;

    /** The other packets may be the whole tail. The value stands if they are few, or can raise it only this far. */
    private static final double UNKNOWN_REACH = 4;

    private final double[] value = new double[LatencyBuckets.COUNT];
    private final double[] low = new double[LatencyBuckets.COUNT];
    private final double[] high = new double[LatencyBuckets.COUNT];

    public void add(LatencyWindow window) {
        add(window, 1);
    }

    /** Adds a window whose packets each count so many times. */
    public void add(LatencyWindow window, double weight) {
        add(window.getValue(), weight, value);
        add(window.getLow(), weight, low);
        add(window.getHigh(), weight, high);
    }

    /** With no packets seen, the estimate has no value and no upper bound. */
    public Estimate quantile(double q) {
        double packets = total(low);
        if (packets <= 0) {
            return Estimates.band(0, Double.POSITIVE_INFINITY, Basis.INFERRED);
        }
        double known = total(value) / packets;
        double best = quantile(value, q);
        double most = quantile(high, q);
        boolean stands = known >= KNOWN_SHARE && (1 - known <= (1 - q) / 4 || most <= UNKNOWN_REACH * best);
        return Estimates.of(stands ? best : Double.NaN, quantile(low, q), most, Basis.INFERRED);
    }

    /** The mix as a window with its histograms and quantiles set. */
    public LatencyWindow.Builder toWindow() {
        return LatencyWindow.newBuilder()
                .setValue(sparse(value))
                .setLow(sparse(low))
                .setHigh(sparse(high))
                .setP50Ns(quantile(0.5))
                .setP99Ns(quantile(0.99))
                .setP999Ns(quantile(0.999));
    }

    /** Packets by bucket, as a message. */
    public static LatencyHistogram sparse(double[] packets) {
        LatencyHistogram.Builder histogram = LatencyHistogram.newBuilder();
        for (int bucket = 0; bucket < packets.length; bucket++) {
            if (packets[bucket] > 0) {
                histogram.addBuckets(bucket).addPackets(packets[bucket]);
            }
        }
        return histogram.build();
    }

    public static double packets(LatencyHistogram histogram) {
        double packets = 0;
        for (int i = 0; i < histogram.getPacketsCount(); i++) {
            packets += histogram.getPackets(i);
        }
        return packets;
    }

    /** A quantile of packets by bucket, in nanoseconds; NaN where there are none. */
    public static double quantile(double[] packets, double q) {
        double wanted = q * total(packets);
        double position = Double.NaN;
        for (int bucket = 0; bucket < packets.length && wanted > 0; bucket++) {
            if (packets[bucket] > 0) {
                position = bucket + Math.min(1, wanted / packets[bucket]);
                wanted -= packets[bucket];
            }
        }
        return LatencyBuckets.latencyNs(position);
    }

    private static void add(LatencyHistogram histogram, double weight, double[] into) {
        for (int i = 0; i < histogram.getBucketsCount(); i++) {
            into[histogram.getBuckets(i)] += weight * histogram.getPackets(i);
        }
    }

    private static double total(double[] packets) {
        double total = 0;
        for (double count : packets) {
            total += count;
        }
        return total;
    }
}
