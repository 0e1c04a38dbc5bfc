package io.fabrictwin.twin.topology;

import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import org.jspecify.annotations.Nullable;

/**
 * One leaf's capacity, held against what it asks of the fabric during bursts.
 *
 * @param demandBps NaN where only its bounds are known
 */
public record Headroom(LeafCapacity capacity, double demandBps, double leastDemandBps, double mostDemandBps) {

    /** With no estimate, a burst asks for at least the mean load and at most what the ports can take. */
    static Headroom of(LeafCapacity capacity, @Nullable Estimate demand) {
        double portBps = Double.isNaN(capacity.portBps()) ? Double.POSITIVE_INFINITY : capacity.portBps();
        if (demand == null) {
            double meanBps = capacity.leaf().isReporting() && capacity.leaf().meanBps() > 0
                    ? capacity.leaf().meanBps()
                    : 0;
            return new Headroom(capacity, Double.NaN, Math.min(meanBps, portBps), portBps);
        }
        return new Headroom(
                capacity,
                demand.hasValue() ? demand.getValue() : Double.NaN,
                demand.getLow(),
                demand.hasHigh() ? demand.getHigh() : portBps);
    }

    /** Capacity over demand, less one: the one definition of headroom. */
    public static double share(double capacityBps, double demandBps) {
        return capacityBps / demandBps - 1;
    }

    /** The band's foot takes the traffic to go where there is least capacity. */
    public @Nullable Estimate estimate() {
        double ownBps = capacity.live().totalBps();
        if (ownBps == 0) {
            return Estimates.of(-1, -1, -1, Basis.INFERRED);
        }
        // An idle leaf has endless headroom, so its foot is what it would have with its ports full.
        double low = share(capacity.assuredBps(), mostDemandBps > 0 ? mostDemandBps : capacity.portBps());
        return Double.isFinite(low)
                ? Estimates.of(share(ownBps, demandBps), low, share(ownBps, leastDemandBps), Basis.INFERRED)
                : null;
    }

    /** The demand to keep spare capacity for: the estimate, or else the most that it can be. */
    public double plannedBps() {
        return Double.isNaN(demandBps) ? mostDemandBps : demandBps;
    }

    /** Whether its links carry less than its bursts ask for. */
    public boolean isShort() {
        return capacity.live().totalBps() < Uplinks.ROUNDING * (Double.isNaN(demandBps) ? leastDemandBps : demandBps);
    }

    /** Whether they could, at the edge of what is known and with this much less. */
    public boolean mayBeShort(double lessBps) {
        return capacity.assuredBps() - lessBps < Uplinks.ROUNDING * mostDemandBps;
    }
}
