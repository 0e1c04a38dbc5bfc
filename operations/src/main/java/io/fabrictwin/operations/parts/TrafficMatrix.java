package io.fabrictwin.operations.parts;

import io.fabrictwin.analytics.store.read.WindowParts;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Who talks to whom in one window: sending leaves by receiving leaves.
 *
 * @param cells none for a pair with no known traffic
 */
public record TrafficMatrix(List<Axis.Group> rows, List<Axis.Group> columns, List<Cell> cells) {
    /** It is {@code guessed} where some of it comes from port totals, and not from VOQ counters. */
    public record Cell(int row, int column, double bps, boolean guessed) {}

    public static TrafficMatrix read(WindowParts window, Axis.Span senders, Axis.Span receivers) {
        Map<String, DeviceWindow> leaves = window.devices().stream()
                .filter(device -> device.getRole().equals(Role.LEAF.label()))
                .collect(Collectors.toMap(DeviceWindow::getDevice, device -> device));
        Axis rows = new Axis(leaves.keySet(), senders, leaves);
        Axis columns = new Axis(leaves.keySet(), receivers, leaves);
        Map<Integer, Cell> cells = new TreeMap<>();
        for (WindowParts.Flow flow : window.flows()) {
            int index = Axis.cell(rows, flow.ingress(), columns, flow.egress());
            if (index >= 0) {
                cells.merge(
                        index,
                        new Cell(index / Axis.MAX_SIDE, index % Axis.MAX_SIDE, flow.bps(), flow.guessed()),
                        (a, b) -> new Cell(a.row(), a.column(), a.bps() + b.bps(), a.guessed() || b.guessed()));
            }
        }
        return new TrafficMatrix(rows.groups(), columns.groups(), List.copyOf(cells.values()));
    }
}
