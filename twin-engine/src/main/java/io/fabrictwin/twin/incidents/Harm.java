package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.links.TrafficHistory;
import io.fabrictwin.twin.topology.Headroom;
import io.fabrictwin.twin.topology.Link;
import io.fabrictwin.twin.topology.Node;
import io.fabrictwin.twin.topology.Uplinks;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** What a fault costs in one window. Traffic is slowed only where its counters show that, and the fault can be why. */
final class Harm {
    /** A job that has lost a port for this long has died or moved. */
    private static final long CUT_OFF_NS = 300_000_000_000L;

    /** A fall in a rate, or a lack of links, must be this large to count where pauses do not bear it out or have another cause. */
    private static final double SURE_SHORTFALL = 0.15;

    private final Observation now;
    private final Map<String, Headroom> headroom;
    /** The leaves whose queues show that their links are short. */
    private final Set<String> starved = new HashSet<>();
    /** Whether a host or a job holds traffic back, so that pauses prove nothing against the fabric. */
    private boolean congested;
    /** The start of the oldest incident that answers for pauses already. */
    private long blamedSinceNs = Long.MAX_VALUE;
    /** The ports that pause their hosts, by when they began to. */
    private final TreeMap<Long, Link> pausing = new TreeMap<>();

    /** When each link or port that is out of service was lost. */
    private final TreeSet<Long> lossesNs = new TreeSet<>();

    Harm(Observation now, Map<String, Headroom> headroom, List<Finding> findings) {
        this.now = now;
        this.headroom = headroom;
        now.fabric.links().stream()
                .filter(port -> port.isPort()
                        && pausingSinceNs(port) != 0
                        && port.nodes().get(0).isReporting())
                .forEach(port -> pausing.put(pausingSinceNs(port), port));
        now.fabric.links().stream()
                .filter(link -> link.isOut() && link.isExpected())
                .forEach(link -> lossesNs.add(link.lostNs()));
        for (Incident incident : now.open.all().values()) {
            boolean slows = incident.getImpact().getSlowedUntilNs() > now.nowNs - now.togetherNs
                    || OpenIncidents.isSlowed(incident);
            congested |= slows
                    && incident.getImpact().getPortsCount() > 0
                    && incident.getKind() != IncidentKind.BACKPRESSURE
                    && incident.getKind() != IncidentKind.FABRIC_SHORTAGE;
            if (incident.getKind() == IncidentKind.BACKPRESSURE
                    || (OpenIncidents.isSlowed(incident) && incident.getCause().isEmpty())) {
                blamedSinceNs = Math.min(blamedSinceNs, incident.getStartNs());
            }
        }
        for (Finding finding : findings) {
            congested |= finding.kind() != IncidentKind.FABRIC_SHORTAGE && finding.kind() != IncidentKind.MISCABLED;
            if (finding.kind() == IncidentKind.FABRIC_SHORTAGE) {
                starved.add(finding.subject());
            }
        }
    }

    /** Leaves out the pauses that its own receivers cause. */
    private long pausingSinceNs(Link port) {
        return now.manyToOne.holdsBack(port) ? 0 : port.traffic().pausingSinceNs();
    }

    /** Ports that have been cut off. Their jobs are slowed if they were busy then. */
    Incident.Builder ofPorts(Incident.Builder incident, Collection<Link> ports, long lostNs) {
        long busy = ports.stream().filter(port -> wasBusy(port, lostNs)).count();
        boolean counted = ports.stream().anyMatch(port -> port.traffic().isCounted());
        boolean out = ports.stream().anyMatch(Link::isOut);
        boolean slowed = busy > 0 && now.nowNs - lostNs < (out ? CUT_OFF_NS : now.togetherNs);
        incident.getImpactBuilder()
                .setEffect(slowed ? Impact.Effect.SLOWED : counted ? Impact.Effect.ABSORBED : Impact.Effect.UNKNOWN);
        return busy == 0 ? incident : incident.addEvidence(Words.count(busy, "port") + " carried traffic until then");
    }

    /** As of its last sample before then. */
    private static boolean wasBusy(Link port, long lostNs) {
        return port.traffic().wasBusy(Math.min(lostNs, port.nodes().get(0).arrivalNs()) - port.periodNs() * 5 / 4);
    }

    /** Fabric links that were lost a number of times, from an instant on. */
    Incident.Builder ofLinks(Incident.Builder incident, Collection<Link> links, int times, long lostNs) {
        Collection<Node> leaves = leavesOf(links);
        Impact.Builder impact = touch(incident, leaves).setEffect(Impact.Effect.ABSORBED);
        double capacityBps = links.stream().mapToDouble(Link::speedBps).sum();
        if (capacityBps > 0) {
            impact.setCapacityLostBps(capacityBps);
        }
        double failoverS = times * now.settings.of(Setting.FAILOVER_NS) / 1e9;
        if (capacityBps > 0 && failoverS > 0) {
            double cellsPerS = links.stream()
                    .mapToDouble(link -> (double) link.ends().get(0).status().cellsPerS())
                    .sum();
            double most = Math.ceil(failoverS * 2 * capacityBps / 8 / now.settings.of(Setting.CELL_BYTES));
            impact.setCellsLost(Estimates.of(
                    cellsPerS > 0 ? Math.rint(failoverS * cellsPerS) : Double.NaN, 0, most, Basis.INFERRED));
        }
        boolean out = links.stream().anyMatch(Link::isOut);
        long lastNs =
                Math.max(lostNs, links.stream().mapToLong(Link::lostNs).max().orElse(0));
        if (!out && now.nowNs - lastNs > now.togetherNs) {
            return incident;
        }
        for (Node leaf : leaves) {
            Headroom room = headroom.get(leaf.name());
            String evidence = leaf.isDown() || (room != null && !room.mayBeShort(out ? 0 : capacityBps))
                    ? ""
                    : evidence(leaf, room, lostNs, lastNs);
            if (evidence == null) {
                impact.setEffect(Impact.Effect.UNKNOWN);
            } else if (!evidence.isEmpty()) {
                impact.setEffect(Impact.Effect.SLOWED);
                return incident.addEvidence(evidence);
            }
        }
        leaves.stream()
                .filter(leaf -> !leaf.isDown())
                .map(leaf -> headroom.get(leaf.name()))
                .filter(room -> room != null && room.plannedBps() > 0 && Double.isFinite(room.plannedBps()))
                .min(Comparator.comparingDouble(room -> room.capacity().live().totalBps() / room.plannedBps()))
                .ifPresent(room -> incident.addEvidence(risk(room)));
        return incident;
    }

    /** Empty where the leaf's traffic shows no harm, and null where it cannot be seen. */
    private @Nullable String evidence(Node leaf, @Nullable Headroom room, long firstNs, long lastNs) {
        if (!leaf.isReporting()
                || leaf.ports().stream().noneMatch(port -> port.traffic().isCounted())) {
            return null;
        }
        boolean isShort = (room != null && room.isShort()) || starved.contains(leaf.name());
        boolean farShort = isShort
                && (room == null
                        || !(Headroom.share(room.capacity().live().totalBps(), room.demandBps()) > -SURE_SHORTFALL));
        boolean latest = leaf.links().stream()
                .noneMatch(link -> link.isOut() && link.isExpected() && link.lostNs() > lastNs + now.togetherNs);
        boolean cutOff = leaf.links().stream().allMatch(Link::isOut);
        // What a port shows must have begun with the loss, unless this is the last loss of a leaf that is surely short,
        // and nothing else is to blame.
        LongPredicate blames = sinceNs -> sinceNs != 0
                && ((sinceNs >= firstNs - now.togetherNs && sinceNs <= lastNs + now.togetherNs)
                        ? farShort || !congested
                        : isShort
                                && latest
                                && !congested
                                && !beganWithLaterLoss(sinceNs, lastNs)
                                && (sinceNs > lastNs || blamedSinceNs >= firstNs - now.togetherNs));
        // Where its links are short of what it receives, the senders that are paused are on other leaves.
        Link sender = pausing.entrySet().stream()
                .filter(onset -> blames.test(onset.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
        for (Link port : leaf.ports()) {
            TrafficHistory traffic = port.traffic();
            if (blames.test(traffic.slowerSinceNs())
                    && (traffic.pausingSinceNs() != 0
                            || (!congested
                                    && (sender != null
                                            || !traffic.countsPauses()
                                            || (isShort && traffic.shortfall() > SURE_SHORTFALL))))) {
                traffic.cite(now.nowNs);
                return port.subject() + " carries " + Words.percent(traffic.shortfall()) + " less than it did before";
            }
            if (blames.test(pausingSinceNs(port))) {
                return port.subject() + " has had to pause its host since " + Words.time(traffic.pausingSinceNs());
            }
            if (cutOff && (traffic.stoppedSinceNs() > firstNs - now.togetherNs || traffic.blockedSinceNs() != 0)) {
                return port.subject() + " has stopped";
            }
        }
        boolean alone = isShort
                && !congested
                && headroom.values().stream()
                        .allMatch(other ->
                                !other.isShort() || other.capacity().leaf().equals(leaf));
        return sender != null && alone
                ? sender.subject() + " has had to pause its host since "
                        + Words.time(sender.traffic().pausingSinceNs())
                : latest && starved.contains(leaf.name()) && mayBeFelt(leaf) && !congested
                        ? "queues wait for the links of " + leaf.name()
                        : "";
    }

    private boolean beganWithLaterLoss(long sinceNs, long lastNs) {
        Long lossNs = lossesNs.floor(sinceNs + now.togetherNs);
        return lossNs != null && lossNs > lastNs + now.togetherNs && lossNs >= sinceNs - now.togetherNs;
    }

    /** Queues that are too brief to pause a host for long cost its job nothing. */
    static boolean mayBeFelt(Node leaf) {
        return leaf.ports().isEmpty()
                || leaf.ports().stream()
                        .anyMatch(port -> port.traffic().pausingSinceNs() != 0
                                || !port.traffic().countsPauses());
    }

    /** A silent device that no neighbour vouches for has taken traffic with it if that stopped as it fell silent, or has been paused since. */
    void ofSilence(Incident.Builder incident, Node device) {
        long silentNs = incident.getStartNs();
        boolean wasBusy = device.ports().stream().anyMatch(port -> wasBusy(port, silentNs));
        now.fabric.links().stream()
                .filter(port -> device.isLeaf()
                        ? wasBusy
                                && now.nowNs - silentNs < CUT_OFF_NS
                                && port.isPort()
                                && Math.abs(port.traffic().stoppedSinceNs() - silentNs) <= 2 * now.periodNs
                        : !congested
                                && device.links().isEmpty()
                                && pausingSinceNs(port)
                                        > (blamedSinceNs >= silentNs - now.togetherNs ? 0 : silentNs - now.togetherNs))
                .findFirst()
                .ifPresent(port -> incident.addEvidence("it may be down: " + port.subject()
                                + (device.isLeaf() ? " stopped as it fell silent" : " has had to pause its host since"))
                        .getImpactBuilder()
                        .setEffect(Impact.Effect.SLOWED));
    }

    static String risk(Headroom room) {
        Uplinks live = room.capacity().live();
        return room.capacity().leaf().name() + " has " + Words.count(live.links(), "link") + " left, "
                + Words.gigabits(live.totalBps()) + " for bursts of " + Words.gigabits(room.plannedBps())
                + ": a headroom of " + Words.percent(Headroom.share(live.totalBps(), room.plannedBps())) + ", and "
                + Words.count(live.spareLinks(room.plannedBps()), "link") + " to spare";
    }

    /** Says whose traffic it may touch: all of these leaves' ports. */
    static Impact.Builder touch(Incident.Builder incident, Collection<Node> devices) {
        List<Node> leaves = devices.stream().filter(Node::isLeaf).toList();
        return incident.getImpactBuilder()
                .clearLeaves()
                .addAllLeaves(leaves.stream().map(Node::name).toList())
                .setPortCount(
                        leaves.stream().mapToInt(leaf -> leaf.ports().size()).sum());
    }

    /** Or only these ports. */
    static Incident.Builder touchPorts(Incident.Builder incident, Collection<Link> ports) {
        incident.getImpactBuilder()
                .addAllLeaves(ports.stream()
                        .map(port -> port.subject().device())
                        .distinct()
                        .toList())
                .addAllPorts(
                        ports.stream().map(port -> port.subject().toString()).toList())
                .setPortCount(ports.size());
        return incident;
    }

    /** The leaves that the links lead to, or for a link between elements, the leaves of those. */
    static Collection<Node> leavesOf(Collection<Link> links) {
        Map<String, Node> leaves = new TreeMap<>();
        Set<Node> elements = new HashSet<>();
        for (Link link : links) {
            link.nodes().stream().filter(Node::isLeaf).forEach(leaf -> leaves.put(leaf.name(), leaf));
            elements.addAll(link.nodes().stream().anyMatch(Node::isLeaf) ? List.of() : link.nodes());
        }
        elements.stream()
                .flatMap(element -> element.links().stream())
                .flatMap(link -> link.nodes().stream())
                .filter(Node::isLeaf)
                .forEach(leaf -> leaves.put(leaf.name(), leaf));
        return leaves.values();
    }
}
