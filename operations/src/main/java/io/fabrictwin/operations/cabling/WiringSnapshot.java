package io.fabrictwin.operations.cabling;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.EndFacts;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.status.Freshness;
import io.fabrictwin.schemas.catalogue.Aliases;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.NameOrder;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.PlannedCable;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.schemas.wire.results.OpticWindow;
import io.fabrictwin.twin.Twin;
import io.fabrictwin.twin.cabling.CablingCheck;
import io.fabrictwin.twin.cabling.SeenWiring;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A fabric's devices, link ends, ports and optics in one window: the last of a recording, or one of the store's. */
public record WiringSnapshot(
        Instant time,
        boolean stale,
        Collection<DeviceWindow> devices,
        List<LinkWindow> links,
        List<EndFacts> ends,
        Collection<OpticWindow> optics) {

    public static WiringSnapshot ofStore(StoredRun run, long atNs, boolean mustBeFresh) {
        Windowed<FabricWindow> window = run.latestFabric(TimeRange.until(atNs));
        if (window == null) {
            throw new BadInputException(
                    "the store holds no results at that time; 'fabric-twin status' shows the data's age");
        }
        return of(run, window, mustBeFresh && Freshness.of(window, atNs).stale());
    }

    static WiringSnapshot orEmpty(StoredRun run, long atNs) {
        Windowed<FabricWindow> window = run.latestFabric(TimeRange.until(atNs));
        return window == null
                ? new WiringSnapshot(Instant.EPOCH, true, List.of(), List.of(), List.of(), List.of())
                : of(run, window, false);
    }

    private static WiringSnapshot of(StoredRun run, Windowed<FabricWindow> window, boolean stale) {
        return new WiringSnapshot(
                Instant.ofEpochSecond(0, window.endNs()),
                stale,
                run.devices(window).stream().map(Windowed::value).toList(),
                run.links(window).stream().map(Windowed::value).toList(),
                run.ends(window, null),
                run.optics(window));
    }

    /** Each device's last word counts while it is not silent, since boxes that were probed in turn end at different times. */
    public static WiringSnapshot ofRecording(TelemetrySource source, FabricSettings settings) throws IOException {
        Map<String, DeviceWindow> devices = new HashMap<>();
        Map<String, List<LinkWindow>> links = new HashMap<>();
        Map<Endpoint, OpticWindow> optics = new HashMap<>();
        RecordedEnds facts = new RecordedEnds();
        long[] endNs = {0};
        Twin twin = new Twin(new Scope(Scope.DEFAULT_FABRIC, "replay"), settings, results -> {
            endNs[0] = results.getWindowEndNs();
            results.getOpticsList()
                    .forEach(optic -> optics.put(new Endpoint(optic.getDevice(), optic.getPort()), optic));
            links.putAll(results.getLinksList().stream().collect(Collectors.groupingBy(LinkWindow::getDevice)));
            for (DeviceWindow device : results.getDevicesList()) {
                if (device.getState() != DeviceWindow.State.REPORTING) {
                    links.remove(device.getDevice());
                }
            }
            if (results.getDevicesCount() > 0) {
                devices.clear();
                results.getDevicesList().forEach(device -> devices.put(device.getDevice(), device));
            }
        });
        for (Telemetry next = source.next(); next != null; next = source.next()) {
            twin.accept(next);
            if (next instanceof Frame frame) {
                facts.add(frame);
            }
        }
        List<LinkWindow> ends = links.values().stream()
                .flatMap(List::stream)
                .map(link -> withLatestPeer(link, twin))
                .toList();
        // A peer that was first named in another spelling is no device of its own.
        Set<String> named = ends.stream().map(LinkWindow::getPeerDevice).collect(Collectors.toSet());
        devices.values()
                .removeIf(device ->
                        device.getState() == DeviceWindow.State.UNMONITORED && !named.contains(device.getDevice()));
        return new WiringSnapshot(
                Instant.ofEpochSecond(0, endNs[0]), false, devices.values(), ends, facts.facts(), optics.values());
    }

    private static LinkWindow withLatestPeer(LinkWindow link, Twin twin) {
        Endpoint peer = twin.peerOf(new Endpoint(link.getDevice(), link.getLink()));
        return peer == null
                ? link
                : link.toBuilder()
                        .setPeerDevice(peer.device())
                        .setPeerLink(peer.name())
                        .build();
    }

    public CablingReport check(List<PlannedCable> plan) {
        return CablingReport.of(CablingCheck.check(plan, seen()), new CableLocations(this, plan), time, stale);
    }

    /** The live cables, as a plan: fabric links, and then those to hosts. */
    public List<Cable> draft() {
        Set<String> leaves = devices.stream()
                .filter(device -> device.getRole().equals(Role.LEAF.label()))
                .map(DeviceWindow::getDevice)
                .collect(Collectors.toSet());
        SeenWiring seen = seen();
        List<Cable> cables = new ArrayList<>(seen.cables(leaves));
        cables.sort(
                Comparator.comparing((Cable cable) -> !leaves.contains(cable.a().device()))
                        .thenComparing(cable -> cable.a().toString(), NameOrder::compare));
        cables.addAll(seen.hostCables());
        if (cables.isEmpty()) {
            throw new BadInputException("no live link reports its peer, so there is nothing to draft a plan from");
        }
        return cables;
    }

    /** Why a draft from this window may lack cables that belong in the plan, or hold some that do not. */
    public List<String> doubts() {
        SeenWiring seen = seen();
        List<String> doubts = new ArrayList<>(doubtsOfDownEnds(seen));
        List<String> odd = Rails.oddCables(seen.hostCables());
        if (!odd.isEmpty()) {
            doubts.add(Format.count(odd.size(), "host cable") + " may be on the wrong rail: " + odd.get(0));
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
        List<Endpoint> unlisted = seen.cables(Set.of()).stream()
                .flatMap(cable -> Stream.of(cable.a(), cable.b()))
                .filter(seen::isAbsent)
                .toList();
        if (!unlisted.isEmpty()) {
            doubts.add("the draft names " + Format.count(unlisted.size(), "link")
                    + " that their own devices do not list, such as " + unlisted.get(0)
                    + "; such a cable may be in it twice");
        }
        if (stale) {
            doubts.add("the data ends at " + Format.time(time));
        }
        return doubts;
    }

    /** One end may report a link down before the other does, and the cable is then drafted by the other's word. */
    private List<String> doubtsOfDownEnds(SeenWiring seen) {
        Map<Endpoint, Endpoint> down = new TreeMap<>();
        links.stream()
                .filter(link -> link.getState() == LinkWindow.State.DOWN
                        && !link.getPeerDevice().isEmpty())
                .forEach(link -> down.put(
                        new Endpoint(link.getDevice(), link.getLink()),
                        new Endpoint(link.getPeerDevice(), link.getPeerLink())));
        for (EndFacts port : ends) {
            Endpoint host = Endpoint.parse(port.peer());
            if (port.kind() == Kind.PORT && host != null && state(port) == LinkWindow.State.DOWN) {
                down.put(port.end(), host);
            }
        }
        Set<Endpoint> drafted = seen.cables(Set.of()).stream()
                .flatMap(cable -> Stream.of(cable.a(), cable.b()))
                .collect(Collectors.toSet());
        List<Endpoint> kept = down.keySet().stream().filter(drafted::contains).toList();
        List<Endpoint> leftOut = down.entrySet().stream()
                .filter(end -> !drafted.contains(end.getKey()))
                .filter(end -> !end.getKey().equals(down.get(end.getValue()))
                        || end.getKey().compareTo(end.getValue()) < 0)
                .map(Map.Entry::getKey)
                .toList();
        List<String> doubts = new ArrayList<>();
        if (!leftOut.isEmpty()) {
            doubts.add("left out " + Format.count(leftOut.size(), "cable") + " that went down, such as the one in "
                    + leftOut.get(0));
        }
        if (!kept.isEmpty()) {
            doubts.add("kept " + Format.count(kept.size(), "cable")
                    + " that only one end reports as up, such as the one in " + kept.get(0));
        }
        return doubts;
    }

    /** What a silent device last said of its ports counts no longer. */
    SeenWiring seen() {
        SeenWiring seen = new SeenWiring();
        Set<String> reporting = new HashSet<>();
        for (DeviceWindow device : devices) {
            seen.known().addDevice(device.getDevice());
            if (device.getState() == DeviceWindow.State.REPORTING) {
                reporting.add(device.getDevice());
            }
        }
        ends.stream()
                .filter(nic -> nic.kind() == Kind.NIC)
                .forEach(nic -> seen.known()
                        .addNic(
                                nic.end().device(),
                                Stream.concat(Stream.of(nic.end().name()), Aliases.split(nic.aliases()).stream())
                                        .toList()));
        Set<String> listed = devices.stream().map(DeviceWindow::getDevice).collect(Collectors.toSet());
        for (EndFacts end : ends) {
            if (end.kind() != Kind.NIC && listed.contains(end.end().device())) {
                seen.known().add(end.end(), end.faceplate());
            }
            if (end.kind() == Kind.PORT && reporting.contains(end.end().device())) {
                seen.addPort(end.end(), state(end), Endpoint.parse(end.peer()), (double) end.speedBps());
            }
        }
        links.forEach(seen::add);
        return seen;
    }

    private static LinkWindow.State state(EndFacts port) {
        return port.up() == null ? LinkWindow.State.UNKNOWN : port.up() ? LinkWindow.State.UP : LinkWindow.State.DOWN;
    }
}
