package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.PlannedCable;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.OpticWindow;
import io.fabrictwin.twin.cabling.KnownEnds;
import io.fabrictwin.twin.optics.FabricOptics;
import io.fabrictwin.twin.optics.OpticLevels;
import io.fabrictwin.twin.optics.Repair;
import io.fabrictwin.twin.topology.Link;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Cables whose optics are past a limit, or heading there. A cable is one symptom, whichever of its ends show it. */
final class OpticSymptoms {
    private static final String KEY = "optic/";

    /** What the plan puts behind each faceplate of a box, for boxes that do not say. */
    private final Map<Endpoint, List<Endpoint>> plannedEnds = new HashMap<>();

    private final Map<Endpoint, String> plannedFaceplates = new HashMap<>();

    OpticSymptoms(List<PlannedCable> plan) {
        plan.stream()
                .flatMap(cable -> Stream.of(cable.a(), cable.b()))
                .filter(end -> !end.faceplate().isEmpty())
                .forEach(end -> {
                    plannedFaceplates.put(end.endpoint(), end.faceplate());
                    plannedEnds
                            .computeIfAbsent(
                                    onBox(end.endpoint().device(), end.faceplate()), unused -> new ArrayList<>())
                            .add(end.endpoint());
                });
    }

    void observe(Observation now, FabricOptics optics) {
        Set<String> seen = new HashSet<>();
        for (OpticWindow optic : optics.degraded()) {
            Endpoint own = new Endpoint(optic.getDevice(), optic.getPort());
            List<Endpoint> ends = Stream.of(
                            List.of(own),
                            optics.behind(optic),
                            plannedEnds.getOrDefault(onBox(own.device(), own.name()), List.of()))
                    .map(some -> some.stream()
                            .filter(end -> now.fabric.link(end) != null)
                            .toList())
                    .filter(some -> !some.isEmpty())
                    .findFirst()
                    .orElse(List.of(own));
            List<Link> links =
                    ends.stream().map(now.fabric::link).filter(Objects::nonNull).toList();
            String key = KEY
                    + links.stream()
                            .map(Link::subject)
                            .min(Comparator.naturalOrder())
                            .orElse(own);
            if (seen.add(key)) {
                Incident.Builder incident = describe(new Repair.End(ends.get(0), optic), links, optics, now.nowNs);
                if (ends.size() > 1) {
                    ends.forEach(end -> incident.addChildren(end.toString()));
                }
                now.stated(key, incident, now.periodNs, now.samplesNs(Setting.CLEAR_SAMPLES, now.periodNs));
            }
        }
    }

    private Incident.Builder describe(Repair.End near, List<Link> links, FabricOptics optics, long nowNs) {
        Link link = links.isEmpty() ? null : links.get(0);
        Endpoint peer = link == null ? null : near.end().equals(link.subject()) ? link.peer() : link.subject();
        Repair.End far = peer == null ? null : new Repair.End(peer, opticOf(peer, optics));
        List<String> problems = OpticLevels.problems(Objects.requireNonNull(near.optic()));
        Incident.Builder incident = Observation.draft(
                        IncidentKind.OPTIC_DEGRADED,
                        near.end().toString(),
                        nowNs,
                        "the optic in " + near.end() + " is degraded"
                                + (problems.isEmpty() ? "" : ": " + problems.get(0)))
                .setPeer(peer == null ? "" : peer.toString());
        Stream.of(near, far).filter(Objects::nonNull).forEach(end -> addEvidence(end, incident));
        Repair repair = Repair.of(near, far);
        incident.addEvidence(repair.describe(repair.at().toString()));
        if (link != null && link.isPort()) {
            Harm.touchPorts(incident, links);
        } else {
            Harm.touch(incident, Harm.leavesOf(links));
        }
        // Any errors that follow are an incident of their own, which says what they cost.
        incident.getImpactBuilder().setEffect(Impact.Effect.ABSORBED);
        return incident;
    }

    private static void addEvidence(Repair.End end, Incident.Builder incident) {
        OpticWindow optic = end.optic();
        if (optic != null) {
            OpticLevels.problems(optic).forEach(problem -> incident.addEvidence("at " + end.end() + ", " + problem));
            if (!OpticLevels.light(optic).isEmpty()) {
                incident.addEvidence(OpticLevels.light(optic));
            }
        }
    }

    private @Nullable OpticWindow opticOf(Endpoint end, FabricOptics optics) {
        OpticWindow named = optics.of(end);
        return named != null ? named : optics.of(new Endpoint(end.device(), plannedFaceplates.getOrDefault(end, "")));
    }

    private static Endpoint onBox(String device, String faceplate) {
        return new Endpoint(KnownEnds.box(device), faceplate);
    }
}
