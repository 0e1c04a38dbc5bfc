package io.fabrictwin.twin.senders;

import io.fabrictwin.twin.watermarks.Backlog;
import io.fabrictwin.twin.watermarks.TrafficChanges;
import org.jspecify.annotations.Nullable;

/**
 * One port's traffic over about the time that a watermark covers. What is not known is NaN.
 *
 * @param held what it held at its peak; null where no reading stands
 * @param queued whether that is more than waits for a first credit
 * @param pausing whether it is paused now, so that it holds its threshold
 * @param drainShare the share of its speed at which its host and its leaf's links let it send
 * @param changes of the traffic toward it
 */
public record PortTraffic(
        String name,
        double speedBps,
        double inBps,
        double outBps,
        @Nullable Backlog held,
        boolean queued,
        boolean pausing,
        double drainShare,
        TrafficChanges changes) {
    /** Rates in the two directions that differ by less than this share are those of one collective. */
    private static final double EVEN = 0.1;

    /** The share of its burst that a sender to many ports holds by chance, where they all keep up. */
    private static final double HELD_BY_CHANCE = 0.14;

    /** The scatter that chance leaves between the peaks of similar ports, at least. */
    private static final double SCATTER_BY_CHANCE = 0.05;

    boolean sends() {
        return inBps > Demand.IDLE_LOAD * speedBps;
    }

    boolean receives() {
        return outBps > Demand.IDLE_LOAD * speedBps;
    }

    /**
     * The share of a burst toward it that is still queued when its senders have finished. The ranks of a collective send
     * for equally long, so its own host's sending stands for theirs; both are read at one moment, unlike two leaves.
     */
    double excess() {
        return receives() ? 1 - drainShare * (inBps < (1 - EVEN) * outBps ? inBps / outBps : 1) : 0;
    }

    /** The share of what it takes in that does not come back to it. */
    double surplus() {
        return outBps < (1 - EVEN) * inBps ? 1 - outBps / inBps : 0;
    }

    /**
     * What it held, given the excess over all its bytes. Chance leaves the peaks of similar ports unequal, and holds little
     * of a burst, so it counts for nothing beside a large excess. In an incast, unequal peaks are of senders that start apart.
     */
    @Nullable
    Backlog explained(double ofReceivers) {
        if (held == null) {
            return null;
        }
        double excess = Math.max(ofReceivers, surplus());
        // Ports that pause their hosts all stop at one threshold, and then only an excess tells that it was no chance.
        boolean untold = Double.isNaN(held.scatter()) || (pausing && excess <= IngressSplit.LEAST_EXCESS);
        double byChance = HELD_BY_CHANCE * Math.max(0, 1 - 2 * excess);
        double share = Math.min(untold ? 1 : held.scatter() / SCATTER_BY_CHANCE, byChance / (excess + byChance));
        return held.explained(share, surplus() > 0.5 && held.scatter() > 0 ? held.scatter() : 0);
    }
}
