package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.incidents.Finding;
import io.fabrictwin.twin.latency.EstimateBound;
import io.fabrictwin.twin.latency.PathDelay;
import io.fabrictwin.twin.queues.EgressPort.QueueEvidence;
import io.fabrictwin.twin.senders.VoqIngressPorts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Says why the queues toward one leaf are deep. A collective that merely keeps its ports busy has no cause to name. */
final class Congestion {
    /** A queue is deep once it takes this many idle paths to drain, or pauses its senders. */
    private final double deepPaths;

    /** An incast has at least this many ports sending to one. */
    private static final double LEAST_FAN_IN = 1.8;

    private static final int TOP_SENDERS = 5;
    private static final int MOST_VICTIMS = 16;

    private final Inbound inbound;
    private final double deepNs;
    private final boolean slow;

    /** Where VOQ counters are slow, an incident may open in any window, so every finding is put into words. */
    Congestion(Inbound inbound, FabricSettings settings, boolean slow) {
        deepPaths = settings.of(Setting.DEEP_QUEUE_PATHS);
        this.slow = slow;
        this.inbound = inbound;
        deepNs = deepPaths * PathDelay.baseNs(settings);
    }

    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        Map<String, List<VoqState>> starved = new TreeMap<>();
        for (EgressPort port : inbound.ports) {
            IncidentKind kind = cause(port);
            if (kind == null) {
                port.memory.foundNothing();
            } else {
                findings.add(
                        port.memory.found(kind) || slow ? describe(kind, port) : Finding.repeat(kind, subject(port)));
            }
            if (!port.reading.isDown() && (kind == null || kind == IncidentKind.INCAST)) {
                for (VoqState flow : port.flows) {
                    if (flow.shortage != null && isStarved(port, flow)) {
                        starved.computeIfAbsent(flow.shortage.leaf(), leaf -> new ArrayList<>())
                                .add(flow);
                    }
                }
            }
        }
        starved.values().forEach(flows -> findings.add(shortage(flows)));
        return findings;
    }

    private @Nullable IncidentKind cause(EgressPort port) {
        if (port.reading.isDown()) {
            return null;
        }
        if (port.isPausedByHost() && (isDeep(port) || mayBeDeep(port))) {
            return IncidentKind.SLOW_RECEIVER;
        }
        for (VoqState flow : port.flows) {
            if (isStalled(flow)) {
                return port.isPausedByHost() ? IncidentKind.SLOW_RECEIVER : IncidentKind.CREDIT_STALL;
            }
        }
        if (port.isShutByHost()) {
            return IncidentKind.SLOW_RECEIVER;
        }
        return isIncast(port) ? IncidentKind.INCAST : null;
    }

    private Finding describe(IncidentKind kind, EgressPort port) {
        return switch (kind) {
            case SLOW_RECEIVER -> slowReceiver(port);
            case CREDIT_STALL -> creditStall(port);
            default -> incast(port);
        };
    }

    private String subject(EgressPort port) {
        return new Endpoint(inbound.device, port.reading.name()).toString();
    }

    /** A VOQ toward a leaf that is gone or cut off is stuck for a reason that has an incident of its own. */
    private boolean isStalled(VoqState flow) {
        boolean reachable = flow.sender.local
                || (flow.sender.pairBps != 0
                        && inbound.links.capacityBps() != 0
                        && flow.sender.load.uplinks().capacityBps() != 0);
        return flow.isStalled() && flow.sender.fresh && inbound.fresh && reachable;
    }

    private boolean isDeep(EgressPort port) {
        return port.evidence == QueueEvidence.QUEUED && (port.longestDrainNs() > deepNs || port.pausesSenders);
    }

    /** With no depth to look at, pause frames that could stop a port for a good part of its busy time must do. */
    private static boolean mayBeDeep(EgressPort port) {
        return port.evidence == QueueEvidence.BOUNDS_ONLY && port.leastDrainBps < 0.8 * port.speedBps;
    }

    private boolean isIncast(EgressPort port) {
        boolean deep = port.evidence == QueueEvidence.BOUNDS_ONLY
                ? port.meanOver(flow -> flow.voq.feed().paused() > 0 ? 1 : 0) > 0.5
                : isDeep(port);
        return deep && fanIn(port) >= LEAST_FAN_IN;
    }

    /** How many ports send to it at once. Each leaf that sends only during the burst has at least one. */
    private static double fanIn(EgressPort port) {
        if (port.evidence == QueueEvidence.BOUNDS_ONLY) {
            double busy = port.meanOver(Congestion::highestSenderLoad) / port.load();
            return busy > 0 ? 1 / busy : 1;
        }
        double byLoad = 1 / port.senderBusy();
        if (!port.hasWatermarks || port.competitors.size() < 3 || BurstShapes.drainShare(port) < 0.99) {
            return byLoad;
        }
        // A sender's other jobs hide the incast in its mean load, but not in what it holds for this one port.
        double concentration = port.meanOver(flow ->
                flow.sender.local ? 0 : flow.peakBytes / Math.max(flow.peakBytes, flow.voq.uplinkBacklogBytes()));
        return concentration > 0.4 && byLoad > 1.2 ? Math.max(byLoad, port.competitors.size()) : byLoad;
    }

    /** With no depth to bear it out, a VOQ whose ports are not known may be one port's, however fast it is. */
    private static double highestSenderLoad(VoqState flow) {
        VoqIngressPorts feed = flow.voq.feed();
        return feed.dedicated() ? feed.load() : Math.max(feed.load(), flow.bps / feed.portSpeedBps());
    }

    private boolean isStarved(EgressPort port, VoqState flow) {
        if (flow.bps <= 0 || flow.fabricShare[EstimateBound.VALUE.index()] > 0.98) {
            return false;
        }
        if (port.evidence == QueueEvidence.BOUNDS_ONLY) {
            return flow.voq.feed().paused() > 0 && flow.fabricShare[EstimateBound.LOW.index()] < 1;
        }
        double drainNs = flow.drainNs[EstimateBound.VALUE.index()];
        return (drainNs > deepNs || port.pausesSenders)
                && drainNs + deepNs / deepPaths > 1.01 * flow.portBacklogBytes * 8e9 / port.speedBps;
    }

    private Finding slowReceiver(EgressPort port) {
        List<String> evidence = new ArrayList<>();
        evidence.add("the host sends " + Math.round(port.reading.pfcInPerS()) + " pause frames a second");
        if (port.flows.isEmpty() && port.isShutByHost()) {
            return pauseStorm(port, evidence);
        }
        if (port.evidence == QueueEvidence.QUEUED) {
            evidence.add("the port drains at " + Math.round(100 * port.drainShare.low()) + "% to "
                    + Math.round(100 * port.drainShare.high()) + "% of its speed (inferred)");
        }
        return atPort(
                IncidentKind.SLOW_RECEIVER, port, port.flows, "its host pauses it, so it grants few credits", evidence);
    }

    /** No VOQ shows whether packets wait for the port, so its effect is not known. */
    private Finding pauseStorm(EgressPort port, List<String> evidence) {
        String subject = subject(port);
        Impact impact = Impact.newBuilder()
                .setEffect(Impact.Effect.UNKNOWN)
                .addLeaves(inbound.device)
                .addPorts(subject)
                .setPortCount(1)
                .build();
        String summary = subject + " sends next to nothing: its host keeps it paused";
        return new Finding(IncidentKind.SLOW_RECEIVER, subject, "", summary, evidence, impact);
    }

    private Finding creditStall(EgressPort port) {
        List<VoqState> stalled = port.flows.stream().filter(this::isStalled).toList();
        double deletes = stalled.stream()
                .mapToDouble(flow -> flow.voq.watchdogDeletes())
                .filter(n -> n > 0)
                .sum();
        List<String> evidence = new ArrayList<>();
        evidence.add(stalled.size() + " of " + port.flows.size() + " VOQs toward it get no credits");
        if (deletes > 0) {
            evidence.add(String.format(
                    Locale.ROOT,
                    "the credit watchdog counted %.0f deletes, of VOQs or on some boxes of packets",
                    deletes));
        }
        evidence.add(
                Double.isNaN(port.reading.pfcInPerS())
                        ? "the port is not down; it does not count pause frames"
                        : "the port is not down, and its host does not pause it");
        return atPort(
                IncidentKind.CREDIT_STALL, port, stalled, "it grants no credits, though packets wait for it", evidence);
    }

    private Finding incast(EgressPort port) {
        List<String> evidence = new ArrayList<>();
        evidence.add((port.flows.size() == 1 ? "1 VOQ sends" : port.flows.size() + " VOQs send") + " it "
                + gigabits(port.bps) + " on average");
        String summary = String.format(
                Locale.ROOT, "about %.0f ports send to it at once", Math.max(port.flows.size(), fanIn(port)));
        return atPort(IncidentKind.INCAST, port, port.flows, summary, evidence);
    }

    private Finding atPort(
            IncidentKind kind, EgressPort port, List<VoqState> flows, String why, List<String> evidence) {
        String subject = subject(port);
        addDepth(flows, evidence);
        Impact impact = impact(flows)
                .addLeaves(inbound.device)
                .addPorts(subject)
                .setPortCount(1)
                .build();
        String seen = port.evidence == QueueEvidence.QUEUED
                ? "queues toward " + subject + " are deep: "
                : "traffic toward " + subject + " is held back: ";
        return new Finding(kind, subject, "", seen + why, evidence, impact);
    }

    private Finding shortage(List<VoqState> flows) {
        VoqState.Shortage shortage = Objects.requireNonNull(flows.get(0).shortage);
        List<String> evidence = new ArrayList<>();
        evidence.add("bursts ask for " + gigabits(shortage.demandBps()) + " (inferred), and its links carry "
                + gigabits(shortage.capacityBps()));
        if (shortage.linksDown() > 0) {
            evidence.add(shortage.linksDown() + " of its links are down or isolated");
        }
        addDepth(flows, evidence);
        List<String> ports = flows.stream().map(this::egress).distinct().toList();
        Impact impact = impact(flows)
                .addAllLeaves(new TreeSet<>(List.of(shortage.leaf(), inbound.device)))
                .addAllPorts(ports)
                .setPortCount(ports.size())
                .build();
        String summary = String.format(
                Locale.ROOT,
                "the links of %s carry only %.0f%% of its bursts",
                shortage.leaf(),
                100 * shortage.capacityBps() / shortage.demandBps());
        return new Finding(IncidentKind.FABRIC_SHORTAGE, shortage.leaf(), "", summary, evidence, impact);
    }

    private static void addDepth(List<VoqState> flows, List<String> evidence) {
        flows.stream()
                .filter(flow -> flow.voq.peakBytes() > 0)
                .max(Comparator.comparingDouble(flow -> flow.voq.peakBytes()))
                .ifPresent(flow -> evidence.add(
                        "the deepest VOQ, on " + flow.sender.name + ", reached " + megabytes(flow.voq.peakBytes())));
    }

    /** The victims are the ports whose packets wait, then the senders' ports that are paused with all they carry. */
    private Impact.Builder impact(List<VoqState> flows) {
        Map<String, Double> sent = new TreeMap<>();
        Set<String> victims = new LinkedHashSet<>();
        flows.forEach(flow -> victims.add(egress(flow)));
        for (VoqState flow : flows) {
            sent.merge(flow.sender.name, flow.bps + (flow.peakBytes > 0 ? flow.peakBytes : 0), Double::sum);
            flow.sender
                    .load
                    .pausedPorts()
                    .forEach(port -> victims.add(new Endpoint(flow.sender.name, port).toString()));
        }
        return Impact.newBuilder()
                .setEffect(Impact.Effect.SLOWED)
                .addAllTopSenders(sent.entrySet().stream()
                        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                        .limit(TOP_SENDERS)
                        .map(Map.Entry::getKey)
                        .toList())
                .addAllVictims(victims.stream().limit(MOST_VICTIMS).toList());
    }

    private static String gigabits(double bps) {
        return String.format(Locale.ROOT, "%,.1f Gb/s", bps / 1e9);
    }

    private static String megabytes(double bytes) {
        return String.format(Locale.ROOT, "%,.2f MB", bytes / 1e6);
    }

    private String egress(VoqState flow) {
        return new Endpoint(inbound.device, flow.voq.port()).toString();
    }
}
