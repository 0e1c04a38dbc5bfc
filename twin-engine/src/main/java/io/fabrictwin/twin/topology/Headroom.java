package io.fabrictwin.twin.topology;

import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.Impact;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One leaf's capacity, held against what it asks of the fabric during bursts.
 *
 * @param demandBps NaN where only its bounds are known
 */
public record Headroom(LeafCapacity capacity, double demandBps, double leastDemandBps, double mostDemandBps) {

    /** Every leaf's headroom, window by window. Capacities are worked out again only when the topology changes. */
    public static final class Tracker {
        private @Nullable Topology topology;
        private Map<String, LeafCapacity> capacities = Map.of();

        /** Takes each leaf's burst demand, or null where that is not known. */
        public Map<String, Headroom> of(LearnedFabric fabric, Function<String, @Nullable Estimate> demands) {
            if (!fabric.topology().equals(topology)) {
                topology = fabric.topology();
                capacities = LeafCapacity.of(fabric);
            }
            Map<String, Headroom> all = new LinkedHashMap<>();
            capacities.forEach((leaf, capacity) -> {
                if (!Double.isNaN(capacity.live().totalBps())) {
                    all.put(leaf, Headroom.of(capacity, capacity.leaf().isReporting() ? demands.apply(leaf) : null));
                }
            });
            return all;
        }
    }

    /** With no estimate, a burst asks for at least the mean load and at most what the ports can take. */
    private static Headroom of(LeafCapacity capacity, @Nullable Estimate demand) {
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

    /** Capacity over demand, less one. The band's foot takes the traffic to go where there is least capacity. */
    public @Nullable Estimate estimate() {
        double ownBps = capacity.live().totalBps();
        if (ownBps == 0) {
            return Estimates.of(-1, -1, -1, Basis.INFERRED);
        }
        // An idle leaf has endless headroom, so its foot is what it would have with its ports full.
        double low = capacity.assuredBps() / (mostDemandBps > 0 ? mostDemandBps : capacity.portBps()) - 1;
        return Double.isFinite(low)
                ? Estimates.of(ownBps / demandBps - 1, low, ownBps / leastDemandBps - 1, Basis.INFERRED)
                : null;
    }

    /** The demand to keep spare capacity for: the estimate, or else the most that it can be. */
    public double plannedBps() {
        return Double.isNaN(demandBps) ? mostDemandBps : demandBps;
    }

    public Impact.Effect effect() {
        if (capacity.live().totalBps() < Uplinks.ROUNDING * (Double.isNaN(demandBps) ? leastDemandBps : demandBps)) {
            return Impact.Effect.SLOWED;
        }
        return capacity.assuredBps() >= Uplinks.ROUNDING * plannedBps()
                ? Impact.Effect.ABSORBED
                : Impact.Effect.UNKNOWN;
    }
}
