package io.fabrictwin.twin.bursts;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What the counters of like ports have said about their bursts, pooled over ports and windows. It is a few sums, so
 * its size is fixed. Not thread-safe.
 */
public final class BurstEvidence {
    /** A VOQ whose watermark is this many times below its port's typical one is a bystander, and no competitor. */
    public static final double MINOR_PEAK = 8;

    /** Each window keeps this much of the evidence before it, so about fifty count. */
    private static final double KEPT = 0.98;

    /** Ports of one leaf burst together and are read together: N of them are worth N to this power. */
    private static final double INDEPENDENCE = 0.3;

    /** Watermarks move in whole packets. */
    private static final double PACKET_NOISE_BYTES = 1500;

    /** Where bytes differ by more than this between VOQs, unequal watermarks say nothing about timing. */
    private static final double EVEN_BYTES = 0.12;

    private static final int PORTS = 0;
    private static final int LOG_PEAK_PER_BYTE = 1;
    private static final int NOISE = 2;
    private static final int LOAD = 3;
    private static final int LOG_SENDER_BUSY = 4;
    private static final int DEDICATED = 5;
    private static final int FEEDERS = 6;
    private static final int SCATTER = 7;
    private static final int SCATTER_COUNT = 8;
    private static final int SWING = 9;
    private static final int SWING_COUNT = 10;
    private static final int RATE_STEP = 11;
    private static final int RATE_STEP_COUNT = 12;
    private static final int BUSY = 13;
    private static final int BUSY_IF_ALWAYS = 14;
    private static final int FILLED = 15;
    private static final int SHARED_STEP = 16;
    private static final int SHARED_STEP_COUNT = 17;
    private static final int SUMS = 18;

    private final double[] sums = new double[SUMS];

    /** The changes in rate at the port that was added last, and its senders. They matter within one window only. */
    private double[] lastSteps = {};

    private int lastSenders;

    /** Adds one port's window. {@code before} is the same port in the window before, where it had a queue. */
    public void add(PortSample now, PortSample.@Nullable Trace before) {
        double peaks = PlayedPattern.sum(now.peaks());
        double rate = PlayedPattern.sum(now.rates());
        double noise = PACKET_NOISE_BYTES * now.peaks().length / peaks;
        sums[PORTS]++;
        sums[LOG_PEAK_PER_BYTE] += Math.log(peaks / (rate * now.seconds()));
        sums[NOISE] += noise * noise;
        sums[LOAD] += Math.min(1, rate / now.drainRate());
        sums[LOG_SENDER_BUSY] += Math.log(now.senderBusy());
        sums[DEDICATED] += now.dedicated() ? 1 : 0;
        sums[FEEDERS] += now.feeders();
        PortSample.Trace same =
                before != null && before.senders() == now.senders() && before.peaks().length == now.peaks().length
                        ? before
                        : null;
        addScatter(now, same);
        if (same != null) {
            addSteps(now, same);
        }
        for (int voq = 0; voq < now.depths().length; voq++) {
            double depth = now.depths()[voq];
            if (!Double.isNaN(depth)) {
                sums[BUSY_IF_ALWAYS] += Math.min(1, rate / now.drainRate());
                if (depth > Math.min(now.floorBytes(), now.peaks()[voq] / 10)) {
                    sums[BUSY]++;
                    sums[FILLED] += Math.min(1, depth / now.peaks()[voq]);
                }
            }
        }
    }

    /** Takes in the evidence of one window, and lets the older fade. */
    public void absorb(BurstEvidence window) {
        double weight = Math.pow(window.sums[PORTS], INDEPENDENCE - 1);
        for (int sum = 0; sum < SUMS; sum++) {
            sums[sum] = KEPT * sums[sum] + weight * window.sums[sum];
        }
    }

    public BurstEvidence copy() {
        BurstEvidence copy = new BurstEvidence();
        System.arraycopy(sums, 0, copy.sums, 0, SUMS);
        return copy;
    }

    /** The evidence of ports that were taken to drain at line rate, had they drained at this share of it. */
    public BurstEvidence drainingAt(double share) {
        BurstEvidence slower = copy();
        double busier = Math.min(1 / share, 1 / load());
        slower.sums[LOAD] *= busier;
        slower.sums[BUSY_IF_ALWAYS] *= busier;
        return slower;
    }

    private void addScatter(PortSample now, PortSample.@Nullable Trace before) {
        int voqs = now.peaks().length;
        if (voqs < 2) {
            return;
        }
        double variance;
        if (relativeVariance(now.rates()) < EVEN_BYTES * EVEN_BYTES) {
            variance = logVariance(now.peaks(), null);
        } else if (before != null) {
            variance = logVariance(now.peaks(), before.peaks()) / 2;
        } else {
            variance = Math.min(logVariance(now.peaks(), null), logVariance(now.peaks(), now.rates()));
        }
        sums[SCATTER] += variance * (voqs - 1);
        sums[SCATTER_COUNT] += voqs - 1;
    }

    private void addSteps(PortSample now, PortSample.Trace before) {
        double swing = Math.log(PlayedPattern.sum(now.peaks()) / PlayedPattern.sum(before.peaks()));
        sums[SWING] += swing * swing / 2;
        sums[SWING_COUNT]++;
        double[] steps = new double[now.rates().length];
        Arrays.setAll(
                steps, voq -> 2 * (now.rates()[voq] - before.rates()[voq]) / (now.rates()[voq] + before.rates()[voq]));
        sums[RATE_STEP] += meanProduct(steps, steps);
        sums[RATE_STEP_COUNT]++;
        if (lastSenders == now.senders() && lastSteps.length == steps.length) {
            sums[SHARED_STEP] += meanProduct(steps, lastSteps);
            sums[SHARED_STEP_COUNT]++;
        }
        lastSteps = steps;
        lastSenders = now.senders();
    }

    private static double meanProduct(double[] a, double[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum / a.length;
    }

    /** The variance of the logs of peaks, each first divided by its entry in {@code over}. Small peaks count for little. */
    static double logVariance(double[] peaks, double @Nullable [] over) {
        double weights = 0;
        double squaredWeights = 0;
        double sum = 0;
        double squares = 0;
        for (int i = 0; i < peaks.length; i++) {
            double log = Math.log(over == null ? peaks[i] / peaks[0] : peaks[i] / over[i]);
            double weight = peaks[i] * peaks[i];
            weights += weight;
            squaredWeights += weight * weight;
            sum += weight * log;
            squares += weight * log * log;
        }
        return peaks.length < 2 ? 0 : Math.max(0, squares - sum * sum / weights) / (weights - squaredWeights / weights);
    }

    private static double relativeVariance(double[] values) {
        double mean = PlayedPattern.sum(values) / values.length;
        return PlayedPattern.variance(values, values.length) / (mean * mean);
    }

    double logPeakPerByte() {
        return sums[LOG_PEAK_PER_BYTE] / sums[PORTS];
    }

    /** The variance that whole packets add to the log of a watermark. */
    double noise() {
        return sums[NOISE] / sums[PORTS];
    }

    /** The share of the time that the port needs for its bytes. */
    double load() {
        return sums[LOAD] / sums[PORTS];
    }

    double senderBusy() {
        return Math.exp(sums[LOG_SENDER_BUSY] / sums[PORTS]);
    }

    double feeders() {
        return sums[FEEDERS] / sums[PORTS];
    }

    boolean dedicated() {
        return sums[DEDICATED] > sums[PORTS] / 2;
    }

    Mean scatterVariance() {
        return new Mean(sums[SCATTER], sums[SCATTER_COUNT]);
    }

    Mean swingVariance() {
        return new Mean(sums[SWING], sums[SWING_COUNT]);
    }

    /** The square of the relative change in a VOQ's rate from one window to the next. */
    Mean rateStep() {
        return new Mean(sums[RATE_STEP], sums[RATE_STEP_COUNT]);
    }

    /** Whether a sender's rates toward different ports change together, as when a sample cuts off a whole burst. */
    boolean stepsTogether() {
        return sums[SHARED_STEP_COUNT] == 0
                || sums[SHARED_STEP] / sums[SHARED_STEP_COUNT]
                        > 0.4 * rateStep().value();
    }

    /** Depth samples that found a queue, over those that would have, were the VOQ busy whenever its port is. */
    Mean busyShare() {
        return new Mean(sums[BUSY], sums[BUSY_IF_ALWAYS]);
    }

    Mean fullness() {
        return new Mean(sums[FILLED], sums[BUSY]);
    }

    /** A mean that knows how many independent samples stand behind it. */
    record Mean(double sum, double count) {
        double value() {
            return count > 0 ? sum / count : 0;
        }
    }
}
