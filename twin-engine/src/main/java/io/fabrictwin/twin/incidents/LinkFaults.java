package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.links.Decay;
import io.fabrictwin.twin.links.EndState;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.topology.End;
import io.fabrictwin.twin.topology.LearnedFabric;
import io.fabrictwin.twin.topology.Link;
import io.fabrictwin.twin.topology.Node;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Raises link_down, link_flap, link_isolated and link_degraded, for fabric links and for ports to hosts. */
final class LinkFaults {
    private static final String FALLS = "falls/";
    private static final String ISOLATED = "isolated/";
    private static final String DEGRADED = "degraded/";
    /** The links of a device that has come back get this many periods to follow it. */
    private static final int RETURN_PERIODS = 3;

    /** The links that have, or may soon have, an incident, by the end that named them first. */
    private final Set<String> watched = new TreeSet<>();

    private final Map<String, Falls> falls = new TreeMap<>();
    private final Set<Node> unsettled = new HashSet<>();

    void report(LearnedFabric fabric, Impacts impacts, Ledger ledger, long nowNs) {
        unsettled.clear();
        Set<Link> seen = new HashSet<>();
        for (String name : List.copyOf(watched)) {
            Link link = fabric.link(Objects.requireNonNull(Endpoint.parse(name)));
            if (link == null || !seen.add(link)) {
                List.of(FALLS, ISOLATED, DEGRADED).forEach(kind -> ledger.end(kind + name, nowNs));
                falls.remove(name);
                watched.remove(name);
            } else {
                follow(name, link, impacts, ledger, nowNs);
            }
        }
        for (Link link : fabric.links()) {
            if (link.isTroubled()
                    && link.hasWorked()
                    && !seen.contains(link)
                    && !link.subject().name().isEmpty()) {
                follow(link.subject().toString(), link, impacts, ledger, nowNs);
            }
        }
    }

    /** Whether a fall of one of this device's links is still being held, or its links are still coming back. */
    boolean isUnsettled(Node node) {
        return unsettled.contains(node);
    }

    private void follow(String name, Link link, Impacts impacts, Ledger ledger, long nowNs) {
        Falls run = falls.get(name);
        boolean returning = link.nodes().stream()
                .anyMatch(node -> nowNs - node.returnedNs() < RETURN_PERIODS * link.periodNs() + link.lagNs());
        if (returning || link.nodes().stream().anyMatch(Node::isDown)) {
            // What happens to the link now is its device's doing. An older incident stays as it is.
            if (run != null && (!run.isRaised() || run.isExplained(link))) {
                ledger.end(FALLS + name, nowNs);
                falls.remove(name);
            }
            if (returning && link.isOut()) {
                unsettled.addAll(link.nodes());
            }
        } else {
            run = run == null && Falls.begins(link) ? Falls.of(link, nowNs) : run;
            if (run != null && run.update(FALLS + name, link, impacts, ledger, nowNs)) {
                falls.put(name, run);
                unsettled.addAll(run.isRaised() ? List.of() : link.nodes());
            } else {
                falls.remove(name);
            }
            isolation(ISOLATED + name, link, impacts, ledger, nowNs);
            decay(DEGRADED + name, link, impacts, ledger, nowNs);
        }
        if (falls.containsKey(name) || ledger.isOpen(ISOLATED + name) || ledger.isOpen(DEGRADED + name)) {
            watched.add(name);
        } else {
            watched.remove(name);
        }
    }

    private static void isolation(String key, Link link, Impacts impacts, Ledger ledger, long nowNs) {
        if (!link.isIsolated()) {
            ledger.end(key, nowNs);
            return;
        }
        Incident.Builder incident = draft(
                        IncidentKind.LINK_ISOLATED, link, " was isolated: it is up, but is given no cells")
                .setStartNs(nowNs)
                .setImpact(impacts.ofLoss(link, 0));
        for (End end : link.ends()) {
            if (end.status().state() == EndState.ISOLATED) {
                incident.setStartNs(Math.min(incident.getStartNs(), end.status().sinceNs()))
                        .addEvidence(end.endpoint() + " has reported isolation since "
                                + Words.time(end.status().sinceNs()));
            }
            Decay decay = end.status().decay();
            if (decay != null) {
                incident.addEvidence(end.endpoint() + " has had rising errors since " + Words.time(decay.sinceNs()));
            }
        }
        ledger.put(key, incident);
    }

    /** The warning ends when its link is taken out, since the failover then has an incident of its own. */
    private static void decay(String key, Link link, Impacts impacts, Ledger ledger, long nowNs) {
        if (link.isDown() || link.isIsolated() || link.ends().stream().allMatch(end -> link.decayAt(end) == null)) {
            ledger.end(key, nowNs);
            return;
        }
        Incident.Builder incident = draft(IncidentKind.LINK_DEGRADED, link, " is degraded")
                .setStartNs(nowNs)
                .setImpact(impacts.ofReach(link));
        double lost = 0;
        for (End end : link.ends()) {
            Decay decay = link.decayAt(end);
            if (decay != null) {
                incident.setStartNs(Math.min(incident.getStartNs(), decay.sinceNs()))
                        .addEvidence(end.endpoint() + " " + decay.evidence());
                lost += decay.cellsLost();
            }
        }
        if (!Double.isNaN(lost) && !link.isPort()) {
            incident.getImpactBuilder()
                    .setCellsLost(Estimates.of(
                            Math.rint(lost), Math.floor(lost / 1.5), Math.ceil(1.5 * lost), Basis.INFERRED));
        }
        ledger.put(key, incident);
    }

    static Incident.Builder draft(IncidentKind kind, Link link, String predicate) {
        Endpoint peer = link.peer();
        String name = (link.isPort() ? "port " : "link ") + link.subject() + (peer == null ? "" : " to " + peer);
        return Incident.newBuilder()
                .setKind(kind)
                .setSubject(link.subject().toString())
                .setPeer(peer == null ? "" : peer.toString())
                .setSummary(name + predicate);
    }

    void save(Encoder out) {
        out.texts(watched).map(falls, Falls::save);
    }

    void restore(Decoder in) {
        watched.addAll(in.texts());
        in.map(falls, (name, from) -> Falls.read(from));
    }
}
