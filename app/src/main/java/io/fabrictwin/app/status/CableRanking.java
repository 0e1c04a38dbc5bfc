package io.fabrictwin.app.status;

import io.fabrictwin.analytics.store.StoredRun;
import io.fabrictwin.analytics.store.TimeRange;
import io.fabrictwin.analytics.store.Windowed;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The cables to replace, worst first.
 *
 * @param cablesSeen all of the last window, whatever their risk
 * @param cablesUnjudged those of which no end has a known state and error counters; they may be bad too
 */
public record CableRanking(
        String fabric, String run, Freshness freshness, int cablesSeen, int cablesUnjudged, List<Ranked> cables) {

    /**
     * A cable, with both its ends.
     *
     * @param suspect the end with the higher risk: errors are counted where they are received
     * @param peer null where the other end has never been reported
     * @param incidents those on this cable in the range asked about
     * @param ends the twin's figures for each end that is monitored, the suspect's first
     */
    public record Ranked(
            Endpoint suspect, @Nullable Endpoint peer, double risk, List<Incident> incidents, List<LinkWindow> ends) {}

    /** Ranks by the twin's risk at the range's end, then by the number of incidents within it. */
    public static CableRanking of(StoredRun run, TimeRange range, long atNs) {
        Windowed<FabricWindow> last = run.latestFabric(TimeRange.until(atNs));
        Map<Endpoint, List<LinkWindow>> cables = new TreeMap<>();
        if (last != null) {
            List<LinkWindow> ends =
                    run.links(last).stream().map(Windowed::value).toList();
            // An end may not know its peer, though the peer knows it.
            Map<Endpoint, Endpoint> peers = new HashMap<>();
            ends.stream().filter(end -> peer(end) != null).forEach(end -> peers.put(peer(end), endpoint(end)));
            for (LinkWindow end : ends) {
                Endpoint own = endpoint(end);
                Endpoint far = Objects.requireNonNullElse(peer(end), peers.getOrDefault(own, own));
                cables.computeIfAbsent(own.compareTo(far) <= 0 ? own : far, unused -> new ArrayList<>())
                        .add(end);
            }
        }
        Map<String, List<Incident>> incidents = run.incidents(range).stream()
                .filter(incident -> incident.getKind().name().startsWith("LINK_"))
                .collect(Collectors.groupingBy(Incident::getSubject));
        List<Ranked> ranked = cables.values().stream()
                .map(ends -> rank(ends, incidents))
                .filter(cable -> cable.risk() > 0 || !cable.incidents().isEmpty())
                .sorted(Comparator.comparingDouble(Ranked::risk)
                        .thenComparingInt(cable -> cable.incidents().size())
                        .reversed())
                .toList();
        int unjudged = (int) cables.values().stream()
                .filter(ends -> ends.stream().noneMatch(CableRanking::isJudged))
                .count();
        return new CableRanking(
                run.scope().fabric(), run.scope().run(), Freshness.of(last, atNs), cables.size(), unjudged, ranked);
    }

    public CableRanking worst(int limit) {
        return new CableRanking(
                fabric,
                run,
                freshness,
                cablesSeen,
                cablesUnjudged,
                cables.stream().limit(limit).toList());
    }

    private static Ranked rank(List<LinkWindow> ends, Map<String, List<Incident>> incidents) {
        List<LinkWindow> worstFirst = ends.stream()
                .sorted(Comparator.comparingDouble(LinkWindow::getRisk).reversed())
                .toList();
        LinkWindow suspect = worstFirst.get(0);
        Endpoint peer = worstFirst.size() > 1 ? endpoint(worstFirst.get(1)) : peer(suspect);
        List<Incident> own = Stream.of(endpoint(suspect), peer)
                .filter(Objects::nonNull)
                .flatMap(end -> incidents.getOrDefault(end.toString(), List.of()).stream())
                .sorted(Comparator.comparingLong(Incident::getStartNs))
                .toList();
        return new Ranked(endpoint(suspect), peer, suspect.getRisk(), own, worstFirst);
    }

    private static boolean isJudged(LinkWindow end) {
        return end.getRisk() > 0
                || (end.getState() == LinkWindow.State.UP
                        && (end.hasCrcErrorsPerS() || end.hasFecCorrectedPerS() || end.hasFecUncorrectedPerS()));
    }

    private static Endpoint endpoint(LinkWindow end) {
        return new Endpoint(end.getDevice(), end.getLink());
    }

    private static @Nullable Endpoint peer(LinkWindow end) {
        return end.getPeerDevice().isEmpty() ? null : new Endpoint(end.getPeerDevice(), end.getPeerLink());
    }
}
