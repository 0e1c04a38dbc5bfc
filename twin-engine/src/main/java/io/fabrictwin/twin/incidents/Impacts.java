package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.twin.topology.End;
import io.fabrictwin.twin.topology.Headroom;
import io.fabrictwin.twin.topology.Link;
import io.fabrictwin.twin.topology.Node;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What the loss of some links costs, given the leaves' headroom in one window. */
final class Impacts {
    /** Cells go on being sent to a dead link until its withdrawal has spread: about 100 us, and at most 150. */
    private static final double FAILOVER_S = 100e-6;

    private static final double LONGEST_FAILOVER_S = 150e-6;
    private static final double CELL_BITS = 256 * 8;

    private final Map<String, Headroom> headroom;

    Impacts(Map<String, Headroom> headroom) {
        this.headroom = headroom;
    }

    /** A link or port that has gone down a number of times. */
    Impact.Builder ofLoss(Link link, int times) {
        if (!link.isPort()) {
            return lose(List.of(link), times, touch(leavesOf(link)));
        }
        boolean busy = link.ends().get(0).status().cellsPerS() > 0;
        return lose(List.of(link), 0, ofReach(link)).setEffect(busy ? Impact.Effect.SLOWED : Impact.Effect.UNKNOWN);
    }

    /** Devices that are gone, with their links. */
    Impact.Builder ofLoss(Collection<Node> devices, Collection<Link> links) {
        Map<String, Node> leaves = new TreeMap<>();
        devices.stream().filter(Node::isLeaf).forEach(leaf -> leaves.put(leaf.name(), leaf));
        if (!leaves.isEmpty()) {
            return lose(links, 1, list(leaves)).setEffect(Impact.Effect.SLOWED);
        }
        links.forEach(link -> leaves.putAll(leavesOf(link)));
        return lose(links, 1, touch(leaves));
    }

    /** Only whose traffic uses a link or port. */
    Impact.Builder ofReach(Link link) {
        if (!link.isPort()) {
            return list(leavesOf(link));
        }
        return Impact.newBuilder()
                .addLeaves(link.subject().device())
                .addPorts(link.subject().toString())
                .setPortCount(1);
    }

    static Impact.Builder ofLeaves(Collection<Node> devices) {
        Map<String, Node> leaves = new TreeMap<>();
        devices.stream().filter(Node::isLeaf).forEach(leaf -> leaves.put(leaf.name(), leaf));
        return list(leaves);
    }

    private static Impact.Builder lose(Collection<Link> links, int times, Impact.Builder impact) {
        double capacityBps = links.stream().mapToDouble(Link::speedBps).sum();
        double cellsPerS = links.stream().mapToDouble(Impacts::cellsPerS).sum();
        if (capacityBps > 0) {
            impact.setCapacityLostBps(capacityBps);
        }
        if (capacityBps > 0 && times > 0) {
            double most = Math.ceil(times * LONGEST_FAILOVER_S * 2 * capacityBps / CELL_BITS);
            double likely = cellsPerS > 0 ? Math.rint(times * FAILOVER_S * cellsPerS) : Double.NaN;
            impact.setCellsLost(Estimates.of(likely, 0, most, Basis.INFERRED));
        }
        return impact;
    }

    private static double cellsPerS(Link link) {
        return (double) link.ends().stream()
                .map(End::status)
                .mapToLong(status -> status.cellsPerS())
                .max()
                .orElse(0);
    }

    /** Slowed where any leaf is, and absorbed only where all are known to have room. */
    private Impact.Builder touch(Map<String, Node> leaves) {
        Set<Impact.Effect> effects = new HashSet<>();
        leaves.values().stream().filter(leaf -> !leaf.isDown()).forEach(leaf -> {
            Headroom room = headroom.get(leaf.name());
            effects.add(room == null ? Impact.Effect.UNKNOWN : room.effect());
        });
        boolean absorbed = effects.equals(Set.of(Impact.Effect.ABSORBED));
        return list(leaves)
                .setEffect(
                        effects.contains(Impact.Effect.SLOWED)
                                ? Impact.Effect.SLOWED
                                : absorbed ? Impact.Effect.ABSORBED : Impact.Effect.UNKNOWN);
    }

    private static Impact.Builder list(Map<String, Node> leaves) {
        return Impact.newBuilder()
                .addAllLeaves(leaves.keySet())
                .setPortCount(leaves.values().stream()
                        .mapToInt(leaf -> leaf.ports().size())
                        .sum());
    }

    /** The leaf that it leads to, or for a link between elements, the leaves of those. */
    private static Map<String, Node> leavesOf(Link link) {
        Map<String, Node> leaves = new TreeMap<>();
        link.nodes().stream().filter(Node::isLeaf).forEach(leaf -> leaves.put(leaf.name(), leaf));
        for (Node element : leaves.isEmpty() ? link.nodes() : List.<Node>of()) {
            for (Link other : element.links()) {
                Node across = other.across(element);
                if (across != null && across.isLeaf()) {
                    leaves.put(across.name(), across);
                }
            }
        }
        return leaves;
    }
}
