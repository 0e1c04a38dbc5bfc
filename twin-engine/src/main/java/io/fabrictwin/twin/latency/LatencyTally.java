package io.fabrictwin.twin.latency;

import io.fabrictwin.schemas.results.LatencyBuckets;
import io.fabrictwin.schemas.results.LatencyMix;
import io.fabrictwin.schemas.wire.results.LatencyHistogram;
import io.fabrictwin.twin.bursts.WaitCurve;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Mixes the latencies of many queues into one histogram. Queues of one shape and nearly one size are drawn once. */
public final class LatencyTally {
    /** The mix is weighted by bytes, and told in packets of this size. */
    public static final double PACKET_BYTES = 4096;

    private static final int BUCKETS_PER_SIZE = 2;

    private final List<Pile> piles = new ArrayList<>();
    private double[] spread = {};

    /** Adds bytes whose latency at each level is that of the path, plus the shape's wait times the scale. */
    public void add(WaitCurve path, WaitCurve shape, double scaleNs, double bytes) {
        if (bytes > 0) {
            pile(path, shape).add(scaleNs, bytes / PACKET_BYTES);
        }
    }

    /** Adds bytes whose latencies are spread evenly between two times. */
    public void add(double fromNs, double toNs, double bytes) {
        if (spread.length == 0) {
            spread = new double[LatencyBuckets.COUNT];
        }
        draw(LatencyBuckets.of(fromNs), fromNs, toNs, bytes / PACKET_BYTES, spread);
    }

    public LatencyHistogram histogram() {
        if (piles.isEmpty() && spread.length == 0) {
            return LatencyHistogram.getDefaultInstance();
        }
        double[] packets = Arrays.copyOf(spread, LatencyBuckets.COUNT);
        for (Pile pile : piles) {
            for (int size = 0; size < pile.packets.length; size++) {
                if (pile.packets[size] > 0) {
                    draw(pile, pile.scaled[size] / pile.packets[size], pile.packets[size], packets);
                }
            }
        }
        return LatencyMix.sparse(packets);
    }

    private static void draw(Pile pile, double scaleNs, double count, double[] packets) {
        double fromNs = pile.path.at(0) + scaleNs * pile.shape.at(0);
        int bucket = LatencyBuckets.of(fromNs);
        for (int knot = 1; knot < WaitCurve.KNOTS; knot++) {
            double toNs = pile.path.at(knot) + scaleNs * pile.shape.at(knot);
            bucket = draw(bucket, fromNs, toNs, count * (WaitCurve.level(knot) - WaitCurve.level(knot - 1)), packets);
            fromNs = toNs;
        }
    }

    /** Starts in the bucket of the first time, and returns that of the second. */
    private static int draw(int first, double startNs, double toNs, double count, double[] packets) {
        int bucket = first;
        double fromNs = startNs;
        double left = count;
        double perNs = count / (toNs - fromNs);
        while (bucket < LatencyBuckets.COUNT - 1 && LatencyBuckets.upperEdgeNs(bucket) < toNs) {
            double part = perNs * (LatencyBuckets.upperEdgeNs(bucket) - fromNs);
            fromNs = LatencyBuckets.upperEdgeNs(bucket);
            packets[bucket++] += part;
            left -= part;
        }
        packets[bucket] += Math.max(0, left);
        return bucket;
    }

    @SuppressWarnings(
            "ReferenceEquality") // Callers share their curves, and comparing them would cost more than it saves.
    private Pile pile(WaitCurve path, WaitCurve shape) {
        for (Pile pile : piles) {
            if (pile.path == path && pile.shape == shape) {
                return pile;
            }
        }
        Pile pile = new Pile(path, shape);
        piles.add(pile);
        return pile;
    }

    private static final class Pile {
        final WaitCurve path;
        final WaitCurve shape;
        final double[] packets = new double[LatencyBuckets.COUNT / BUCKETS_PER_SIZE];
        final double[] scaled = new double[packets.length];

        Pile(WaitCurve path, WaitCurve shape) {
            this.path = path;
            this.shape = shape;
        }

        void add(double scaleNs, double count) {
            int size = LatencyBuckets.of(scaleNs) / BUCKETS_PER_SIZE;
            packets[size] += count;
            scaled[size] += count * scaleNs;
        }
    }
}
