package io.fabrictwin.twin.bursts;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Plays bursts through a port that shares its credits max-min fairly among its VOQs, each first in, first out. A pause
 * holds bytes in the sender and leaves the departures as they were, so it is applied to the finished curves. The same
 * seed gives the same bursts at any capacity. Not thread-safe.
 */
final class FluidPort {
    private static final double EMPTY = 1e-10;

    private final BurstPattern pattern;
    private final int queues;
    private final double capacity;
    private final SplittableRandom random;

    /** Each message's start and end: the time in the high bits, then the VOQ, then 1 for a start. */
    private final long[] edges;

    private final int[] arriving;
    private final double[] drain;
    private final double[] times;
    private final double[][] in;
    private final double[][] out;
    private int steps;

    FluidPort(BurstPattern pattern, int queues, double capacity, long seed) {
        this.pattern = pattern;
        this.queues = queues;
        this.capacity = capacity;
        random = new SplittableRandom(seed);
        edges = new long[2 * queues * pattern.pieces()];
        arriving = new int[queues];
        drain = new double[queues];
        times = new double[2 * edges.length + queues + 2];
        in = new double[queues][times.length];
        out = new double[queues][times.length];
    }

    /** Plays the next burst. A VOQ pauses its senders at {@code limit}. */
    Burst next(double limit) {
        double size = logNormal(pattern.burstSpread());
        drawMessages();
        play();
        Burst burst = new Burst(queues, Math.max(6, 48 / queues));
        burst.duration = times[steps - 1] - times[0];
        for (int queue = 0; queue < queues; queue++) {
            measureDepth(queue, limit / size, size, burst);
            measureWaits(queue, limit / size, size, burst.waits[queue]);
        }
        return burst;
    }

    private void drawMessages() {
        int messages = edges.length / 2;
        for (int message = 0; message < messages; message++) {
            double start = pattern.span() * random.nextDouble() + (pattern.inTurn() ? (double) message / messages : 0);
            double length = logNormal(pattern.pieceSpread()) / messages / pattern.pace();
            long queue = message / pattern.pieces();
            edges[2 * message] = (long) (start * 0x1p36) << 12 | queue << 1 | 1;
            edges[2 * message + 1] = (1 + (long) ((start + length) * 0x1p36)) << 12 | queue << 1;
        }
        Arrays.sort(edges);
    }

    private static double timeOf(long edge) {
        return (edge >>> 12) * 0x1p-36;
    }

    private void play() {
        steps = 1;
        times[0] = timeOf(edges[0]);
        for (long edge : edges) {
            advanceTo(timeOf(edge));
            arriving[(int) (edge & 0xfff) >> 1] += (edge & 1) == 1 ? 1 : -1;
        }
        advanceTo(Double.POSITIVE_INFINITY);
    }

    /** Steps from one VOQ's emptying to the next, until the given time or until nothing is left. */
    private void advanceTo(double until) {
        while (times[steps - 1] < until && steps < times.length) {
            int last = steps - 1;
            shareCredits(last);
            double step = until - times[last];
            for (int queue = 0; queue < queues; queue++) {
                double falling = drain[queue] - arriving[queue] * pattern.pace();
                double depth = in[queue][last] - out[queue][last];
                if (falling > 0 && depth > EMPTY && depth < falling * step) {
                    step = depth / falling;
                }
            }
            if (step == Double.POSITIVE_INFINITY) {
                return;
            }
            for (int queue = 0; queue < queues; queue++) {
                in[queue][steps] = in[queue][last] + arriving[queue] * pattern.pace() * step;
                out[queue][steps] = out[queue][last] + drain[queue] * step;
            }
            times[steps++] = step == until - times[last] ? until : times[last] + step;
        }
    }

    /** Water-filling: an empty VOQ takes no more than arrives, and the others split the rest evenly. */
    private void shareCredits(int step) {
        int hungry = 0;
        for (int queue = 0; queue < queues; queue++) {
            boolean wants = arriving[queue] > 0 || in[queue][step] - out[queue][step] > EMPTY;
            drain[queue] = wants ? -1 : 0;
            hungry += wants ? 1 : 0;
        }
        double left = capacity;
        for (boolean settled = !pattern.interleaved(); !settled; ) {
            settled = true;
            for (int queue = 0; queue < queues; queue++) {
                double arrival = arriving[queue] * pattern.pace();
                if (drain[queue] < 0 && in[queue][step] - out[queue][step] <= EMPTY && arrival * hungry < left) {
                    drain[queue] = arrival;
                    left -= arrival;
                    hungry--;
                    settled = false;
                }
            }
        }
        double share = left / Math.max(1, hungry);
        for (int queue = 0; queue < queues; queue++) {
            drain[queue] = drain[queue] < 0 ? share : drain[queue];
        }
    }

    private void measureDepth(int queue, double limit, double size, Burst burst) {
        double peak = 0;
        double busy = 0;
        double area = 0;
        double before = 0;
        for (int step = 1; step < steps; step++) {
            double depth = in[queue][step] - out[queue][step];
            if (depth > EMPTY || before > EMPTY) {
                double length = times[step] - times[step - 1];
                busy += length;
                area += length * meanBelow(limit, Math.min(before, depth), Math.max(before, depth));
                peak = Math.max(peak, depth);
            }
            before = depth;
        }
        burst.bytes[queue] = size * in[queue][steps - 1];
        burst.peak[queue] = size * Math.min(peak, limit);
        burst.busy[queue] = size * busy;
        burst.area[queue] = size * size * area;
    }

    /** The mean of a straight line from {@code low} to {@code high}, cut off at the limit. */
    private static double meanBelow(double limit, double low, double high) {
        if (high <= limit) {
            return (low + high) / 2;
        }
        return low >= limit ? limit : limit - (limit - low) * (limit - low) / (2 * (high - low));
    }

    /** A byte is let in once it has been sent and the byte {@code limit} ahead of it has left. */
    private void measureWaits(int queue, double limit, double size, double[] waits) {
        double stride = in[queue][steps - 1] / waits.length;
        double offset = random.nextDouble();
        for (int i = 0; i < waits.length; i++) {
            double position = (i + offset) * stride;
            double admitted = timeAt(in[queue], position);
            if (position > limit) {
                admitted = Math.max(admitted, timeAt(out[queue], position - limit));
            }
            waits[i] = size * Math.max(0, timeAt(out[queue], position) - admitted);
        }
    }

    private double timeAt(double[] curve, double position) {
        int below = 0;
        int above = steps - 1;
        while (above - below > 1) {
            int middle = (below + above) >>> 1;
            if (curve[middle] < position) {
                below = middle;
            } else {
                above = middle;
            }
        }
        double rise = curve[above] - curve[below];
        double share = rise > 0 ? Math.min(1, (position - curve[below]) / rise) : 0;
        return times[below] + share * (times[above] - times[below]);
    }

    /** With a mean of 1. The normal is the sum of four even draws, which cuts it off at 3.5 deviations. */
    private double logNormal(double spread) {
        long bits = random.nextLong();
        long sum = (bits & 0xffff) + (bits >>> 16 & 0xffff) + (bits >>> 32 & 0xffff) + (bits >>> 48);
        return Math.exp(spread * (sum * 0x1p-16 - 2) * Math.sqrt(3) - spread * spread / 2);
    }
}
