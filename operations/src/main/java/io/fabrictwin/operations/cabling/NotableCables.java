package io.fabrictwin.operations.cabling;

import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.WindowParts;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.schemas.wire.results.OpticWindow;
import io.fabrictwin.twin.cabling.KnownEnds;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the cables that have a risk, an incident or an optic at fault. A large fabric has a hundred thousand others. */
final class NotableCables {
    /** Names go in a request's URL. */
    private static final int MOST_NAMES = 1000;

    private NotableCables() {}

    /** Returns null where all cables must be read: the notable ones are many, or only its far end can name one. */
    static @Nullable WiringSnapshot read(
            StoredRun run, Windowed<FabricWindow> window, List<Incident> incidents, Predicate<OpticWindow> isAtFault) {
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
        List<LinkWindow> suspects = Stream.concat(parts.linksAtRisk().stream(), parts.linksOf(chips).stream())
                .toList();
        List<Endpoint> ends = Stream.concat(
                        suspects.stream()
                                .flatMap(link -> Stream.of(
                                        new Endpoint(link.getDevice(), link.getLink()),
                                        new Endpoint(link.getPeerDevice(), link.getPeerLink()))),
                        incidents.stream()
                                .flatMap(incident -> Stream.of(incident.getSubject(), incident.getPeer()))
                                .map(Endpoint::parse)
                                .filter(Objects::nonNull))
                .distinct()
                .toList();
        if (ends.size() > MOST_NAMES
                || ends.stream().anyMatch(end -> end.device().isEmpty())) {
            return null;
        }
        return new WiringSnapshot(
                Instant.ofEpochSecond(0, window.endNs()),
                false,
                devices,
                parts.links(ends),
                run.ends(
                        window,
                        Stream.concat(chips.stream(), ends.stream().map(Endpoint::device))
                                .distinct()
                                .toList()),
                optics);
    }
}
