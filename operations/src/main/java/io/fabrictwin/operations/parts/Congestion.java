package io.fabrictwin.operations.parts;

import io.fabrictwin.analytics.store.read.WindowParts;
import io.fabrictwin.operations.hosts.HostPorts;
import io.fabrictwin.schemas.catalogue.NameOrder;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import java.util.Comparator;
import java.util.List;

/**
 * Where the fabric is tightest in one window, worst first.
 *
 * @param leaves those with the least headroom
 */
public record Congestion(List<PortRow> ports, List<DeviceWindow> leaves) {
    private static final int SHOWN = 8;

    public static Congestion read(WindowParts window, HostPorts hosts) {
        return new Congestion(
                PortRow.of(window.congestedPorts(SHOWN), hosts),
                window.devices().stream()
                        .filter(DeviceWindow::hasHeadroom)
                        .sorted(Comparator.comparingDouble(Congestion::headroom)
                                .thenComparing(DeviceWindow::getDevice, NameOrder::compare))
                        .limit(SHOWN)
                        .toList());
    }

    private static double headroom(DeviceWindow leaf) {
        return leaf.getHeadroom().hasValue()
                ? leaf.getHeadroom().getValue()
                : leaf.getHeadroom().getLow();
    }
}
