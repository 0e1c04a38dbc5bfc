package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.topology.LearnedFabric;
import io.fabrictwin.twin.topology.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Raises telemetry_gap for silent devices that are not known to be down: one for a box, or for a whole collector. */
final class TelemetryGaps {
    private static final String KEY = "gap";
    private static final String COLLECTOR = "collector ";
    private static final int TOGETHER_PERIODS = 3;
    /** A collector is blamed where it has at least this many devices, and all have missed a sample. */
    private static final int FEWEST_OF_COLLECTOR = 3;

    private static final double MISSED_PERIODS = 2;

    private final List<Outage> outages = new ArrayList<>();
    /** The silent devices whose links have been found working during their silence. */
    private final Set<String> provedAlive = new TreeSet<>();

    /** A gap in which a device never proved alive was the first sign of its death, and becomes that incident. */
    void handOver(Outage death, String key, Ledger ledger) {
        for (Outage gap : outages) {
            if (death.missing().containsAll(gap.missing()) && Collections.disjoint(gap.missing(), provedAlive)) {
                ledger.handOver(gap.key(KEY), key);
            }
        }
    }

    void report(LearnedFabric fabric, Ledger ledger, long nowNs) {
        Set<String> known = new HashSet<>();
        for (Outage outage : outages) {
            long endNs = dropReturned(outage, fabric, nowNs);
            known.addAll(outage.missing());
            if (outage.missing().isEmpty()) {
                ledger.end(outage.key(KEY), endNs);
            }
        }
        outages.removeIf(outage -> outage.missing().isEmpty());
        Map<String, Boolean> collectorSilent = new HashMap<>();
        for (Node node : fabric.nodes()) {
            if (node.isSilent() && !node.reportedNow() && !node.isDown() && !known.contains(node.name())) {
                boolean all = collectorSilent.computeIfAbsent(node.collector(), name -> isSilent(name, fabric));
                String group = all ? COLLECTOR + node.collector() : Outage.boxOf(node.name());
                long startNs = Math.max(node.arrivalNs() + node.periodNs(), node.returnedNs());
                Outage.add(
                        outages,
                        Outage.of(group, node.name(), startNs, nowNs),
                        all ? 0 : nowNs - TOGETHER_PERIODS * node.periodNs());
            }
        }
        provedAlive.retainAll(known);
        outages.forEach(outage -> ledger.put(outage.key(KEY), describe(outage, fabric)));
    }

    /** Returns when the last of those that are no longer missing stopped being so. */
    private static long dropReturned(Outage outage, LearnedFabric fabric, long nowNs) {
        long endNs = 0;
        for (String device : List.copyOf(outage.missing())) {
            Node node = fabric.node(device);
            if (node == null || !node.isMonitored() || node.isDown() || node.reportedNow()) {
                outage.missing().remove(device);
                endNs = Math.max(endNs, node != null && node.reportedNow() ? node.firstArrivalNs() : nowNs);
            }
        }
        return endNs;
    }

    private static boolean isSilent(String collector, LearnedFabric fabric) {
        List<Node> own = fabric.nodes().stream()
                .filter(node -> node.isMonitored() && node.collector().equals(collector))
                .toList();
        return own.size() >= FEWEST_OF_COLLECTOR
                && own.stream().allMatch(node -> node.periodsAwaited() > MISSED_PERIODS);
    }

    private Incident.Builder describe(Outage outage, LearnedFabric fabric) {
        List<Node> nodes = outage.missing().stream()
                .map(fabric::node)
                .filter(Objects::nonNull)
                .toList();
        Node first = nodes.get(0);
        Incident.Builder incident = Incident.newBuilder()
                .setKind(IncidentKind.TELEMETRY_GAP)
                .setSubject(outage.subject())
                .setStartNs(outage.startNs())
                .addEvidence(first.name() + " last reported at " + Words.time(first.arrivalNs()))
                .setImpact(Impacts.ofLeaves(nodes));
        if (outage.devices().size() > 1) {
            incident.addAllChildren(outage.devices());
        }
        if (!first.lastError().isEmpty()) {
            incident.addEvidence("its collector says: " + first.lastError());
        }
        if (outage.group().startsWith(COLLECTOR)) {
            return incident.setSummary("no telemetry from "
                            + Words.count(outage.devices().size(), "device") + " of " + outage.group())
                    .addEvidence(
                            "all of that collector's devices fell silent together: check the collector and its network");
        }
        long working = Witnesses.workingSince(first, outage.startNs());
        if (working == 0) {
            return incident.setSummary(
                    "no telemetry from " + outage.subject() + ", and no neighbour can tell whether it lives");
        }
        provedAlive.add(first.name());
        return incident.setSummary("no telemetry from " + outage.subject() + ", but its links still work")
                .addEvidence("its neighbours have since found " + Words.count(working, "link") + " to it working");
    }

    void save(Encoder out) {
        out.list(outages, Outage::save).texts(provedAlive);
    }

    void restore(Decoder in) {
        outages.addAll(in.list(Outage::read));
        provedAlive.addAll(in.texts());
    }
}
