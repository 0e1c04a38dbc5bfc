package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.topology.LearnedFabric;
import io.fabrictwin.twin.topology.Link;
import io.fabrictwin.twin.topology.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Raises device_down: one incident for a box, with its chips and links as children. */
final class DeadDevices {
    private static final String KEY = "down";
    /** Chips of a box that are lost within this many periods were lost together. */
    private static final int TOGETHER_PERIODS = 3;

    private final List<Outage> outages = new ArrayList<>();

    /** Marks the devices that are down, and those that are back. */
    void judge(LearnedFabric fabric, long nowNs) {
        for (Outage outage : outages) {
            outage.missing().removeIf(device -> {
                Node node = fabric.node(device);
                if (node != null && node.isDown() && Witnesses.hasReturned(node, outage.detectedNs())) {
                    node.setDown(false);
                }
                return node == null || !node.isDown();
            });
        }
        for (Node node : fabric.nodes()) {
            long lostNs = node.isDown() || node.returnedNs() == nowNs ? 0 : Witnesses.lostSinceNs(node, nowNs);
            if (lostNs > node.returnedNs()) {
                node.setDown(true);
                Outage alone = Outage.of(Outage.boxOf(node.name()), node.name(), lostNs, nowNs);
                Outage.add(outages, alone, nowNs - TOGETHER_PERIODS * node.periodNs());
            }
        }
    }

    void report(LearnedFabric fabric, TelemetryGaps gaps, Impacts impacts, Ledger ledger, long nowNs) {
        for (Outage outage : outages) {
            if (outage.missing().isEmpty()) {
                ledger.end(outage.key(KEY), nowNs);
            } else {
                gaps.handOver(outage, outage.key(KEY), ledger);
                ledger.put(outage.key(KEY), describe(outage, fabric, impacts));
            }
        }
        outages.removeIf(outage -> outage.missing().isEmpty());
    }

    private static Incident.Builder describe(Outage outage, LearnedFabric fabric, Impacts impacts) {
        List<Node> nodes = outage.devices().stream()
                .map(fabric::node)
                .filter(Objects::nonNull)
                .toList();
        List<Link> links = nodes.stream()
                .flatMap(node -> node.links().stream())
                .filter(Link::hasWorked)
                .distinct()
                .toList();
        long neighbours = links.stream()
                .flatMap(link -> link.nodes().stream())
                .filter(node -> node.isMonitored() && !outage.devices().contains(node.name()))
                .distinct()
                .count();
        Incident.Builder incident = Incident.newBuilder()
                .setKind(IncidentKind.DEVICE_DOWN)
                .setSubject(outage.subject())
                .setStartNs(outage.startNs())
                .setSummary(outage.subject() + " is down, with its " + Words.count(links.size(), "link"))
                .addEvidence(Words.count(neighbours, "neighbour") + " lost every link to it, from "
                        + Words.time(outage.startNs()))
                .setImpact(impacts.ofLoss(nodes, links));
        for (Node node : nodes) {
            incident.addEvidence(node.name() + heard(node, outage));
        }
        if (outage.devices().size() > 1) {
            incident.addAllChildren(outage.devices());
        }
        links.forEach(link -> incident.addChildren(link.subject().toString()));
        return incident;
    }

    private static String heard(Node node, Outage outage) {
        if (!node.isMonitored()) {
            return " is not monitored";
        }
        if (node.restartedNs() > outage.startNs() - node.periodNs()) {
            return " has restarted: its uptime or counters began anew";
        }
        return node.arrivalNs() < outage.startNs()
                ? " last reported at " + Words.time(node.arrivalNs())
                : " has reported since, so it has power";
    }

    void save(Encoder out) {
        out.list(outages, Outage::save);
    }

    void restore(Decoder in) {
        outages.addAll(in.list(Outage::read));
    }
}
