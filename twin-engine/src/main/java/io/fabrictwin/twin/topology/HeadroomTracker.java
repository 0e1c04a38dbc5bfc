package io.fabrictwin.twin.topology;

import io.fabrictwin.schemas.wire.results.Estimate;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Every leaf's headroom, window by window. Capacities are worked out again only when the topology changes. */
public final class HeadroomTracker {
    /** A job that computes for more windows than this is taken to have ended. */
    private static final int LONGEST_LULL = 30;

    private static final double SAME_DEMAND = 0.98;

    /** A leaf's highest demand. It stands through a lull only if it has come back from lulls about as long. */
    private static final class HeldDemand {
        @Nullable
        Estimate highest;

        @Nullable
        Estimate last;

        int lull;
        int longestLull;

        void add(Estimate next) {
            last = next;
            // A demand with no lower bound rests on port speeds alone, and gives way to any that rests on counters.
            if (highest == null || highest.getLow() == 0 || lull >= LONGEST_LULL) {
                longestLull = 0;
            } else if (next.getLow() > 0 && next.getValue() >= SAME_DEMAND * highest.getValue()) {
                longestLull = Math.max(longestLull, lull);
            } else {
                lull++;
                return;
            }
            highest = next;
            lull = 0;
        }

        @Nullable
        Estimate present() {
            return lull <= 2 * longestLull + 1 ? highest : last;
        }
    }

    private final Map<String, HeldDemand> demands = new TreeMap<>();
    private @Nullable Topology topology;
    private Map<String, LeafCapacity> capacities = Map.of();

    /** Takes each leaf's burst demand in a window, or null where there is no news of it. */
    public Map<String, Headroom> of(LearnedFabric fabric, Function<String, @Nullable Estimate> asked) {
        if (!fabric.topology().equals(topology)) {
            topology = fabric.topology();
            capacities = LeafCapacity.of(fabric);
            demands.keySet().retainAll(capacities.keySet());
        }
        // A job that is stalled has not ended, and wants as much as ever.
        boolean stalled = fabric.links().stream()
                .anyMatch(
                        link -> link.isPort() && !link.isOut() && link.traffic().blockedSinceNs() != 0);
        Map<String, Headroom> all = new LinkedHashMap<>();
        capacities.forEach((leaf, capacity) -> {
            HeldDemand demand = demands.computeIfAbsent(leaf, name -> new HeldDemand());
            Estimate next = asked.apply(leaf);
            Estimate present = demand.present();
            if (next != null && !(stalled && present != null && next.getValue() < present.getValue())) {
                demand.add(next);
            }
            if (!Double.isNaN(capacity.live().totalBps())) {
                all.put(leaf, Headroom.of(capacity, capacity.leaf().isReporting() ? demand.present() : null));
            }
        });
        return all;
    }
}
