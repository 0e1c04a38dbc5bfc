package io.fabrictwin.schemas.results;

import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.LatencyHistogram;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import java.util.Arrays;

/**
 * Mixes the latency distributions of many windows or leaves, weighted by packets, and reads quantiles from the mix.
 * Percentiles cannot be averaged; histograms can be added. Not thread-safe.
 */
public final class LatencyMix {

    /** A mix has a value only where the windows that have one hold this share of its covered packets. */
    private static final double KNOWN_SHARE = 0.9;

    /** The other packets may be the whole tail. The value stands if they are few, or can raise it only this far. */
    private static final double UNKNOWN_REACH = 4;

    /** Uncovered packets are left out only where this share of all packets has a value. */
    private static final double LEAST_COVERED = 0.25;

    /** The store rounds, so a bucket that is uncovered but for this share is wholly so. */
    private static final double ROUNDING = 0.01;

    private final double[] value = new double[LatencyBuckets.COUNT];
    private final double[] low = new double[LatencyBuckets.COUNT];
    private final double[] high = new double[LatencyBuckets.COUNT];
    private final double[] uncovered = new double[LatencyBuckets.COUNT];
    private double measured;
    private double scored;
    private double errors;

    public void add(LatencyWindow window) {
        add(window, 1);
    }

    /** Adds a window whose packets each count so many times. */
    public void add(LatencyWindow window, double weight) {
        add(window.getValue(), weight, value);
        add(window.getLow(), weight, low);
        add(window.getHigh(), weight, high);
        add(window.getUncovered(), weight, uncovered);
        if (window.getMeasuredShare() > 0) {
            double own = weight * window.getMeasuredShare() * packets(window.getLow());
            measured += own;
            scored += window.hasModelError() ? own : 0;
            errors += own * window.getModelError();
        }
    }

    /** Of the {@linkplain #coveredShare covered} packets. With none seen, it has no value and no upper bound. */
    public Estimate quantile(double q) {
        double packets = total(low);
        if (packets <= 0) {
            return Estimates.band(0, Double.POSITIVE_INFINITY, Basis.INFERRED);
        }
        double covered = coveredShare();
        double known = total(value) / packets / covered;
        double best = quantile(value, q);
        double most = quantile(covered < 1 ? coveredHigh() : high, q);
        boolean stands = known >= KNOWN_SHARE && (1 - known <= (1 - q) / 4 || most <= UNKNOWN_REACH * best);
        // The uncovered packets are at the bottom of the low side.
        return Estimates.of(
                stands ? best : Double.NaN,
                Math.min(most, quantile(low, 1 - (1 - q) * covered)),
                most,
                measured >= (1 - ROUNDING) * covered * packets ? Basis.MEASURED : Basis.INFERRED);
    }

    /**
     * The share of the packets that the quantiles are of. Ports with no reading of their queues are left out, since each
     * would stretch the band to all that physics allows. Where few others have a value, nothing is left out.
     */
    public double coveredShare() {
        double packets = total(low);
        return packets > 0 && total(value) >= LEAST_COVERED * packets ? 1 - total(uncovered) / packets : 1;
    }

    /** How far the inferred p99 was from what devices measured, as a share of that; NaN where none measures. */
    public double modelError() {
        return errors / scored;
    }

    /** The mix as a window with its histograms and quantiles set. */
    public LatencyWindow.Builder toWindow() {
        return summarise(LatencyWindow.newBuilder()
                .setValue(sparse(value))
                .setLow(sparse(low))
                .setHigh(sparse(high))
                .setUncovered(sparse(uncovered)));
    }

    /** Sets all but the histograms. */
    public LatencyWindow.Builder summarise(LatencyWindow.Builder window) {
        if (measured > 0) {
            window.setMeasuredShare(measured / total(low));
        }
        if (scored > 0) {
            window.setModelError(modelError());
        }
        return window.setP50Ns(quantile(0.5))
                .setP99Ns(quantile(0.99))
                .setP999Ns(quantile(0.999))
                .setCoveredShare(coveredShare());
    }

    private double[] coveredHigh() {
        double[] covered = new double[high.length];
        Arrays.setAll(
                covered,
                bucket -> uncovered[bucket] < (1 - ROUNDING) * high[bucket] ? high[bucket] - uncovered[bucket] : 0);
        return covered;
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
