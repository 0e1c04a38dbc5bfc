package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.topology.Headroom;
import io.fabrictwin.twin.topology.LeafCapacity;
import io.fabrictwin.twin.topology.Link;
import io.fabrictwin.twin.topology.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Leaves with fewer links than their siblings or none to spare, and what the queues and the plan show. */
final class CapacitySymptoms {
    private CapacitySymptoms() {}

    static void observe(Observation now, Harm harm, Map<String, Headroom> headroom, List<Finding> findings) {
        observeSiblings(now, harm);
        observeRedundancy(now, headroom);
        Map<String, List<Finding>> byKey = new LinkedHashMap<>();
        for (Finding finding : findings) {
            Node leaf = finding.kind() == IncidentKind.FABRIC_SHORTAGE ? now.fabric.node(finding.subject()) : null;
            String place =
                    leaf == null ? finding.subject() : leaf.links().stream().anyMatch(Link::isOut) ? cause(leaf) : "";
            byKey.computeIfAbsent(key(finding.kind(), place), absent -> new ArrayList<>())
                    .add(finding);
        }
        byKey.forEach((key, own) -> now.sampled(
                key,
                own.get(0).isRepeat() ? null : describe(own, now),
                Math.max(now.periodNs, own.get(0).spanNs())));
    }

    static String key(IncidentKind kind, String place) {
        return kind.getNumber() + "/" + place;
    }

    /** A link that names no peer and was never up may be a spare. It is not, where the leaves that are built alike use more. */
    private static void observeSiblings(Observation now, Harm harm) {
        Map<Integer, List<Node>> alike = now.fabric.nodes().stream()
                .filter(node -> node.isLeaf() && node.isReporting())
                .collect(Collectors.groupingBy(node -> node.links().size(), TreeMap::new, Collectors.toList()));
        for (List<Node> leaves : alike.values()) {
            long usual =
                    leaves.stream().mapToLong(CapacitySymptoms::inUse).sorted().toArray()[leaves.size() / 2];
            for (Node leaf : leaves.stream()
                    .filter(each -> inUse(each) < usual && !each.isDown())
                    .toList()) {
                Map<String, Long> unused = leaves.stream()
                        .flatMap(each -> each.links().stream())
                        .filter(Link::mayBeSpare)
                        .collect(Collectors.groupingBy(link -> link.subject().name(), Collectors.counting()));
                List<Link> missing = leaf.links().stream()
                        .filter(Link::mayBeSpare)
                        .sorted(Comparator.comparing(
                                link -> unused.getOrDefault(link.subject().name(), 0L)))
                        .limit(usual - inUse(leaf))
                        .toList();
                Incident.Builder incident = Observation.draft(
                        IncidentKind.LINK_DOWN,
                        missing.get(0).subject().toString(),
                        missing.get(0).lostNs(),
                        leaf.name() + " has " + Words.count(inUse(leaf), "link") + " in use, where its siblings have "
                                + usual);
                incident.addEvidence("these were never seen up, and are the likeliest: "
                        + missing.stream().map(link -> link.subject().name()).collect(Collectors.joining(", ")));
                now.sampled(
                        "siblings/" + leaf.name(),
                        harm.ofLinks(incident, missing, 0, incident.getStartNs()),
                        leaf.periodNs());
            }
        }
    }

    private static long inUse(Node leaf) {
        return leaf.links().stream().filter(link -> !link.mayBeSpare()).count();
    }

    /** A leaf that could take one more failure when whole, and now cannot. Those that one dead element has brought to that are one symptom. */
    private static void observeRedundancy(Observation now, Map<String, Headroom> headroom) {
        Map<String, List<Headroom>> byCause = new TreeMap<>();
        for (Headroom room : headroom.values()) {
            LeafCapacity capacity = room.capacity();
            Node leaf = capacity.leaf();
            if (capacity.live().links() == capacity.whole().links() || leaf.isDown()) {
                continue;
            }
            String key = "redundancy/" + cause(leaf);
            if (isAtRisk(capacity, room.plannedBps()) && isLossExplained(leaf.name(), now)) {
                byCause.computeIfAbsent(key, absent -> new ArrayList<>()).add(room);
            } else if (isAtRisk(capacity, room.plannedBps()) || isAtRisk(capacity, capacity.portBps())) {
                // Only a repair ends it: a lull in the traffic gives nothing back.
                now.unchanged(key);
            }
        }
        byCause.forEach((key, rooms) -> {
            Headroom room = rooms.get(0);
            String name = room.capacity().leaf().name();
            String who = rooms.size() == 1 ? name + " has" : name + " and " + (rooms.size() - 1) + " more have";
            Incident.Builder incident = Observation.draft(
                            IncidentKind.REDUNDANCY_LOST,
                            name,
                            now.nowNs,
                            who + " no "
                                    + (room.capacity().live().spareLinks(room.plannedBps()) == 0 ? "link" : "element")
                                    + " to spare")
                    .addEvidence(Harm.risk(room));
            Harm.touch(
                            incident,
                            rooms.stream().map(each -> each.capacity().leaf()).toList())
                    .setCapacityLostBps(rooms.stream()
                            .mapToDouble(each -> each.capacity().whole().totalBps()
                                    - each.capacity().live().totalBps())
                            .sum())
                    .setEffect(room.isShort() ? Impact.Effect.UNKNOWN : Impact.Effect.ABSORBED);
            now.stated(key, incident, now.periodNs, 0);
        });
    }

    /** Whether the faults that took its links are known, so that it can follow from them. */
    private static boolean isLossExplained(String leaf, Observation now) {
        List<Symptom> losses = now.symptoms.stream()
                .filter(symptom -> symptom.draft() != null && Causes.takesCapacity(symptom.draft(), leaf))
                .toList();
        return !losses.isEmpty()
                && losses.stream().noneMatch(symptom -> symptom.proof() == Symptom.Proof.AWAITED)
                && Objects.requireNonNull(now.fabric.node(leaf)).links().stream()
                        .noneMatch(link -> link.isOut()
                                && link.nodes().stream()
                                        .anyMatch(node -> now.nowNs - node.returnedNs() < now.togetherNs));
    }

    private static boolean isAtRisk(LeafCapacity capacity, double needBps) {
        return (capacity.live().spareLinks(needBps) == 0 && capacity.whole().spareLinks(needBps) > 0)
                || (capacity.live().spareElements(needBps) == 0
                        && capacity.whole().spareElements(needBps) > 0);
    }

    /** The dead element that a leaf is cabled to, or else the leaf itself. */
    private static String cause(Node leaf) {
        return leaf.links().stream()
                .flatMap(link -> link.nodes().stream())
                .filter(Node::isDown)
                .findFirst()
                .orElse(leaf)
                .name();
    }

    private static Incident.Builder describe(List<Finding> findings, Observation now) {
        Finding first = findings.get(0);
        Incident.Builder incident = Observation.draft(
                        first.kind(), first.subject(), now.window.startNs(), first.summary())
                .setPeer(first.peer())
                .addAllEvidence(first.evidence())
                .setImpact(first.impact());
        if (findings.size() > 1) {
            incident.addAllChildren(findings.stream().map(Finding::subject).toList())
                    .setSummary(first.summary() + "; " + (findings.size() - 1) + " more fall short with it");
            incident.getImpactBuilder()
                    .clearLeaves()
                    .addAllLeaves(findings.stream()
                            .flatMap(finding -> finding.impact().getLeavesList().stream())
                            .distinct()
                            .sorted()
                            .toList())
                    .setPortCount(findings.stream()
                            .mapToInt(finding -> finding.impact().getPortCount())
                            .sum());
        }
        if (first.kind() == IncidentKind.FABRIC_SHORTAGE
                && incident.getImpact().getLeavesList().stream()
                        .map(now.fabric::node)
                        .noneMatch(leaf -> leaf == null || Harm.mayBeFelt(leaf))) {
            incident.getImpactBuilder().setEffect(Impact.Effect.ABSORBED);
        }
        Endpoint subject = first.kind() == IncidentKind.SLOW_RECEIVER ? Endpoint.parse(first.subject()) : null;
        Link port = subject == null ? null : now.fabric.link(subject);
        if (port != null
                && incident.getImpact().getEffect() == Impact.Effect.UNKNOWN
                && now.fabric.links().stream()
                        .anyMatch(link -> link.traffic().blockedSinceNs() != 0 && !link.equals(port))) {
            incident.getImpactBuilder().setEffect(Impact.Effect.SLOWED);
        }
        return port == null || port.host().isEmpty()
                ? incident
                : incident.setSummary(incident.getSummary().replace("its host", "its host " + port.host()));
    }
}
