package io.fabrictwin.operations.parts;

import io.fabrictwin.schemas.catalogue.NameOrder;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One side of a grid of devices. Past {@value #MAX_SIDE} they are gathered into blocks, so that a grid is as small for
 * 32,000 ports as for 1,280.
 */
public final class Axis {
    public static final int MAX_SIDE = 20;

    /** Positions in the order of names, both included. */
    public record Span(int from, int to) {}

    /** The devices of one row or column; {@code silent} counts those that are not known to be up or down. */
    public record Group(String first, String last, int from, int to, int devices, int down, int silent) {}

    private final List<Group> groups = new ArrayList<>();
    private final Map<String, Integer> groupOf = new HashMap<>();

    Axis(Collection<String> devices, Span span, Map<String, DeviceWindow> windows) {
        List<String> names = devices.stream().sorted(NameOrder::compare).toList();
        int end = Math.min(span.to() + 1, names.size());
        int size = Math.max(1, (end - span.from() + MAX_SIDE - 1) / MAX_SIDE);
        for (int from = span.from(); from < end; from += size) {
            List<String> members = names.subList(from, Math.min(end, from + size));
            members.forEach(name -> groupOf.put(name, groups.size()));
            List<DeviceWindow.State> states = members.stream()
                    .map(name -> windows.getOrDefault(name, DeviceWindow.getDefaultInstance())
                            .getState())
                    .toList();
            int down = Collections.frequency(states, DeviceWindow.State.DOWN);
            groups.add(new Group(
                    members.get(0),
                    members.get(members.size() - 1),
                    from,
                    from + members.size() - 1,
                    members.size(),
                    down,
                    members.size() - down - Collections.frequency(states, DeviceWindow.State.REPORTING)));
        }
    }

    List<Group> groups() {
        return groups;
    }

    /** The index of the cell at which two devices meet, row by row; -1 where one of them is not on its axis. */
    static int cell(Axis rows, String row, Axis columns, String column) {
        Integer y = rows.groupOf.get(row);
        Integer x = y == null ? null : columns.groupOf.get(column);
        return y == null || x == null ? -1 : y * MAX_SIDE + x;
    }
}
