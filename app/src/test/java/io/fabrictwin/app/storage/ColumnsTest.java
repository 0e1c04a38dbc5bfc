package io.fabrictwin.app.storage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import io.fabrictwin.analytics.store.BatchWriter;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Forecast;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.schemas.wire.results.PortWindow;
import io.fabrictwin.schemas.wire.results.VoqWindow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Fails when the catalogue or a result message has grown, until a migration follows it. */
class ColumnsTest {

    @Test
    void everyFieldOfTheTwinsResultsHasAColumn() {
        Map<String, Descriptor> messages = Map.of(
                "fabric_windows",
                FabricWindow.getDescriptor(),
                "device_windows",
                DeviceWindow.getDescriptor(),
                "link_windows",
                LinkWindow.getDescriptor(),
                "port_windows",
                PortWindow.getDescriptor(),
                "voq_windows",
                VoqWindow.getDescriptor(),
                "latency_windows",
                LatencyWindow.getDescriptor(),
                "forecasts",
                Forecast.getDescriptor(),
                "incidents",
                Incident.getDescriptor(),
                "incident_versions",
                Incident.getDescriptor());

        messages.forEach((view, message) -> assertThat(
                        SharedStore.lines("SELECT name FROM system.columns WHERE table = '" + view + "'"))
                .as(view)
                .containsAll(columns("", message).toList()));
    }

    @Test
    void everyMetricOfTheCatalogueShowsAsASample() {
        Scope scope = SharedStore.newScope();
        FrameBuilder frame = new FrameBuilder("ncp-0");
        List<String> expected = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            for (Metric metric : Metric.of(kind)) {
                // A row for each, so that a wrong bit shows as a wrong metric.
                if (metric.type() == Metric.Type.TEXT) {
                    frame.put(kind, metric.label(), 1, metric, "18446744073709551615");
                } else {
                    frame.put(kind, metric.label(), 1, metric, -1);
                }
                expected.add(String.join("\t", kind.label(), metric.label(), metric.label(), "18446744073709551615"));
            }
        }
        BatchWriter writer = SharedStore.store().writer();
        writer.add(scope, frame.build("c", 1));
        writer.flush();

        assertThat(SharedStore.lines(
                        "SELECT kind, name, metric, value FROM samples WHERE fabric = '" + scope.fabric() + "'"))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    private static Stream<String> columns(String prefix, Descriptor message) {
        return message.getFields().stream().flatMap(field -> {
            String name = prefix + field.getName();
            if (field.getType() != FieldDescriptor.Type.MESSAGE) {
                return Stream.of(field.getType() == FieldDescriptor.Type.INT64 ? name.replace("_ns", "") : name);
            }
            return field.getMessageType().equals(Estimate.getDescriptor())
                    ? Stream.of(name, name + "_low", name + "_high", name + "_basis")
                    : columns(name + "_", field.getMessageType());
        });
    }
}
