package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.topology.Link;
import io.fabrictwin.twin.topology.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Devices that are down or silent. The chips of a box make one symptom, and so do all the devices of a silent collector. */
final class DeviceSymptoms {
    private static final String GAP = "gap/";
    private static final String COLLECTOR = "collector ";
    /** A collector is blamed where it has at least this many devices, and all have missed a sample. */
    private static final int FEWEST_OF_COLLECTOR = 3;

    /** After a reboot, a box's links come up before its telemetry server does, and its collector may be backing off. */
    private static final long STARTING_NS = 300_000_000_000L;

    private DeviceSymptoms() {}

    /** The box of a chip such as {@code lc1/asic0}. A device with no slash in its name is a box. */
    static String boxOf(String device) {
        int slash = device.lastIndexOf('/');
        return slash <= 0 ? device : device.substring(0, slash);
    }

    static void observe(Observation now, Harm harm) {
        Map<String, List<Node>> dead = new TreeMap<>();
        Map<String, List<Node>> silent = new TreeMap<>();
        Map<String, Boolean> collectorSilent = new HashMap<>();
        for (Node node : now.fabric.nodes()) {
            String box = boxOf(node.name());
            if (node.isDown()) {
                dead.computeIfAbsent(box, key -> new ArrayList<>()).add(node);
            } else if (isStarting(node, now)) {
                now.awaited(Observation.draft(
                        IncidentKind.TELEMETRY_GAP, box, node.returnedNs(), box + " is back, and has yet to report"));
            } else if (node.isSilent() && !node.reportedNow()) {
                boolean all = now.open.get(GAP + box) == null
                        && collectorSilent.computeIfAbsent(node.collector(), name -> isSilent(name, now));
                silent.computeIfAbsent(all ? COLLECTOR + node.collector() : box, key -> new ArrayList<>())
                        .add(node);
            }
        }
        dead.forEach((box, nodes) -> now.stated("down/" + box, down(box, nodes, harm), now.periodNs, 0));
        silent.forEach((group, nodes) -> gap(group, nodes, now, harm));
        now.fabric.unreached().forEach((target, error) -> {
            if (!dead.containsKey(target)) {
                now.sampled(
                        GAP + target,
                        Observation.draft(
                                        IncidentKind.TELEMETRY_GAP,
                                        target,
                                        now.window.startNs(),
                                        target + " has not reported")
                                .addEvidence("its collector says: " + error),
                        now.periodNs);
            }
        });
    }

    private static boolean isStarting(Node node, Observation now) {
        return node.isSilent() && node.returnedNs() > node.arrivalNs() && now.nowNs - node.returnedNs() < STARTING_NS;
    }

    private static Incident.Builder down(String box, List<Node> nodes, Harm harm) {
        long lostNs = nodes.stream().mapToLong(Node::lostNs).min().orElseThrow();
        List<Link> links = nodes.stream()
                .flatMap(node -> node.links().stream())
                .filter(Link::isExpected)
                .distinct()
                .toList();
        String subject = nodes.size() > 1 ? box : nodes.get(0).name();
        boolean runs =
                nodes.stream().allMatch(node -> node.isReporting() && node.arrivalNs() > lostNs && !hasRestarted(node));
        Incident.Builder incident = Observation.draft(
                        IncidentKind.DEVICE_DOWN,
                        subject,
                        lostNs,
                        subject
                                + (runs ? " is running, but has lost its " : " is down, with its ")
                                + Words.count(links.size(), "link"))
                .addEvidence("its neighbours lost every link to it, from " + Words.time(lostNs));
        for (Node node : nodes) {
            incident.addEvidence(node.name() + heard(node))
                    .addAllChildren(nodes.size() > 1 ? List.of(node.name()) : List.of());
        }
        links.forEach(link -> incident.addChildren(link.subject().toString()));
        harm.ofLinks(incident, links, 1, lostNs);
        if (nodes.stream().anyMatch(Node::isLeaf)) {
            Harm.touch(incident, nodes);
            harm.ofPorts(
                    incident,
                    nodes.stream().flatMap(node -> node.ports().stream()).toList(),
                    lostNs);
        }
        return incident;
    }

    private static boolean hasRestarted(Node node) {
        return node.restartedNs() > node.lostNs() - node.periodNs();
    }

    private static String heard(Node node) {
        if (!node.isMonitored()) {
            return " is not monitored, or has never reported";
        }
        if (hasRestarted(node)) {
            return " has restarted: its uptime or counters began anew";
        }
        return node.arrivalNs() < node.lostNs()
                ? " last reported at " + Words.time(node.arrivalNs())
                : " has reported since, so it has power";
    }

    /** Where the last devices of a collector are slow to come back, they stay in its incident. */
    private static boolean isSilent(String collector, Observation now) {
        List<Node> own = now.fabric.nodes().stream()
                .filter(node -> node.isMonitored() && node.collector().equals(collector))
                .toList();
        return now.open.get(GAP + COLLECTOR + collector) != null
                || (own.size() >= FEWEST_OF_COLLECTOR && own.stream().allMatch(node -> node.periodsAwaited() > 2));
    }

    private static void gap(String group, List<Node> nodes, Observation now, Harm harm) {
        Node first = nodes.get(0);
        boolean collector = group.startsWith(COLLECTOR);
        String subject = nodes.size() > 1 && !collector ? group : first.name();
        long startNs = Math.max(first.arrivalNs() + first.periodNs(), first.returnedNs());
        long working = NeighborLivenessCheck.workingSince(first, startNs);
        String summary = collector
                ? Words.count(nodes.size(), "device") + " of " + group
                : subject
                        + (working == 0
                                ? ", and no neighbour can tell whether it lives"
                                : ", but its links still work");
        Incident.Builder incident = Observation.draft(
                        IncidentKind.TELEMETRY_GAP, subject, startNs, "no telemetry from " + summary)
                .addEvidence(first.name() + " last reported at " + Words.time(first.arrivalNs()));
        Harm.touch(incident, nodes);
        nodes.stream().filter(node -> nodes.size() > 1).forEach(node -> incident.addChildren(node.name()));
        if (!first.lastError().isEmpty()) {
            incident.addEvidence("its collector says: " + first.lastError());
        }
        if (collector) {
            incident.addEvidence(
                    "all of that collector's devices fell silent together: check the collector and its network");
        } else if (working > 0) {
            incident.addEvidence("its neighbours have since found " + Words.count(working, "link") + " to it working");
        } else {
            harm.ofSilence(incident, first);
        }
        // Until a neighbour finds it alive, it may yet prove to be down.
        now.symptoms.add(new Symptom(
                GAP + group, incident, Symptom.Proof.STATED, 0, 0, working > 0 || collector ? 0 : now.togetherNs));
    }
}
