package io.fabrictwin.app.cabling;

import io.fabrictwin.analytics.store.StoredRun;
import io.fabrictwin.analytics.store.TimeRange;
import io.fabrictwin.analytics.store.Windowed;
import io.fabrictwin.app.output.Format;
import io.fabrictwin.app.status.Freshness;
import io.fabrictwin.schemas.catalogue.NameOrder;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.twin.Twin;
import io.fabrictwin.twin.cabling.CablingCheck;
import io.fabrictwin.twin.cabling.SeenWiring;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A fabric's devices and link ends in one window: the last of a recording, or one of the store's. */
public record WiringSnapshot(Instant time, boolean stale, Collection<DeviceWindow> devices, List<LinkWindow> links) {

    public static WiringSnapshot ofStore(StoredRun run, long atNs, boolean mustBeFresh) {
        Windowed<FabricWindow> window = run.latestFabric(TimeRange.until(atNs));
        if (window == null) {
            throw new BadInputException(
                    "the store holds no results at that time; 'fabric-twin status' shows the data's age");
        }
        return new WiringSnapshot(
                Instant.ofEpochSecond(0, window.endNs()),
                mustBeFresh && Freshness.of(window, atNs).stale(),
                run.devices(window).stream().map(Windowed::value).toList(),
                run.links(window).stream().map(Windowed::value).toList());
    }

    public static WiringSnapshot ofRecording(TelemetrySource source, FabricSettings settings) throws IOException {
        Map<String, DeviceWindow> devices = new HashMap<>();
        Map<String, List<LinkWindow>> links = new HashMap<>();
        long[] endNs = {0};
        Twin twin = new Twin(new Scope(Scope.DEFAULT_FABRIC, "replay"), settings, results -> {
            if (results.getWindowEndNs() > endNs[0]) {
                endNs[0] = results.getWindowEndNs();
                links.clear();
            }
            results.getDevicesList().forEach(device -> devices.put(device.getDevice(), device));
            results.getLinksList()
                    .forEach(link -> links.computeIfAbsent(link.getDevice(), unused -> new ArrayList<>())
                            .add(link));
        });
        for (Telemetry next = source.next(); next != null; next = source.next()) {
            twin.accept(next);
        }
        return new WiringSnapshot(
                Instant.ofEpochSecond(0, endNs[0]),
                false,
                devices.values(),
                links.values().stream().flatMap(List::stream).toList());
    }

    public CablingReport check(List<Cable> plan) {
        return CablingReport.of(new CablingCheck(plan).check(seen()), time, stale);
    }

    /** The live cables, as a plan. */
    public List<Cable> draft() {
        Set<String> leaves = devices.stream()
                .filter(device -> device.getRole().equals(Role.LEAF.label()))
                .map(DeviceWindow::getDevice)
                .collect(Collectors.toSet());
        List<Cable> cables = new ArrayList<>(seen().cables(leaves));
        if (cables.isEmpty()) {
            throw new BadInputException("no live link reports its peer, so there is nothing to draft a plan from");
        }
        cables.sort(
                Comparator.comparing((Cable cable) -> !leaves.contains(cable.a().device()))
                        .thenComparing(cable -> cable.a().toString(), NameOrder::compare));
        return cables;
    }

    /** Why a draft from this window may lack cables that belong in the plan. */
    public List<String> doubts() {
        List<String> doubts = new ArrayList<>();
        List<LinkWindow> down = links.stream()
                .filter(link -> link.getState() == LinkWindow.State.DOWN
                        && !link.getPeerDevice().isEmpty())
                .toList();
        if (!down.isEmpty()) {
            doubts.add("left out " + Format.count(down.size(), "link end") + " that had a peer and went down, such as "
                    + down.get(0).getDevice() + "|" + down.get(0).getLink());
        }
        List<String> absent = devices.stream()
                .filter(device -> device.getState() != DeviceWindow.State.REPORTING)
                .map(DeviceWindow::getDevice)
                .sorted(NameOrder::compare)
                .toList();
        if (!absent.isEmpty()) {
            doubts.add("no data from " + Format.count(absent.size(), "device") + ", such as " + absent.get(0)
                    + "; cables between two of them are left out");
        }
        if (stale) {
            doubts.add("the data ends at " + Format.time(time));
        }
        return doubts;
    }

    private SeenWiring seen() {
        SeenWiring seen = new SeenWiring();
        links.forEach(seen::add);
        return seen;
    }
}
