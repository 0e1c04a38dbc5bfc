package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.links.Degradation;
import io.fabrictwin.twin.topology.End;
import io.fabrictwin.twin.topology.Link;
import io.fabrictwin.twin.topology.Node;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Fabric links and ports that are down, flapping, isolated or degraded, and hosts whose ports are all down. */
final class LinkSymptoms {
    private static final String FALLS = "falls/";
    private static final String ISOLATED = "isolated/";
    private static final String DEGRADED = "degraded/";
    private static final String HOST = "host/";
    /** A link that came straight back may be about to flap, so its incident waits this long for the next fall. */
    private static final long NEXT_FALL_NS = 120_000_000_000L;

    private static final double OUT_OF_SERVICE_RISK = 10;

    /** The links that are in trouble or lately were, by the end that named them first. */
    private final Map<Endpoint, LinkFalls> watched = new TreeMap<>();

    private final Map<Endpoint, Double> risks = new HashMap<>();

    Map<Endpoint, Double> risks() {
        return risks;
    }

    void observe(Observation now, Harm harm) {
        risks.clear();
        Set<String> hostsDown = new HashSet<>();
        now.fabric.hosts().forEach((host, ports) -> {
            if (observeHost(host, ports, now, harm) || now.open.get(HOST + host) != null) {
                hostsDown.add(host);
            }
        });
        Set<Link> seen = new HashSet<>();
        watched.entrySet().removeIf(entry -> {
            Link link = now.fabric.link(entry.getKey());
            return link == null
                    || !seen.add(link)
                    || !follow(entry.getKey(), link, entry.getValue(), hostsDown, now, harm);
        });
        for (Link link : now.fabric.links()) {
            if (link.isTroubled()
                    && isExpected(link, now)
                    && !seen.contains(link)
                    && !link.subject().name().isEmpty()) {
                follow(
                        link.subject(),
                        link,
                        watched.computeIfAbsent(link.subject(), name -> new LinkFalls()),
                        hostsDown,
                        now,
                        harm);
            }
        }
    }

    /** A host's rail should be up if its other rails are. */
    private static boolean isExpected(Link link, Observation now) {
        return link.isExpected()
                || now.fabric.hosts().getOrDefault(link.host(), List.of()).stream()
                        .anyMatch(rail -> !rail.isOut());
    }

    /** Cables to different leaves do not fail at once. What a silent leaf last said of its port counts no longer. */
    private static boolean observeHost(String host, List<Link> ports, Observation now, Harm harm) {
        int fell = 0;
        boolean anyUp = false;
        for (Link port : ports) {
            boolean up = !port.isOut() && port.nodes().get(0).isReporting();
            anyUp |= up;
            boolean lately = port.isExpected() && !port.isShut() && now.nowNs - port.lostNs() <= now.togetherNs;
            fell += lately ? 1 : 0;
            if (!lately && up) {
                return false;
            }
        }
        if (now.open.get(HOST + host) == null ? fell < 2 : anyUp) {
            return false;
        }
        long lostNs = ports.stream().mapToLong(Link::lostNs).max().orElseThrow();
        Incident.Builder incident = Observation.draft(
                        IncidentKind.HOST_DOWN,
                        host,
                        lostNs,
                        "host " + host + " is down, with its " + Words.count(ports.size(), "port"))
                .addEvidence("its ports went down together at " + Words.time(lostNs));
        ports.forEach(port -> incident.addChildren(port.subject().toString()));
        now.stated(
                HOST + host,
                harm.ofPorts(Harm.touchPorts(incident, ports), ports, lostNs),
                now.periodNs,
                now.samplesNs(Setting.CLEAR_SAMPLES, now.periodNs));
        return true;
    }

    /** Returns whether there is still anything to remember of it. */
    private boolean follow(
            Endpoint name, Link link, LinkFalls falls, Set<String> hostsDown, Observation now, Harm harm) {
        long settleNs = now.samplesNs(Setting.SETTLE_SAMPLES, link.periodNs()) + link.lagNs();
        if (link.isShut()) {
            falls.shutNs = now.nowNs;
            List.of(FALLS, ISOLATED, DEGRADED)
                    .forEach(kind -> now.open.withdraw(kind + name, "it was shut on purpose"));
        }
        boolean explained = link.isShut()
                || hostsDown.contains(link.host())
                || link.nodes().stream().anyMatch(Node::isDown)
                || link.ends().stream().allMatch(end -> end.node().isSilent());
        // One end of a link that was never up tells of its repair before the other.
        boolean returning = now.nowNs - falls.shutNs < settleNs
                || link.nodes().stream().anyMatch(node -> now.nowNs - node.returnedNs() < settleNs)
                || (falls.fellNs == 0
                        && link.isDown()
                        && link.ends().stream()
                                .anyMatch(end -> end.isWorking()
                                        && end.status().sinceNs() > link.lostNs() + settleNs
                                        && now.nowNs - end.status().sinceNs() < settleNs));
        if (explained || returning) {
            if (!explained && link.isOut() && now.open.get(FALLS + name) == null) {
                now.awaited(draft(IncidentKind.LINK_DOWN, link, now.nowNs, " has yet to come back"));
            }
            falls.excuse(now.nowNs);
            boolean older = link.isOut() && link.lostNs() <= falls.fellNs + settleNs;
            Stream.of(older || falls.proven > 1 ? FALLS : "", ISOLATED, DEGRADED)
                    .forEach(kind -> now.unchanged(kind + name));
            return true;
        }
        boolean down = falls.update(link, now);
        long clearNs = now.samplesNs(Setting.CLEAR_SAMPLES, link.periodNs());
        if (falls.proven > 1 || down) {
            long lingerNs = Math.max(
                    !link.isDown() || now.nowNs - falls.fellNs < 2 * link.periodNs() ? NEXT_FALL_NS : 0,
                    settleNs - link.lagNs());
            now.stated(
                    FALLS + name,
                    fallen(link, falls.proven, falls, harm),
                    link.periodNs(),
                    falls.proven > 1 ? 0 : lingerNs);
        } else if (falls.heldSinceNs != 0) {
            Incident.Builder held = fallen(link, 1, falls, harm);
            now.awaited(held.setSummary(held.getSummary() + ", and the cause is not yet known"));
            List.of(FALLS, DEGRADED).forEach(kind -> now.unchanged(kind + name));
        }
        if (link.isIsolated()) {
            Incident.Builder incident = draft(
                    IncidentKind.LINK_ISOLATED, link, link.lostNs(), " is isolated: it is up, but is given no cells");
            now.stated(
                    ISOLATED + name,
                    harm.ofLinks(addStates(incident, link), List.of(link), 0, link.lostNs()),
                    link.periodNs(),
                    0);
        }
        // An end that was idle or noisy while the link was out of service is no fault of its own.
        boolean resuming = now.nowNs - falls.outNs < clearNs + link.lagNs();
        if (down || link.isIsolated()) {
            now.replaced.add(DEGRADED + name);
        } else if (!resuming) {
            observeDecay(DEGRADED + name, link, falls.outNs, now);
        }
        double risk = (link.isOut() && falls.heldSinceNs == 0 ? OUT_OF_SERVICE_RISK : 0)
                + Math.min(falls.proven, OUT_OF_SERVICE_RISK);
        link.ends().stream().filter(end -> risk > 0).forEach(end -> risks.put(end.endpoint(), risk));
        return resuming || falls.proven > 0 || link.isTroubled() || now.open.get(DEGRADED + name) != null;
    }

    private static Incident.Builder fallen(Link link, int times, LinkFalls falls, Harm harm) {
        long fellNs = falls.fellNs;
        String state = times > 1
                ? " has gone down " + times + " times"
                : link.isDown() ? " is down" : " went down, and came back within a sample";
        Incident.Builder incident = addStates(
                draft(times > 1 ? IncidentKind.LINK_FLAP : IncidentKind.LINK_DOWN, link, fellNs, state), link);
        if (times > 1 || incident.getEvidenceCount() == 0) {
            incident.addEvidence(
                    Words.count(Math.max(1, times), "fall") + " counted, the last at " + Words.time(fellNs));
        }
        return link.isPort()
                ? harm.ofPorts(Harm.touchPorts(incident, List.of(link)), List.of(link), fellNs)
                : harm.ofLinks(incident, List.of(link), Math.max(1, times), times > 1 ? falls.firstNs : fellNs);
    }

    private static Incident.Builder addStates(Incident.Builder incident, Link link) {
        for (End end : link.ends()) {
            String since = Words.time(end.status().sinceNs());
            switch (end.status().state()) {
                case DOWN ->
                    incident.addEvidence(end.endpoint() + " has reported down since " + since
                            + (end.hasWorked() ? "" : ", and was never seen up"));
                case STALLED ->
                    incident.addEvidence(
                            end.endpoint() + " has counted nothing since " + since + ", while its siblings have");
                case ISOLATED -> incident.addEvidence(end.endpoint() + " has reported isolation since " + since);
                default -> {}
            }
        }
        return incident;
    }

    private static void observeDecay(String key, Link link, long outNs, Observation now) {
        Incident.Builder incident = draft(IncidentKind.LINK_DEGRADED, link, now.nowNs, " is degraded");
        double lost = 0;
        long spanNs = link.periodNs();
        for (End end : link.ends()) {
            Degradation decay = end.decay();
            if (decay != null) {
                incident.setStartNs(Math.max(outNs, Math.min(incident.getStartNs(), decay.sinceNs())))
                        .addEvidence(end.endpoint() + " " + decay.evidence());
                lost += decay.cellsLost();
                spanNs = Math.max(spanNs, decay.spanNs());
            }
        }
        if (incident.getEvidenceCount() == 0) {
            return;
        }
        if (link.isPort()) {
            Harm.touchPorts(incident, List.of(link));
        } else {
            Impact.Builder impact = Harm.touch(incident, Harm.leavesOf(List.of(link)));
            if (!Double.isNaN(lost)) {
                impact.setCellsLost(
                        Estimates.of(Math.rint(lost), Math.floor(lost / 1.5), Math.ceil(1.5 * lost), Basis.INFERRED));
            }
        }
        // What a job pays for the packets that it must send again, the fabric's counters cannot tell.
        incident.getImpactBuilder().setEffect(lost > 0 ? Impact.Effect.UNKNOWN : Impact.Effect.ABSORBED);
        now.sampled(key, incident, spanNs);
    }

    private static Incident.Builder draft(IncidentKind kind, Link link, long startNs, String predicate) {
        Endpoint peer = link.peer();
        String far = peer != null ? peer.toString() : link.host();
        return Observation.draft(
                        kind,
                        link.subject().toString(),
                        startNs,
                        (link.isPort() ? "port " : "link ")
                                + link.subject()
                                + (far.isEmpty() ? "" : " to " + far)
                                + predicate)
                .setPeer(peer == null ? "" : far);
    }
}
