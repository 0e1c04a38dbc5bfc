package io.fabrictwin.operations.cabling;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.operations.status.Freshness;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.PlannedCable;
import io.fabrictwin.schemas.incidents.IncidentType;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.schemas.wire.results.OpticWindow;
import io.fabrictwin.twin.optics.OpticLevels;
import io.fabrictwin.twin.optics.Repair;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cables to attend to, worst first: fabric links, and ports whose optics are at fault.
 *
 * @param cablesSeen all fabric links of the last window, whatever their risk
 * @param cablesUnjudged those of which no end has a known state and error counters; they may be bad too
 * @param opticsSeen those that report their light
 * @param opticsWithoutLimits those of which only a change can be judged
 */
public record CableRanking(
        String fabric,
        String run,
        Freshness freshness,
        int cablesSeen,
        int cablesUnjudged,
        int opticsSeen,
        int opticsWithoutLimits,
        List<Ranked> cables) {

    /**
     * A cable, with both its ends.
     *
     * @param suspect the end with the higher risk, since errors are counted where they are received; or else the one whose optic is at fault
     * @param peer null where the other end has never been reported
     * @param risk by its errors and its state; 0 where only its optics show a fault
     * @param incidents those on this cable in the range asked about
     * @param ends the twin's figures for each link end that is monitored, the suspect's first
     * @param optics at either end
     * @param evidence what is wrong with those
     * @param repair null where nothing is wrong with it now
     * @param advice the repair in words
     */
    public record Ranked(
            Endpoint suspect,
            @Nullable Endpoint peer,
            double risk,
            List<Incident> incidents,
            List<LinkWindow> ends,
            CableLocation location,
            List<OpticWindow> optics,
            List<String> evidence,
            @Nullable Repair repair,
            String advice) {}

    private static final Comparator<Ranked> WORST_FIRST = Comparator.comparingDouble(Ranked::risk)
            .thenComparing(cable ->
                    cable.optics().stream().anyMatch(optic -> optic.getDegraded() && OpticLevels.isPastLimit(optic)))
            .thenComparing(cable -> cable.repair() != null)
            .thenComparingInt(cable -> cable.incidents().size())
            .reversed();

    /** Ranks by the twin's risk at the range's end, then by the optics, then by the number of incidents within it. */
    public static CableRanking of(StoredRun run, TimeRange range, long atNs, List<PlannedCable> plan) {
        Map<String, List<Incident>> incidents = run.incidents(range).stream()
                .filter(incident -> IncidentType.of(incident.getKind()).isOfLink())
                .collect(Collectors.groupingBy(Incident::getSubject));
        Windowed<FabricWindow> window = run.latestFabric(TimeRange.until(atNs));
        // The windows of 0.1.0 have no count of the unjudged.
        FabricWindow counts = window != null && window.value().hasLinksUnjudged() ? window.value() : null;
        WiringSnapshot notable = window == null || counts == null
                ? null
                : NotableCables.read(
                        run,
                        window,
                        incidents.values().stream().flatMap(List::stream).toList(),
                        CableRanking::isAtFault);
        WiringSnapshot snapshot = notable != null ? notable : WiringSnapshot.orEmpty(run, atNs);
        CableLocations locations = new CableLocations(snapshot, plan);
        Collection<List<LinkWindow>> cables = byCable(snapshot.links());
        List<Ranked> ranked = new ArrayList<>();
        cables.forEach(ends -> ranked.add(rank(ends, locations, incidents)));
        Set<OpticWindow> ofLinks =
                ranked.stream().flatMap(cable -> cable.optics().stream()).collect(Collectors.toSet());
        for (OpticWindow optic : snapshot.optics()) {
            if (!ofLinks.contains(optic)) {
                ranked.add(rank(new Endpoint(optic.getDevice(), optic.getPort()), List.of(), locations, incidents));
            }
        }
        // The lanes of one faceplate are one cable, and its worst lane stands for it.
        Set<Object> listed = new HashSet<>();
        List<OpticWindow> lit = snapshot.optics().stream()
                .filter(optic -> optic.hasRxDbm() || optic.hasTxDbm())
                .toList();
        return new CableRanking(
                run.scope().fabric(),
                run.scope().run(),
                Freshness.of(window, atNs),
                counts != null ? counts.getLinksTotal() : cables.size(),
                counts != null
                        ? counts.getLinksUnjudged()
                        : (int) cables.stream()
                                .filter(ends -> ends.stream().noneMatch(CableRanking::isJudged))
                                .count(),
                lit.size(),
                (int) lit.stream()
                        .filter(optic -> !optic.getRxDbm().hasLimit()
                                && !optic.getTxDbm().hasLimit())
                        .count(),
                ranked.stream()
                        .filter(cable ->
                                cable.repair() != null || !cable.incidents().isEmpty())
                        .sorted(WORST_FIRST)
                        .filter(cable -> listed.add(cable.location().near().describe()))
                        .toList());
    }

    public CableRanking worst(int limit) {
        return new CableRanking(
                fabric,
                run,
                freshness,
                cablesSeen,
                cablesUnjudged,
                opticsSeen,
                opticsWithoutLimits,
                cables.stream().limit(limit).toList());
    }

    /** An end may not know its peer, though the peer knows it. */
    private static Collection<List<LinkWindow>> byCable(List<LinkWindow> ends) {
        Map<Endpoint, List<LinkWindow>> cables = new TreeMap<>();
        Map<Endpoint, Endpoint> peers = new HashMap<>();
        ends.stream().filter(end -> peer(end) != null).forEach(end -> peers.put(peer(end), endpoint(end)));
        for (LinkWindow end : ends) {
            Endpoint own = endpoint(end);
            Endpoint far = Objects.requireNonNullElse(peer(end), peers.getOrDefault(own, own));
            cables.computeIfAbsent(own.compareTo(far) <= 0 ? own : far, unused -> new ArrayList<>())
                    .add(end);
        }
        return cables.values();
    }

    private static Ranked rank(List<LinkWindow> ends, CableLocations locations, Map<String, List<Incident>> incidents) {
        List<LinkWindow> worstFirst = ends.stream()
                .sorted(Comparator.comparingDouble(LinkWindow::getRisk)
                        .thenComparing(end -> isAtFault(locations.optic(endpoint(end))))
                        .reversed())
                .toList();
        return rank(endpoint(worstFirst.get(0)), worstFirst, locations, incidents);
    }

    private static Ranked rank(
            Endpoint suspect, List<LinkWindow> ends, CableLocations locations, Map<String, List<Incident>> incidents) {
        CableLocation location = locations.locate(suspect);
        List<Incident> own = new ArrayList<>();
        List<OpticWindow> optics = new ArrayList<>();
        List<String> evidence = new ArrayList<>();
        for (CableLocation.End end : Stream.of(location.near(), location.far())
                .filter(Objects::nonNull)
                .toList()) {
            own.addAll(incidents.getOrDefault(end.end().toString(), List.of()));
            OpticWindow optic = locations.optic(end.end());
            if (optic != null) {
                optics.add(optic);
                OpticLevels.problems(optic).forEach(problem -> evidence.add("at " + end.describe() + ", " + problem));
            }
        }
        own.sort(Comparator.comparingLong(Incident::getStartNs));
        double risk = ends.isEmpty() ? 0 : ends.get(0).getRisk();
        Repair repair =
                risk > 0 || optics.stream().anyMatch(CableRanking::isAtFault) ? locations.repair(suspect) : null;
        return new Ranked(
                suspect,
                location.far() == null ? null : location.far().end(),
                risk,
                own,
                ends,
                location,
                optics,
                evidence,
                repair,
                repair == null ? "" : repair.describe(location.end(repair.at()).describe()));
    }

    private static boolean isJudged(LinkWindow end) {
        boolean countsErrors = end.hasCrcErrorsPerS() || end.hasFecCorrectedPerS() || end.hasFecUncorrectedPerS();
        return end.getRisk() > 0 || (end.getState() == LinkWindow.State.UP && countsErrors);
    }

    private static boolean isAtFault(@Nullable OpticWindow optic) {
        return optic != null
                && (optic.getDegraded() || OpticLevels.isHot(optic) || OpticLevels.isShortOfFecMargin(optic));
    }

    private static Endpoint endpoint(LinkWindow end) {
        return new Endpoint(end.getDevice(), end.getLink());
    }

    private static @Nullable Endpoint peer(LinkWindow end) {
        return end.getPeerDevice().isEmpty() ? null : new Endpoint(end.getPeerDevice(), end.getPeerLink());
    }
}
