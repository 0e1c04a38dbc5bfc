package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.twin.topology.Capacity;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What each {@link Cut} of one fabric can carry, in bits a second. Not thread-safe. */
final class CutCapacities {
    private final Capacity capacity;
    private final Pods pods;
    final Map<String, Set<String>> podElements;
    /** Those that traffic of unknown destination may go to. */
    private final List<String> busyLeaves;
    /** The fabric that this one is, less some cables. */
    private final @Nullable CutCapacities before;

    private final Map<String, Double> worstPairBps = new HashMap<>();
    private @Nullable Map<String, String> weakestPartners;

    CutCapacities(Fabric fabric, Collection<String> busyLeaves) {
        capacity = fabric.capacity();
        pods = fabric.pods();
        podElements = pods.elements(fabric.liveCables());
        this.busyLeaves =
                busyLeaves.stream().filter(leaf -> capacity.uplinkBps(leaf) > 0).toList();
        before = null;
    }

    private CutCapacities(CutCapacities before, Collection<Cable> lost) {
        this.before = before;
        capacity = before.capacity.without(lost);
        pods = before.pods;
        podElements = before.podElements;
        busyLeaves = before.busyLeaves;
    }

    CutCapacities without(Collection<Cable> lost) {
        return new CutCapacities(this, lost);
    }

    /** The leaves that lost capacity with the cables. */
    Set<String> reducedLeaves() {
        return capacity.reducedLeaves();
    }

    double uplinkBps(String leaf) {
        return capacity.uplinkBps(leaf);
    }

    double of(Cut cut) {
        return switch (cut.kind()) {
            case UP, DOWN -> capacity.uplinkBps(cut.leaf());
            case PAIR -> capacity.betweenBps(cut.leaf(), cut.other());
            case WORST_PAIR -> worstPairBps.computeIfAbsent(cut.leaf(), this::worstPairBps);
            case POD_UP, POD_DOWN -> podBps(pods.of(cut.leaf()));
        };
    }

    private double worstPairBps(String leaf) {
        if (before == null) {
            return capacity.betweenBps(leaf, weakestPartner(leaf));
        }
        // No pair loses more than the leaf itself has, so a weakest partner that loses that much is still the weakest.
        String partner = before.weakestPartner(leaf);
        double bps = capacity.betweenBps(leaf, partner);
        if (before.capacity.betweenBps(leaf, partner) - bps >= before.uplinkBps(leaf) - uplinkBps(leaf)
                && uplinkBps(partner) > 0) {
            return bps;
        }
        double least = uplinkBps(leaf);
        for (String far : busyLeaves) {
            double pairBps = capacity.betweenBps(leaf, far);
            least = pairBps < least && uplinkBps(far) > 0 ? pairBps : least;
        }
        return least;
    }

    private String weakestPartner(String leaf) {
        if (weakestPartners == null) {
            weakestPartners = capacity.weakestPartners(busyLeaves);
        }
        return weakestPartners.getOrDefault(leaf, leaf);
    }

    /**
     * What a pod's elements pass on to the second stage. Leaves spray by their own links and cannot see that an element's way on
     * is crowded, so the narrowest of those ways sets the pace of all.
     */
    private double podBps(String pod) {
        double bps = 0;
        double pace = 1;
        for (String element : podElements.getOrDefault(pod, Set.of())) {
            double leafwardBps = capacity.leafwardBps(element);
            double onwardBps = capacity.onwardBps(element);
            if (leafwardBps > 0 && onwardBps > 0) {
                bps += leafwardBps;
                pace = Math.min(pace, onwardBps / leafwardBps);
            }
        }
        return bps * pace;
    }
}
