package io.fabrictwin.operations.maintenance;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.actions.MaintainedParts;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.operations.hosts.HostPorts;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Nearest;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.names.NameTable;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds the parts of a fabric that a person names. A name that the fabric does not have is a {@link BadInputException}. */
final class PartNames {
    private static final long RECENT_WINDOWS = 10;

    /** A part in the fabric's own spelling, with all that it stands for. */
    record Part(String name, List<String> covers) {}

    private final MaintainedParts stored;
    private final TimeRange recent;
    private final Map<String, List<String>> coversByName = new TreeMap<>();
    private final NameTable names = NameTable.ofDevices();

    PartNames(Store store, Scope scope) {
        StoredRun run = store.run(scope);
        Windowed<FabricWindow> last = run.latestFabric(TimeRange.ALL);
        if (last == null) {
            throw new BadInputException("the store holds no results of run " + Text.quote(scope.run()) + " of fabric "
                    + Text.quote(scope.fabric()) + ", so no name can be checked");
        }
        stored = store.maintainedParts(scope);
        recent = new TimeRange(last.endNs() - RECENT_WINDOWS * last.windowNs(), last.endNs());
        for (Windowed<DeviceWindow> row : run.devices(last)) {
            String device = row.value().getDevice();
            add(device, device);
            for (int slash = device.indexOf('/'); slash > 0; slash = device.indexOf('/', slash + 1)) {
                add(device.substring(0, slash), device);
            }
        }
        HostPorts.read(store.hosts(scope)).hostByPort().forEach((port, host) -> add(host, port));
    }

    Part find(String typed) {
        Endpoint end = Endpoint.parse(typed.strip());
        if (end == null) {
            String name = find(typed.strip(), names, coversByName.keySet(), "the fabric has no device or host ");
            return new Part(name, List.copyOf(new TreeSet<>(coversByName.getOrDefault(name, List.of()))));
        }
        String device = find(end.device().strip(), names, coversByName.keySet(), "the fabric has no device ");
        List<String> known = stored.namesOn(device);
        NameTable ports = NameTable.ofPorts();
        known.forEach(ports::add);
        Endpoint own = new Endpoint(
                device, find(end.name().strip(), ports, known, Text.quote(device) + " has no link or port "));
        return new Part(
                own.toString(),
                Stream.of(own, stored.peerOf(own, recent))
                        .filter(Objects::nonNull)
                        .map(Endpoint::toString)
                        .toList());
    }

    private void add(String name, String covered) {
        names.add(name);
        coversByName
                .computeIfAbsent(name, unused -> new ArrayList<>(List.of(name)))
                .add(covered);
    }

    private static String find(String typed, NameTable table, Collection<String> known, String refusal) {
        String name = table.find(typed);
        if (name == null) {
            throw new BadInputException(refusal + Text.quote(typed) + Nearest.hint(typed, known, 3));
        }
        return name;
    }
}
