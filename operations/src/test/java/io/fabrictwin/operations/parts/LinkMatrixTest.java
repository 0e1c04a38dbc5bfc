package io.fabrictwin.operations.parts;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.store.read.WindowParts;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.schemas.fabric.Wiring;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import java.util.List;
import org.junit.jupiter.api.Test;

class LinkMatrixTest {
    private static final Axis.Span ALL = new Axis.Span(0, 999_999);

    @Test
    void oneDeadLinkAmong32000PortsIsFoundByZoomingTwice() {
        Wiring wiring = Preset.named("ddc-32k").wiring();
        LinkMatrix matrix = new LinkMatrix(
                wiring.devices().stream()
                        .map(device -> DeviceWindow.newBuilder()
                                .setDevice(device.name())
                                .setRole(device.role().label())
                                .setState(DeviceWindow.State.REPORTING)
                                .build())
                        .toList(),
                wiring.cables().stream()
                        .map(cable -> new WindowParts.Bundle(
                                cable.a().device(), cable.b().device(), 1, 1))
                        .toList(),
                wiring.cables().stream()
                        .filter(cable -> cable.a().toString().equals("ncp-1234|fab-7"))
                        .map(cable -> LinkWindow.newBuilder()
                                .setDevice(cable.a().device())
                                .setLink(cable.a().name())
                                .setPeerDevice(cable.b().device())
                                .setPeerLink(cable.b().name())
                                .setState(LinkWindow.State.DOWN)
                                .build())
                        .toList(),
                List.of());

        LinkMatrix.View view = matrix.view(1, ALL, ALL);
        assertThat(cables(view) + cables(matrix.view(2, ALL, ALL)))
                .isEqualTo(wiring.cables().size());
        for (int zoom = 0; zoom < 2; zoom++) {
            assertThat(Math.max(view.rows().size(), view.columns().size())).isLessThanOrEqualTo(20);
            Axis.Group row = view.rows().get(dead(view).row());
            Axis.Group column = view.columns().get(dead(view).column());
            view = matrix.view(1, new Axis.Span(row.from(), row.to()), new Axis.Span(column.from(), column.to()));
        }

        assertThat(view.rows().get(dead(view).row()))
                .matches(row -> row.devices() == 1 && row.first().equals("ncp-1234"));
        assertThat(dead(view).cables()).isEqualTo(1);
    }

    private static LinkMatrix.Cell dead(LinkMatrix.View view) {
        return view.cells().stream().filter(cell -> cell.down() > 0).findAny().orElseThrow();
    }

    private static int cables(LinkMatrix.View view) {
        return view.cells().stream().mapToInt(LinkMatrix.Cell::cables).sum();
    }
}
