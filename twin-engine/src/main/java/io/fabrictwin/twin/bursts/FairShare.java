package io.fabrictwin.twin.bursts;

import java.util.Arrays;

/** The arithmetic of queues that take turns. */
public final class FairShare {
    private static final int SORT_ABOVE = 24;

    private FairShare() {}

    /**
     * For each queue, the bytes that all must send before its last byte leaves, were all at their peaks together: the
     * sum over {@code u} of {@code min(peak[u], peak[v])}. For equal queues that is the sum of the peaks.
     */
    public static double[] backlogs(double[] peaks) {
        double[] backlogs = new double[peaks.length];
        if (peaks.length <= SORT_ABOVE) {
            for (int queue = 0; queue < peaks.length; queue++) {
                for (double other : peaks) {
                    backlogs[queue] += other < peaks[queue] ? other : peaks[queue];
                }
            }
            return backlogs;
        }
        double[] sorted = peaks.clone();
        Arrays.sort(sorted);
        double[] below = new double[sorted.length];
        for (int rank = 1; rank < sorted.length; rank++) {
            below[rank] = below[rank - 1] + sorted[rank - 1];
        }
        for (int queue = 0; queue < peaks.length; queue++) {
            int rank = Arrays.binarySearch(sorted, peaks[queue]);
            backlogs[queue] = below[rank] + peaks[queue] * (sorted.length - rank);
        }
        return backlogs;
    }
}
