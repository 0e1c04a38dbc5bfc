package io.fabrictwin.twin.forecast;

import java.util.Arrays;

/**
 * Where a figure is heading, from its means in the last fifteen minutes. Their medians over three spans of five must
 * move the same way twice, and the smaller move sets the pace. So one step, or one spike, is no trend.
 */
final class Trend {
    static final int MINUTES = 15;

    private static final int SPAN = MINUTES / 3;
    private static final long MINUTE_NS = 60_000_000_000L;

    /** Oldest first. A minute with no figure repeats the one before. */
    private final double[] means = new double[MINUTES];

    private int known;
    private long minute;
    private double sum;
    private int count;
    private double perMinute;

    void add(long nowNs, double figure) {
        long passed = count == 0 ? 0 : Math.min(MINUTES, nowNs / MINUTE_NS - minute);
        if (passed > 0) {
            int kept = (int) (MINUTES - passed);
            System.arraycopy(means, MINUTES - kept, means, 0, kept);
            Arrays.fill(means, kept, MINUTES, sum / count);
            known = Math.min(MINUTES, known + MINUTES - kept);
            perMinute = known == MINUTES ? pace() : 0;
            sum = 0;
            count = 0;
        }
        minute = nowNs / MINUTE_NS;
        sum += figure;
        count++;
    }

    /** Infinite where it is not heading for the limit from that side, or is past it already. */
    double minutesUntil(double limit, boolean rising) {
        double minutes = (limit - means[MINUTES - 1]) / perMinute;
        return perMinute != 0 && (perMinute > 0) == rising && minutes > 0 ? minutes : Double.POSITIVE_INFINITY;
    }

    boolean isStale(long nowNs) {
        return nowNs / MINUTE_NS - minute > SPAN;
    }

    /** The middle span must lie between the others, but for its highest and lowest minute. */
    private double pace() {
        double before = sorted(0)[SPAN / 2];
        double[] middle = sorted(1);
        double after = sorted(2)[SPAN / 2];
        double rise = Math.min(middle[1] - before, after - middle[SPAN - 2]);
        double fall = Math.min(before - middle[SPAN - 2], middle[1] - after);
        return (rise > 0 ? rise : fall > 0 ? -fall : 0) / (SPAN - 1);
    }

    private double[] sorted(int span) {
        double[] sorted = Arrays.copyOfRange(means, span * SPAN, (span + 1) * SPAN);
        Arrays.sort(sorted);
        return sorted;
    }
}
