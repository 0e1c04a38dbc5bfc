package io.fabrictwin.twin.watermarks;

/**
 * Notices when a port's load leaves the range that it had over the last one to two watermarks. A job whose iteration
 * is longer than a sample has a wide range, and so its rhythm is no change. Not thread-safe.
 */
public final class LoadChanges {
    private static final double CHANGE = 2;

    /** Below this load a port carries no job. */
    private static final double LEAST_LOAD = 1e-3;

    private double least = Double.POSITIVE_INFINITY;
    private double most;
    private double earlierLeast = Double.NaN;
    private double earlierMost = Double.NaN;
    private long sinceNs;
    private TrafficChanges changes = TrafficChanges.NONE;

    /** Takes the load of the sample that lasted from one time to the other. */
    public void add(double load, long fromNs, long toNs, long watermarkNs) {
        if (load > LEAST_LOAD && load > CHANGE * Math.max(most, earlierMost)) {
            changes = new TrafficChanges(fromNs, changes.fellNs());
        } else if (Math.max(CHANGE * load, LEAST_LOAD) < Math.min(least, earlierLeast)) {
            changes = new TrafficChanges(changes.roseNs(), fromNs);
        }
        least = Math.min(least, load);
        most = Math.max(most, load);
        sinceNs = sinceNs == 0 ? fromNs : sinceNs;
        if (toNs - sinceNs >= watermarkNs) {
            earlierLeast = least;
            earlierMost = most;
            least = Double.POSITIVE_INFINITY;
            most = 0;
            sinceNs = toNs;
        }
    }

    public TrafficChanges changes() {
        return changes;
    }
}
