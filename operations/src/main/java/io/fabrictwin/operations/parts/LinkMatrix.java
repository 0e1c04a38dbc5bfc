package io.fabrictwin.operations.parts;

import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.WindowParts;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.NameOrder;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** One window's cables as a grid: a stage's lower devices by its upper ones. Thread-safe. */
public final class LinkMatrix {
    private static final int EXAMPLES = 3;

    /**
     * The cables between two groups of devices.
     *
     * @param examples a few that are not sound, in words
     * @param ends one end of each of those
     */
    public record Cell(
            int row,
            int column,
            int cables,
            int down,
            int isolated,
            int degraded,
            int unknown,
            List<String> examples,
            List<Endpoint> ends) {}

    /** One stage, or a block of it. */
    public record View(int stages, List<Axis.Group> rows, List<Axis.Group> columns, List<Cell> cells) {}

    /** Of a cable's two ends, the later in this order speaks for it. */
    private enum Fault {
        DEGRADED,
        ISOLATED,
        DOWN
    }

    private record Ends(Endpoint a, Endpoint b) {}

    private static final class Tally {
        int cables;
        int known;
        final Map<Ends, Fault> faults = new HashMap<>();
    }

    private final Map<String, DeviceWindow> devices = new HashMap<>();
    private final List<WindowParts.Bundle> bundles;
    private final Map<Ends, Fault> faults = new HashMap<>();
    private final Set<String> leaves = new HashSet<>();
    private final Set<String> firstStage = new HashSet<>();
    private final Set<String> secondStage = new HashSet<>();

    public static LinkMatrix read(StoredRun run, Windowed<?> window) {
        WindowParts parts = run.at(window);
        return new LinkMatrix(
                parts.devices(), parts.bundles(), parts.linksOutOfUse(), run.openIncidents(window.endNs()));
    }

    public LinkMatrix(
            List<DeviceWindow> deviceWindows,
            List<WindowParts.Bundle> bundles,
            List<LinkWindow> outOfUse,
            List<Incident> open) {
        this.bundles = bundles;
        for (DeviceWindow device : deviceWindows) {
            devices.put(device.getDevice(), device);
            if (device.getRole().equals(Role.LEAF.label())) {
                leaves.add(device.getDevice());
            }
        }
        for (Incident incident : open) {
            if (incident.getKind() == IncidentKind.LINK_DEGRADED || incident.getKind() == IncidentKind.LINK_FLAP) {
                note(Endpoint.parse(incident.getSubject()), Endpoint.parse(incident.getPeer()), Fault.DEGRADED);
            }
        }
        for (LinkWindow link : outOfUse) {
            note(
                    new Endpoint(link.getDevice(), link.getLink()),
                    LinkDetail.peer(link),
                    link.getState() == LinkWindow.State.DOWN ? Fault.DOWN : Fault.ISOLATED);
        }
        addNeighbours(leaves, firstStage);
        addNeighbours(firstStage, secondStage);
        secondStage.removeAll(leaves);
        // An element none of whose links is seen must still show, as missing.
        devices.keySet().stream()
                .filter(device -> !leaves.contains(device) && !secondStage.contains(device))
                .forEach(firstStage::add);
    }

    public View view(int stage, Axis.Span rowSpan, Axis.Span columnSpan) {
        Axis rows = new Axis(stage == 1 ? leaves : firstStage, rowSpan, devices);
        Axis columns = new Axis(stage == 1 ? firstStage : secondStage, columnSpan, devices);
        Map<Integer, Tally> tallies = new TreeMap<>();
        BiFunction<String, String, Tally> between = (a, b) -> tallies.computeIfAbsent(
                Math.max(Axis.cell(rows, a, columns, b), Axis.cell(rows, b, columns, a)), unused -> new Tally());
        for (WindowParts.Bundle bundle : bundles) {
            Tally tally = between.apply(bundle.a(), bundle.b());
            tally.cables += bundle.cables();
            tally.known += bundle.known();
        }
        faults.forEach((cable, fault) ->
                between.apply(cable.a().device(), cable.b().device()).faults.put(cable, fault));
        return new View(
                secondStage.isEmpty() ? 1 : 2,
                rows.groups(),
                columns.groups(),
                tallies.entrySet().stream()
                        .filter(each -> each.getKey() >= 0)
                        .map(each -> cell(each.getKey(), each.getValue()))
                        .toList());
    }

    private static Cell cell(int index, Tally tally) {
        List<Ends> shown = tally.faults.keySet().stream()
                .sorted(Comparator.comparing(cable -> cable.a().toString(), NameOrder::compare))
                .limit(EXAMPLES)
                .toList();
        return new Cell(
                index / Axis.MAX_SIDE,
                index % Axis.MAX_SIDE,
                Math.max(tally.cables, tally.faults.size()),
                Collections.frequency(tally.faults.values(), Fault.DOWN),
                Collections.frequency(tally.faults.values(), Fault.ISOLATED),
                Collections.frequency(tally.faults.values(), Fault.DEGRADED),
                tally.cables - tally.known,
                shown.stream()
                        .map(cable -> cable.a() + " to " + cable.b() + " "
                                + Json.label(Objects.requireNonNull(tally.faults.get(cable))))
                        .toList(),
                shown.stream().map(Ends::a).toList());
    }

    private void note(@Nullable Endpoint end, @Nullable Endpoint peer, Fault fault) {
        if (end != null && peer != null) {
            faults.merge(
                    end.compareTo(peer) < 0 ? new Ends(end, peer) : new Ends(peer, end),
                    fault,
                    (x, y) -> x.compareTo(y) > 0 ? x : y);
        }
    }

    private void addNeighbours(Set<String> below, Set<String> above) {
        for (WindowParts.Bundle bundle : bundles) {
            boolean fromA = below.contains(bundle.a());
            if (fromA != below.contains(bundle.b())) {
                above.add(fromA ? bundle.b() : bundle.a());
            }
        }
    }
}
