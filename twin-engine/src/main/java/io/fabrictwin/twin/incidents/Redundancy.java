package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.topology.Headroom;
import io.fabrictwin.twin.topology.LeafCapacity;
import io.fabrictwin.twin.topology.Link;
import io.fabrictwin.twin.topology.Node;
import io.fabrictwin.twin.topology.Uplinks;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Raises redundancy_lost for a leaf that could take one more failure when whole, and now cannot. The leaves that one
 * dead element has brought to that share an incident.
 */
final class Redundancy {
    private static final String KEY = "redundancy/";

    /** For each leaf at risk, what its incident is keyed by. */
    private final Map<String, String> causes = new TreeMap<>();
    /** For each of those, how many links it had when it was last found at risk. */
    private final Map<String, Integer> linksLeft = new TreeMap<>();

    void report(Map<String, Headroom> headroom, LinkFaults links, Ledger ledger, long nowNs) {
        Set<String> before = new TreeSet<>(causes.values());
        causes.keySet().retainAll(headroom.keySet());
        Map<String, List<Headroom>> byCause = new TreeMap<>();
        headroom.forEach((name, room) -> {
            LeafCapacity capacity = room.capacity();
            Node leaf = capacity.leaf();
            // Only a repair ends it: a lull in the traffic gives nothing back.
            boolean unrepaired = capacity.live().links() <= linksLeft.getOrDefault(name, -1);
            if (leaf.isDown() || !(unrepaired || isAtRisk(room))) {
                causes.remove(name);
            } else if (!causes.containsKey(name) && !links.isUnsettled(leaf)) {
                causes.put(name, cause(leaf));
            }
            String cause = causes.get(name);
            if (cause != null) {
                if (isAtRisk(room)) {
                    linksLeft.put(name, capacity.live().links());
                }
                byCause.computeIfAbsent(cause, key -> new ArrayList<>()).add(room);
            }
        });
        linksLeft.keySet().retainAll(causes.keySet());
        before.stream().filter(cause -> !byCause.containsKey(cause)).forEach(cause -> ledger.end(KEY + cause, nowNs));
        byCause.forEach(
                (cause, rooms) -> ledger.put(KEY + cause, describe(rooms).setStartNs(nowNs)));
    }

    private static boolean isAtRisk(Headroom room) {
        LeafCapacity capacity = room.capacity();
        if (capacity.live().links() == capacity.whole().links()) {
            return false;
        }
        double needBps = needBps(room);
        return (capacity.live().spareLinks(needBps) == 0 && capacity.whole().spareLinks(needBps) > 0)
                || (capacity.live().spareElements(needBps) == 0
                        && capacity.whole().spareElements(needBps) > 0);
    }

    /** A leaf that was built to carry its ports at line rate is held to that, however idle it is now. */
    private static double needBps(Headroom room) {
        LeafCapacity capacity = room.capacity();
        if (capacity.portBps() <= capacity.whole().totalBps()) {
            return capacity.portBps();
        }
        return Double.isNaN(room.demandBps()) ? room.leastDemandBps() : room.demandBps();
    }

    /** The dead element that a leaf is cabled to, or else the leaf itself. */
    static String cause(Node leaf) {
        for (Link link : leaf.links()) {
            Node element = link.across(leaf);
            if (element != null && element.isDown()) {
                return element.name();
            }
        }
        return leaf.name();
    }

    private static Incident.Builder describe(List<Headroom> rooms) {
        Headroom worst = rooms.get(0);
        LeafCapacity capacity = worst.capacity();
        String name = capacity.leaf().name();
        String who = rooms.size() == 1 ? name + " has" : name + " and " + (rooms.size() - 1) + " more have";
        String next = capacity.live().spareLinks(needBps(worst)) == 0 ? "link" : "element";
        Impact.Builder impact = Impacts.ofLeaves(
                        rooms.stream().map(room -> room.capacity().leaf()).toList())
                .setCapacityLostBps(rooms.stream()
                        .mapToDouble(room -> room.capacity().whole().totalBps()
                                - room.capacity().live().totalBps())
                        .sum())
                .setEffect(worst.effect());
        return Incident.newBuilder()
                .setKind(IncidentKind.REDUNDANCY_LOST)
                .setSubject(name)
                .setSummary(who
                        + (capacity.live().totalBps() < Uplinks.ROUNDING * needBps(worst)
                                ? " too little fabric left for a full burst"
                                : " no " + next + " to spare"))
                .addEvidence(name + " has " + capacity.live().links() + " of its "
                        + Words.count(capacity.whole().links(), "link") + ": "
                        + Words.gigabits(capacity.live().totalBps()) + " for bursts of up to "
                        + Words.gigabits(needBps(worst)))
                .setImpact(impact);
    }

    void save(Encoder out) {
        out.map(causes, (cause, to) -> to.text(cause)).map(linksLeft, (links, to) -> to.number(links));
    }

    void restore(Decoder in) {
        in.map(causes, (leaf, from) -> from.text());
        in.map(linksLeft, (leaf, from) -> from.integer());
    }
}
