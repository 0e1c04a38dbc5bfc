package io.fabrictwin.app.console;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.NameOrder;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * One window's cables as a grid: a stage's lower devices by its upper ones. Past {@value #MAX_SIDE} on a side, devices
 * are gathered into blocks, so that the answer is as small for 32,000 ports as for 1,280.
 */
final class LinkMatrix {
    static final int MAX_SIDE = 20;
    private static final int EXAMPLES = 3;

    /** Positions in the order of names, both included. */
    record Span(int from, int to) {}

    /** The devices of one row or column; {@code silent} counts those that are not known to be up or down. */
    record Group(String first, String last, int from, int to, int devices, int down, int silent) {}

    record Cell(
            int row,
            int column,
            int cables,
            int down,
            int isolated,
            int degraded,
            int unknown,
            List<String> examples) {}

    record View(int stages, List<Group> rows, List<Group> columns, List<Cell> cells) {}

    /** Of a cable's two ends, the later in this order speaks for it. */
    private enum State {
        UNKNOWN,
        UP,
        DEGRADED,
        ISOLATED,
        DOWN
    }

    private record Ends(Endpoint a, Endpoint b) {}

    private final Map<String, DeviceWindow> devices = new HashMap<>();
    private final Map<Ends, State> cables = new HashMap<>();
    private final Set<String> firstStage = new HashSet<>();
    private final Set<String> secondStage = new HashSet<>();

    LinkMatrix(List<DeviceWindow> deviceWindows, List<LinkWindow> links, List<Incident> open) {
        deviceWindows.forEach(device -> devices.put(device.getDevice(), device));
        Set<String> ailing = new HashSet<>();
        for (Incident incident : open) {
            if (incident.getKind() == IncidentKind.LINK_DEGRADED || incident.getKind() == IncidentKind.LINK_FLAP) {
                ailing.addAll(List.of(incident.getSubject(), incident.getPeer()));
            }
        }
        for (LinkWindow link : links) {
            if (!link.getPeerDevice().isEmpty()) {
                Endpoint end = new Endpoint(link.getDevice(), link.getLink());
                Endpoint peer = new Endpoint(link.getPeerDevice(), link.getPeerLink());
                State state = switch (link.getState()) {
                    case UP -> !ailing.isEmpty() && ailing.contains(end.toString()) ? State.DEGRADED : State.UP;
                    case DOWN -> State.DOWN;
                    case ISOLATED -> State.ISOLATED;
                    default -> State.UNKNOWN;
                };
                cables.merge(
                        end.compareTo(peer) < 0 ? new Ends(end, peer) : new Ends(peer, end),
                        state,
                        (x, y) -> x.compareTo(y) > 0 ? x : y);
            }
        }
        addNeighbours(this::isLeaf, firstStage);
        addNeighbours(firstStage::contains, secondStage);
        secondStage.removeIf(device -> isLeaf(device) || firstStage.contains(device));
        // An element none of whose links is seen must still show, as missing.
        devices.keySet().stream()
                .filter(device -> !isLeaf(device) && !secondStage.contains(device))
                .forEach(firstStage::add);
    }

    View view(int stage, Span rowSpan, Span columnSpan) {
        Map<String, Integer> rowOf = new HashMap<>();
        Map<String, Integer> columnOf = new HashMap<>();
        List<Group> rows = groups(
                stage == 1 ? devices.keySet().stream().filter(this::isLeaf).toList() : firstStage, rowSpan, rowOf);
        List<Group> columns = groups(stage == 1 ? firstStage : secondStage, columnSpan, columnOf);
        Map<Integer, List<Map.Entry<Ends, State>>> byCell = new TreeMap<>();
        for (Map.Entry<Ends, State> cable : cables.entrySet()) {
            String a = cable.getKey().a().device();
            String b = cable.getKey().b().device();
            boolean upward = rowOf.containsKey(a) && columnOf.containsKey(b);
            Integer row = rowOf.get(upward ? a : b);
            Integer column = columnOf.get(upward ? b : a);
            if (row != null && column != null) {
                byCell.computeIfAbsent(row * MAX_SIDE + column, unused -> new ArrayList<>())
                        .add(cable);
            }
        }
        List<Cell> cells = new ArrayList<>();
        byCell.forEach((index, within) -> cells.add(cell(index / MAX_SIDE, index % MAX_SIDE, within)));
        return new View(secondStage.isEmpty() ? 1 : 2, rows, columns, cells);
    }

    private static Cell cell(int row, int column, List<Map.Entry<Ends, State>> within) {
        List<String> examples = within.stream()
                .filter(cable -> cable.getValue().compareTo(State.UP) > 0)
                .map(cable -> cable.getKey().a() + " to " + cable.getKey().b() + " "
                        + cable.getValue().name().toLowerCase(Locale.ROOT))
                .sorted(NameOrder::compare)
                .limit(EXAMPLES)
                .toList();
        return new Cell(
                row,
                column,
                within.size(),
                count(within, cable -> cable.getValue() == State.DOWN),
                count(within, cable -> cable.getValue() == State.ISOLATED),
                count(within, cable -> cable.getValue() == State.DEGRADED),
                count(within, cable -> cable.getValue() == State.UNKNOWN),
                examples);
    }

    private List<Group> groups(Collection<String> all, Span span, Map<String, Integer> groupOf) {
        List<String> names = all.stream().sorted(NameOrder::compare).toList();
        int end = Math.min(span.to() + 1, names.size());
        int size = Math.max(1, (end - span.from() + MAX_SIDE - 1) / MAX_SIDE);
        List<Group> groups = new ArrayList<>();
        for (int from = span.from(); from < end; from += size) {
            List<String> members = names.subList(from, Math.min(end, from + size));
            members.forEach(name -> groupOf.put(name, groups.size()));
            int down = count(members, name -> state(name) == DeviceWindow.State.DOWN);
            groups.add(new Group(
                    members.get(0),
                    members.get(members.size() - 1),
                    from,
                    from + members.size() - 1,
                    members.size(),
                    down,
                    count(members, name -> state(name) != DeviceWindow.State.REPORTING) - down));
        }
        return groups;
    }

    private void addNeighbours(Predicate<String> below, Set<String> above) {
        for (Ends cable : cables.keySet()) {
            if (below.test(cable.a().device()) != below.test(cable.b().device())) {
                above.add(
                        below.test(cable.a().device())
                                ? cable.b().device()
                                : cable.a().device());
            }
        }
    }

    private boolean isLeaf(String device) {
        return devices.getOrDefault(device, DeviceWindow.getDefaultInstance())
                .getRole()
                .equals(Role.LEAF.label());
    }

    private DeviceWindow.State state(String device) {
        return devices.getOrDefault(device, DeviceWindow.getDefaultInstance()).getState();
    }

    private static <T> int count(List<T> items, Predicate<T> test) {
        return (int) items.stream().filter(test).count();
    }
}
