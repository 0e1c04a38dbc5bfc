package io.fabrictwin.operations.cabling;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.WindowParts;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.OpticWindow;
import io.fabrictwin.twin.cabling.KnownEnds;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The cables that have a risk, an incident or an optic at fault. A large fabric has a hundred thousand others, which the
 * store only counts.
 *
 * @param snapshot has at least the notable ones
 */
record NotableCables(WiringSnapshot snapshot, int seen, int unjudged) {
    /** Names go in a request's URL. With more than this many, every cable is read. */
    private static final int MOST_NAMES = 1000;

    static NotableCables read(StoredRun run, long atNs, Collection<String> subjects, Predicate<OpticWindow> isAtFault) {
        Windowed<FabricWindow> window = run.latestFabric(TimeRange.until(atNs));
        if (window == null) {
            return new NotableCables(WiringSnapshot.orEmpty(run, atNs), 0, 0);
        }
        WindowParts parts = run.at(window);
        List<DeviceWindow> devices = parts.devices();
        List<OpticWindow> optics = run.optics(window);
        Set<String> boxes = optics.stream()
                .filter(isAtFault)
                .map(optic -> KnownEnds.box(optic.getDevice()))
                .collect(Collectors.toSet());
        List<String> chips = devices.stream()
                .map(DeviceWindow::getDevice)
                .filter(device -> boxes.contains(KnownEnds.box(device)))
                .toList();
        boolean few = subjects.size() + chips.size() <= MOST_NAMES;
        WindowParts.Cables cables =
                few ? parts.cables(List.copyOf(subjects), chips) : parts.cables(List.of(), List.of());
        List<Endpoint> ends = Stream.concat(cables.notable().stream(), subjects.stream())
                .distinct()
                .map(Endpoint::parse)
                .filter(Objects::nonNull)
                .toList();
        WiringSnapshot snapshot = few && ends.size() <= MOST_NAMES
                ? new WiringSnapshot(
                        Instant.ofEpochSecond(0, window.endNs()),
                        false,
                        devices,
                        parts.links(ends),
                        run.ends(
                                window,
                                Stream.concat(chips.stream(), ends.stream().map(Endpoint::device))
                                        .distinct()
                                        .toList()),
                        optics)
                : WiringSnapshot.orEmpty(run, atNs);
        return new NotableCables(snapshot, cables.seen(), cables.unjudged());
    }
}
