package io.fabrictwin.collectors.mapping;

/**
 * Dates counters that a box refreshes on its own timer and stamps only as it sends them. Taken as they come, they show a
 * staircase: no traffic, then a whole period's at once. Here each refresh is reported once, and successive reports are
 * whole periods apart, so that rates are right although the moment of a refresh is known only roughly.
 */
final class RefreshClock {
    /** The reading is one that was reported already. */
    static final long REPEAT = -1;

    /** The share of a period by which a report may move to follow a timer that runs fast or slow. */
    private static final int SLEW_DIVISOR = 50;

    private final long periodNs;
    private long fingerprint;
    private long sampleNs;
    private long reportedNs;

    /** When the last refresh was seen, or would have been if it had changed anything. */
    private long seenNs;

    private boolean wasMoving;

    RefreshClock(long periodNs) {
        this.periodNs = periodNs;
    }

    /** The time to report a reading at, or {@link #REPEAT}. The fingerprint changes whenever a counter does. */
    long date(long sentNs, long newFingerprint) {
        long gapNs = sentNs - sampleNs;
        boolean isFirst = sampleNs == 0 || gapNs < 0;
        boolean moved = newFingerprint != fingerprint;
        sampleNs = sentNs;
        fingerprint = newFingerprint;
        if (isFirst) {
            seenNs = sentNs;
            reportedNs = sentNs;
            wasMoving = false;
            return reportedNs;
        }
        long elapsedNs = sentNs - seenNs;
        long slackNs = gapNs + gapNs / 4;
        if (moved) {
            reportedNs += wasMoving && elapsedNs < periodNs - slackNs ? elapsedNs : wholePeriods(elapsedNs, sentNs);
            seenNs = sentNs;
        } else if (elapsedNs >= periodNs + Math.min(slackNs, periodNs / 2)) {
            seenNs += elapsedNs / periodNs * periodNs;
            reportedNs = Math.max(reportedNs + periodNs / 2, seenNs);
        } else {
            return REPEAT;
        }
        wasMoving = moved;
        return reportedNs;
    }

    private long wholePeriods(long elapsedNs, long sentNs) {
        long stepNs = Math.max(1, (elapsedNs + periodNs / 2) / periodNs) * periodNs;
        long behindNs = sentNs - (reportedNs + stepNs);
        return Math.abs(behindNs) > periodNs ? stepNs + Long.signum(behindNs) * periodNs / SLEW_DIVISOR : stepNs;
    }
}
