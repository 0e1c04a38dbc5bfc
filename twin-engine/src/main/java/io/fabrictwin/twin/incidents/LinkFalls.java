package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.twin.topology.End;
import io.fabrictwin.twin.topology.Link;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How often one link has fallen by its own fault. A fall counts once its devices and its host have proved to outlive it. Both ends count the same fall,
 * in different windows, so the count is the greater of theirs.
 */
final class LinkFalls {
    /** A fall is held this many periods at most, while it may yet prove to be a whole device's. */
    private static final int HELD_PERIODS = 2;
    /** In the place of an end's name, counts how often the link as a whole was seen to go down. */
    private static final String SEEN = "";

    private final Map<String, Integer> counts = new TreeMap<>(Map.of(SEEN, 0));
    private boolean wasDown;
    private long downNs;
    int proven;
    /** When a fall that is still held was noticed; 0 where there is none. */
    long heldSinceNs;

    long firstNs;
    long fellNs;
    /** The last window in which it was out of service for any reason, and in which it was shut. */
    long outNs;

    long shutNs;

    /** Takes a window in which whatever happens to the link is the doing of its device, its host or an operator. */
    void excuse(long nowNs) {
        counts.replaceAll((end, count) -> Math.min(count, proven));
        heldSinceNs = 0;
        wasDown = false;
        outNs = nowNs;
    }

    /** Takes any other window, and returns whether the link is down by its own fault, or has just been. */
    boolean update(Link link, Observation now) {
        if (now.nowNs - downNs >= now.settings.of(Setting.FLAP_MEMORY_S) * 1e9 && heldSinceNs == 0) {
            counts.replaceAll((end, count) -> 0);
            proven = 0;
        }
        boolean down = link.isDown();
        int before = count();
        link.ends().forEach(end -> counts.merge(end.endpoint().toString(), newFalls(link, end), Integer::sum));
        boolean counted = link.ends().stream().anyMatch(end -> end.status().flaps() >= 0);
        // A status that two protocols tell may stutter, so where a counter exists only that can make a flap.
        counts.merge(SEEN, down && !wasDown && (!counted || before == 0) ? 1 : 0, Integer::sum);
        if (heldSinceNs == 0 && (count() > proven || (down && !wasDown))) {
            heldSinceNs = now.nowNs;
            // An end that never saw the repair still tells of the fall before.
            fellNs = link.lostNs() <= fellNs ? now.nowNs : link.lostNs();
            firstNs = proven == 0 ? fellNs : firstNs;
        }
        wasDown = down;
        outNs = down || link.isIsolated() || heldSinceNs != 0 ? now.nowNs : outNs;
        boolean proved = heldSinceNs != 0 && isOwnFault(link, now);
        if (proved) {
            proven = count();
            heldSinceNs = 0;
        }
        downNs = proved || (down && heldSinceNs == 0) ? now.nowNs : downNs;
        return downNs == now.nowNs;
    }

    private boolean isOwnFault(Link link, Observation now) {
        // Where a device has not been heard since the fall, its other neighbours' word may lag.
        boolean unheard = link.nodes().stream()
                .anyMatch(node -> node.arrivalNs() < fellNs || node.restartedNs() > fellNs - now.togetherNs);
        if (now.nowNs - heldSinceNs >= HELD_PERIODS * link.periodNs() + (unheard ? link.lagNs() : 0)) {
            return true;
        }
        if (link.isPort()) {
            List<Link> rails = now.fabric.hosts().getOrDefault(link.host(), List.of());
            return rails.size() < 2
                    || rails.stream()
                            .map(rail -> rail.ends().get(0))
                            .anyMatch(end -> end.isWorking()
                                    && end.fellNs() < fellNs - now.togetherNs
                                    && end.status().aliveNs() > fellNs);
        }
        return link.nodes().stream().allMatch(node -> NeighborLivenessCheck.outlived(node, link, fellNs, now.nowNs));
    }

    /** An end that breaks a silence counts falls that its far end has told already. */
    private static int newFalls(Link link, End end) {
        End other = link.endFacing(end.node());
        boolean told = end.node().brokeSilence()
                && other != null
                && other.status().flaps() >= 0
                && !other.node().brokeSilence()
                && other.node().isReporting();
        return told || !(end.status().hasStatus() || end.status().flaps() >= 0) ? 0 : end.falls();
    }

    private int count() {
        return Collections.max(counts.values());
    }
}
