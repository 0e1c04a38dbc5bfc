package io.fabrictwin.twin.incidents;

import io.fabrictwin.twin.links.EndStatus;
import io.fabrictwin.twin.topology.End;
import io.fabrictwin.twin.topology.LearnedFabric;
import io.fabrictwin.twin.topology.Link;
import io.fabrictwin.twin.topology.Node;
import java.util.HashSet;
import java.util.Set;

/** Whether a device lives, by the word of its neighbours: every link has two ends, and a dead box speaks for neither. */
final class NeighborLivenessCheck {
    /** What an end reported within this many periods belongs to the same event. */
    private static final double RECENT_PERIODS = 2.5;
    /** A device that alone can tell whether it lives gets this many periods to say so. */
    private static final double OVERDUE_PERIODS = 1.5;

    /** A recording's arrival times are its devices' own, so two devices' times may disagree by this share of a period. */
    private static final double SKEW_PERIODS = 0.4;

    private NeighborLivenessCheck() {}

    /** Marks the devices that are down, and those that are back. */
    static void judge(LearnedFabric fabric, long nowNs) {
        fabric.nodes().stream()
                .filter(node -> node.isDown() && hasReturned(node, node.foundDownNs()))
                .forEach(node -> node.setLost(0));
        for (Node node : fabric.nodes()) {
            long lostNs = node.isDown() || node.returnedNs() == nowNs ? 0 : lostSinceNs(node, nowNs);
            if (lostNs > node.returnedNs()) {
                node.setLost(lostNs);
            }
        }
    }

    /** When the first of the neighbours lost the device, where they all have; otherwise 0. */
    private static long lostSinceNs(Node node, long nowNs) {
        Set<Node> lost = new HashSet<>();
        Set<Node> overdue = new HashSet<>();
        long firstNs = Long.MAX_VALUE;
        long lastNs = 0;
        long aliveNs = 0;
        for (Link link : node.links()) {
            End far = link.endFacing(node);
            if (far == null || far.node().isDown() || far.node().isSilent() || link.isShut()) {
                continue;
            }
            long lostNs = lostNs(node, far, nowNs);
            if (lostNs != 0) {
                lost.add(far.node());
                lastNs = Math.max(lastNs, lostNs);
                firstNs = nowNs - lostNs > (RECENT_PERIODS + 1) * link.periodNs() + link.lagNs()
                        ? firstNs
                        : Math.min(firstNs, lostNs);
            } else if (far.node().periodsAwaited() < 1) {
                return 0;
            } else {
                overdue.add(far.node());
                aliveNs = Math.max(aliveNs, far.status().aliveNs());
            }
        }
        // Links that all fell long ago, one by one, have their own incidents.
        if (firstNs == Long.MAX_VALUE || aliveNs >= lastNs || overdue.size() > lost.size()) {
            return 0;
        }
        boolean unheard = node.isMonitored() && node.arrivalNs() < firstNs;
        if (lost.size() == 1) {
            return unheard && overdue.isEmpty() && node.periodsAwaited() > OVERDUE_PERIODS ? firstNs : 0;
        }
        return overdue.isEmpty() || (unheard && node.periodsAwaited() >= 1) ? firstNs : 0;
    }

    /** When a neighbour's end lost the device; 0 where it has not. */
    private static long lostNs(Node node, End far, long nowNs) {
        EndStatus status = far.status();
        if (status.state().isDown()) {
            return status.sinceNs();
        }
        if (hasJustFallen(far, nowNs)
                && far.fellNs()
                        > node.returnedNs() + RECENT_PERIODS * far.node().periodNs() + status.lagNs()) {
            return far.fellNs();
        }
        // With no status: the traffic stopped when the device fell silent, and the neighbour's other traffic goes on.
        long apartNs = status.stillSinceNs() - node.arrivalNs();
        boolean together = status.isQuiet()
                && node.isMonitored()
                && node.periodsAwaited() > OVERDUE_PERIODS
                && apartNs >= -SKEW_PERIODS * node.periodNs()
                && apartNs <= node.periodNs() + far.node().periodNs() * 1.2;
        return together && hasOtherWorkingEnd(far, nowNs) ? status.stillSinceNs() : 0;
    }

    /** Whether a link of a device that went down has worked since. */
    private static boolean hasReturned(Node node, long downNs) {
        for (Link link : node.links()) {
            for (End end : link.ends()) {
                if (end.isWorking() && end.status().aliveNs() >= downNs && !link.isDown()) {
                    return true;
                }
            }
        }
        // Without a status or traffic, its own reports are all that there is to go by.
        return node.arrivalNs() >= downNs && node.links().stream().anyMatch(link -> !link.isDown());
    }

    /** Whether a device is known to have lived on after one of its links fell. */
    static boolean outlived(Node node, Link fallen, long fellNs, long nowNs) {
        boolean restarted = nowNs - node.restartedNs() <= RECENT_PERIODS * node.periodNs();
        End own = fallen.endAt(node);
        if (own != null && !restarted && node.isReporting()) {
            boolean sawIt = own.status().state().isDown() || own.status().isQuiet() || hasJustFallen(own, nowNs);
            if (sawIt && (node.links().size() == 1 || hasOtherWorkingEnd(own, nowNs))) {
                return true;
            }
        }
        for (Link link : node.links()) {
            for (End end : link.ends()) {
                boolean credible =
                        !link.equals(fallen) && !(restarted && end.node().equals(node));
                if (credible
                        && end.isWorking()
                        && end.status().aliveNs() - fellNs >= SKEW_PERIODS * fallen.periodNs()
                        && !hasJustFallen(end, nowNs)) {
                    return true;
                }
            }
        }
        // Nothing more can be learned of an unmonitored device that has one neighbour.
        return !node.isMonitored()
                && node.links().stream()
                                .map(link -> link.across(node))
                                .distinct()
                                .count()
                        == 1;
    }

    /** How many of a device's links its neighbours have found working since an instant. */
    static long workingSince(Node node, long sinceNs) {
        return node.links().stream()
                .map(link -> link.endFacing(node))
                .filter(far -> far != null && far.isWorking() && far.status().aliveNs() > sinceNs)
                .count();
    }

    private static boolean hasOtherWorkingEnd(End end, long nowNs) {
        for (Link link : end.node().links()) {
            End other = link.endAt(end.node());
            if (other != null && !other.equals(end) && other.isWorking() && !hasJustFallen(other, nowNs)) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasJustFallen(End end, long nowNs) {
        return nowNs - end.fellNs() <= RECENT_PERIODS * end.node().periodNs();
    }
}
