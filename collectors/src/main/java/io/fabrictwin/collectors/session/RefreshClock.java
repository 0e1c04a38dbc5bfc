package io.fabrictwin.collectors.session;

/**
 * Dates counters that a box refreshes on its own timer and stamps only as it sends them. Taken as they come, they show
 * a staircase: no traffic, then a whole period's at once. Here each refresh is reported once, and successive reports
 * are whole periods apart, so that rates are right although the moment of a refresh is known only roughly.
 */
public final class RefreshClock {
    /** The reading is one that was reported already. */
    public static final long REPEAT = -1;

    private long periodNs;
    private long fingerprint;
    private long sampleNs;
    private long reportedNs;

    /** When the last refresh was seen, or would have been if it had changed anything. */
    private long seenNs;

    /** When the current run of refreshes that each changed something began, or 0, and how many have followed. */
    private long runStartNs;

    private long runLength;
    private long longestGapNs;

    public RefreshClock(long periodNs) {
        this.periodNs = periodNs;
    }

    /** The time to report a reading at, or {@link #REPEAT}. The fingerprint changes whenever a counter does. */
    public long date(long sentNs, long newFingerprint) {
        long gapNs = sentNs - sampleNs;
        boolean isFirst = sampleNs == 0 || gapNs < 0;
        boolean moved = newFingerprint != fingerprint;
        sampleNs = sentNs;
        fingerprint = newFingerprint;
        longestGapNs = isFirst ? 0 : Math.max(longestGapNs, gapNs);
        long elapsedNs = sentNs - seenNs;
        if (isFirst) {
            seenNs = sentNs;
            reportedNs = sentNs;
            runStartNs = 0;
        } else if (moved) {
            long refreshes = Math.max(1, (elapsedNs + periodNs / 2) / periodNs);
            measurePeriod(sentNs, refreshes, gapNs);
            reportedNs += refreshes * periodNs;
            seenNs = sentNs;
        } else if (elapsedNs >= periodNs + periodNs / 2) {
            seenNs += elapsedNs / periodNs * periodNs;
            reportedNs = Math.max(reportedNs + periodNs / 2, seenNs);
            runStartNs = 0;
        } else {
            return REPEAT;
        }
        return reportedNs;
    }

    /** A run's length is known to within one gap between samples. The period moves only as far as that forces it to. */
    private void measurePeriod(long sentNs, long refreshes, long gapNs) {
        if (runStartNs == 0) {
            runStartNs = sentNs;
            runLength = 0;
            longestGapNs = gapNs;
            return;
        }
        runLength += refreshes;
        long shortestNs = (sentNs - runStartNs - longestGapNs) / runLength;
        long longestNs = (sentNs - runStartNs + longestGapNs) / runLength;
        periodNs = Math.max(1, Math.max(shortestNs, Math.min(periodNs, longestNs)));
    }
}
