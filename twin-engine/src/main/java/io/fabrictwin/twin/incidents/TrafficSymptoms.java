package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.IncidentOrBuilder;
import io.fabrictwin.twin.links.TrafficHistory;
import io.fabrictwin.twin.topology.Link;
import io.fabrictwin.twin.topology.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What port counters alone show: traffic that is dropped, stops or is paused, where no fault explains that. */
final class TrafficSymptoms {
    /** With no pause counters, a stall looks like a job's end, and is taken for one after this long. */
    private static final long DOUBT_NS = 300_000_000_000L;

    private static final int PORTS_NAMED = 8;

    private final Observation now;
    private final List<IncidentOrBuilder> faults = new ArrayList<>();
    private final Map<Map.Entry<IncidentKind, Long>, Boolean> explained = new HashMap<>();
    private final List<Link> ports;

    private TrafficSymptoms(Observation now, Debounce debounce) {
        this.now = now;
        now.open.all().entrySet().stream()
                .filter(open -> !debounce.hasPassed(open.getKey(), now))
                .forEach(open -> faults.add(open.getValue()));
        now.symptoms.stream()
                .filter(symptom -> now.open.get(symptom.key()) == null)
                .flatMap(symptom -> Stream.ofNullable(symptom.draft()))
                .forEach(faults::add);
        ports = now.fabric.nodes().stream()
                .filter(node -> node.isReporting() && !node.isDown())
                .flatMap(node -> node.ports().stream())
                .toList();
    }

    /** Comes last, once the causes have been looked for. */
    static void observe(Observation now, Debounce debounce) {
        TrafficSymptoms traffic = new TrafficSymptoms(now, debounce);
        traffic.observeStop();
        traffic.observeIncast();
        traffic.observePauses();
        now.fabric.nodes().stream().filter(Node::reportedNow).forEach(traffic::observeDrops);
    }

    /** A job that ends stops its ports too, but leaves no host paused with packets to send. */
    private void observeStop() {
        IncidentKind kind = IncidentKind.TRAFFIC_STOPPED;
        for (Link port : ports.stream()
                .filter(each -> each.traffic().stoppedSinceNs() != 0 && !faults.isEmpty())
                .toList()) {
            long stoppedNs = port.traffic().stoppedSinceNs();
            String key = CapacitySymptoms.key(
                    IncidentKind.SLOW_RECEIVER, port.subject().toString());
            if (isExplained(kind, stoppedNs)) {
                port.traffic().cite(now.nowNs);
            }
            // A host is no faster for its job's having been stopped by another fault.
            if (now.open.get(key) != null
                    && faults.stream()
                            .anyMatch(fault -> fault.getKind() != IncidentKind.SLOW_RECEIVER
                                    && Causes.explains(fault, kind, stoppedNs, now))) {
                now.unchanged(key);
            }
        }
        List<Link> blocked = unexplained(kind, TrafficHistory::blockedSinceNs);
        long firstNs = blocked.isEmpty()
                ? now.nowNs - DOUBT_NS
                : blocked.get(0).traffic().blockedSinceNs() - now.togetherNs;
        List<Link> stopped = unexplained(
                kind,
                traffic -> traffic.stoppedSinceNs() > firstNs && !(blocked.isEmpty() && traffic.countsPauses())
                        ? traffic.stoppedSinceNs()
                        : 0);
        if (blocked.isEmpty() && stopped.size() < now.settings.of(Setting.STOPPED_PORTS)) {
            return;
        }
        List<Link> all =
                Stream.concat(stopped.stream(), blocked.stream()).distinct().toList();
        TrafficHistory first = all.get(0).traffic();
        Incident.Builder incident = Observation.draft(
                kind,
                all.get(0).subject().toString(),
                stopped.isEmpty() ? first.blockedSinceNs() : first.stoppedSinceNs(),
                Words.count(all.size(), "busy port") + " stopped together"
                        + (blocked.isEmpty()
                                ? ": a job has ended, or is stalled"
                                : ", though hosts have packets to send"));
        incident.addEvidence(
                blocked.isEmpty()
                        ? "these ports count no pause frames, which would tell the two apart"
                        : "these carry nothing, and keep their hosts paused: " + names(blocked));
        report(incident, all, !blocked.isEmpty());
        faults.add(incident);
        if (!blocked.isEmpty()) {
            stopped.forEach(port -> port.traffic().cite(now.nowNs));
        }
    }

    /** Where no VOQ has shown it: one port only receives, and several that only send are paused. */
    private void observeIncast() {
        List<Link> receivers = now.manyToOne.receivers();
        List<Link> paused = now.manyToOne.senders().stream()
                .filter(port -> port.traffic().pausingSinceNs() != 0)
                .toList();
        if (receivers.size() != 1 || paused.size() < 2) {
            return;
        }
        String subject = receivers.get(0).subject().toString();
        String key = CapacitySymptoms.key(IncidentKind.INCAST, subject);
        if (now.symptoms.stream()
                .noneMatch(symptom -> symptom.key().equals(key)
                        || symptom.key().equals(CapacitySymptoms.key(IncidentKind.SLOW_RECEIVER, subject)))) {
            Incident.Builder incident = Observation.draft(
                            IncidentKind.INCAST,
                            subject,
                            paused.get(0).traffic().pausingSinceNs(),
                            "traffic toward " + subject + " is held back: about "
                                    + now.manyToOne.senders().size() + " ports send to it at once")
                    .addEvidence("it is the one port that only receives, and these only send and are paused: "
                            + names(paused));
            Harm.touchPorts(incident, receivers).getImpactBuilder().setEffect(Impact.Effect.SLOWED);
            now.sampled(key, incident, now.periodNs);
            faults.add(incident);
            explained.clear();
        }
    }

    /** Pauses are harm where the same job ran faster without them. Otherwise they may be its own pattern, which only VOQs would tell. */
    private void observePauses() {
        List<Link> all = unexplained(IncidentKind.BACKPRESSURE, TrafficHistory::pausingSinceNs);
        if (now.nowNs - now.open.harmEndedNs <= now.togetherNs
                && ports.stream().anyMatch(port -> port.traffic().pausingSinceNs() != 0)) {
            now.awaited(Observation.draft(
                    IncidentKind.BACKPRESSURE, "", now.nowNs, "a fault has ended, and hosts are still paused"));
        }
        List<Link> slower = all.stream()
                .filter(port -> port.traffic().wasCalm() && port.traffic().slowerSinceNs() != 0)
                .toList();
        List<Link> paused = !slower.isEmpty()
                ? slower
                : all.stream()
                        .filter(port -> port.nodes().get(0).lacksVoqBytes())
                        .toList();
        if (!paused.isEmpty()) {
            slower.forEach(port -> port.traffic().cite(now.nowNs));
            Map<String, Long> byLeaf = paused.stream()
                    .collect(Collectors.groupingBy(
                            port -> port.subject().device(), TreeMap::new, Collectors.counting()));
            String leaf = Collections.max(byLeaf.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
            Incident.Builder incident = Observation.draft(
                    IncidentKind.BACKPRESSURE,
                    leaf,
                    paused.get(0).traffic().pausingSinceNs(),
                    leaf
                            + (byLeaf.size() == 1
                                    ? " is pausing its hosts"
                                    : " and " + (byLeaf.size() - 1) + " more are pausing their hosts")
                            + (slower.isEmpty()
                                    ? ""
                                    : ", which carry "
                                            + Words.percent(
                                                    slower.get(0).traffic().shortfall()) + " less"));
            report(incident.addEvidence("these pause their hosts: " + names(paused)), paused, !slower.isEmpty());
        }
    }

    /** A device's own count includes its ports'. */
    private void observeDrops(Node node) {
        List<Link> dropping = node.ports().stream()
                .filter(port -> port.traffic().droppingSinceNs() != 0)
                .toList();
        dropping.forEach(port -> drops(
                port.subject().toString(), port.traffic(), node, incident -> Harm.touchPorts(incident, List.of(port))));
        if (dropping.isEmpty() && node.traffic().droppingSinceNs() != 0) {
            drops(node.name(), node.traffic(), node, incident -> Harm.touch(incident, List.of(node)));
        }
    }

    private void drops(String subject, TrafficHistory traffic, Node node, Consumer<Incident.Builder> touch) {
        if (!isExplained(IncidentKind.PACKET_LOSS, traffic.droppingSinceNs())) {
            Incident.Builder incident = Observation.draft(
                            IncidentKind.PACKET_LOSS,
                            subject,
                            traffic.droppingSinceNs() - node.periodNs(),
                            subject + " is dropping packets")
                    .addEvidence("it drops " + Words.count(Math.round(traffic.dropsPerS()), "packet") + " a second");
            touch.accept(incident);
            incident.getImpactBuilder().setEffect(Impact.Effect.SLOWED);
            now.sampled("drops/" + subject, incident, Math.max(node.periodNs(), traffic.dropSpanNs()));
        }
    }

    private void report(Incident.Builder incident, List<Link> touched, boolean slowed) {
        Incident open = now.open.get(incident.getKind().name());
        Harm.touchPorts(incident, touched)
                .setSubject(open == null ? incident.getSubject() : open.getSubject())
                .getImpactBuilder()
                .setEffect(slowed ? Impact.Effect.SLOWED : Impact.Effect.UNKNOWN);
        now.sampled(incident.getKind().name(), incident, now.periodNs);
    }

    /** The ports that show it with no fault to explain it, the first one first. */
    private List<Link> unexplained(IncidentKind kind, ToLongFunction<TrafficHistory> sinceNs) {

        return ports.stream()
                .filter(port -> sinceNs.applyAsLong(port.traffic()) != 0
                        && !port.isOut()
                        && !isExplained(kind, sinceNs.applyAsLong(port.traffic())))
                .sorted(Comparator.comparingLong(port -> sinceNs.applyAsLong(port.traffic())))
                .toList();
    }

    private boolean isExplained(IncidentKind kind, long sinceNs) {
        // Counters show a repair a few samples after its incident has ended.
        boolean recovering = sinceNs < now.open.harmEndedNs && now.nowNs - now.open.harmEndedNs <= now.togetherNs;
        return recovering
                || explained.computeIfAbsent(
                        Map.entry(kind, sinceNs),
                        absent -> faults.stream().anyMatch(fault -> Causes.explains(fault, kind, sinceNs, now)));
    }

    private static String names(List<Link> ports) {
        return ports.stream()
                        .limit(PORTS_NAMED)
                        .map(port -> port.subject().toString())
                        .collect(Collectors.joining(", "))
                + (ports.size() > PORTS_NAMED ? " and " + (ports.size() - PORTS_NAMED) + " more" : "");
    }
}
