package io.fabrictwin.analytics.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.fabrictwin.analytics.store.schema.ColumnarTable;
import io.fabrictwin.analytics.store.schema.MessageColumns;
import io.fabrictwin.analytics.store.schema.ReadingTables;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.analytics.testing.DemoRun;
import io.fabrictwin.analytics.testing.SharedStore;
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
import io.fabrictwin.schemas.wire.results.OpticWindow;
import io.fabrictwin.schemas.wire.results.PortWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.schemas.wire.results.VoqWindow;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The tables follow from the catalogue and the result messages. */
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
                "optic_windows",
                OpticWindow.getDescriptor(),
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
                String value = metric.type() == Metric.Type.DECIMAL ? "-0.0001" : "18446744073709551615";
                expected.add(String.join("\t", kind.label(), metric.label(), metric.label(), value));
            }
        }
        BatchWriter writer = SharedStore.store().writer();
        writer.add(scope, frame.build("c", 1));
        writer.flush();

        assertThat(SharedStore.lines(
                        "SELECT kind, name, metric, value FROM samples WHERE fabric = '" + scope.fabric() + "'"))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void noTwoMetricsOfAKindShareABit() {
        for (Kind kind : Kind.values()) {
            assertThat(Metric.of(kind)).map(ReadingTables::bit).doesNotHaveDuplicates();
        }
    }

    @Test
    void aMetricThatWasNotReportedIsNullAndAZeroIsZero() {
        Scope scope = SharedStore.newScope();
        BatchWriter writer = SharedStore.store().writer();
        writer.add(
                scope,
                new FrameBuilder("ncp-0")
                        .put(Kind.LINK, "fab-0", 1, Metric.IN_BYTES, 0)
                        .build("c", 1));
        writer.flush();
        assertThat(SharedStore.lines("SELECT in_bytes, out_bytes, up, peer FROM link_readings WHERE fabric = '"
                        + scope.fabric() + "'"))
                .containsExactly("0\t\\N\t\\N\t\\N");
    }

    @Test
    void factsShowEachChangeOnceHoweverOftenAWriterStartsAfresh() {
        Scope scope = SharedStore.newScope();
        int[] states = {1, 1, 0, 0, 1};
        for (int second = 0; second < states.length; second++) {
            BatchWriter writer = SharedStore.store().writer();
            long nowNs = second * 1_000_000_000L;
            writer.add(
                    scope,
                    new FrameBuilder("ncp-0")
                            .put(Kind.LINK, "fab-0", nowNs, Metric.UP, states[second])
                            .build("c", nowNs));
            writer.flush();
        }
        assertThat(SharedStore.lines("SELECT toSecond(arrival), value FROM facts WHERE fabric = '" + scope.fabric()
                        + "' ORDER BY arrival"))
                .containsExactly("0\t1", "2\t0", "4\t1");
    }

    @Test
    void linksPortsAndVoqsReadBackAsTheTwinGaveThemToTheDocumentedPrecision() {
        for (ColumnarTable table : ColumnarTable.values()) {
            FieldDescriptor list = Results.getDescriptor().findFieldByNumber(table.field());
            List<Message> given = DemoRun.RESULTS.stream()
                    .flatMap(results -> ((List<?>) results.getField(list)).stream())
                    .map(Message.class::cast)
                    .toList();
            for (MessageColumns.Column column : table.columns().columns()) {
                if (column.field().getType() == FieldDescriptor.Type.DOUBLE) {
                    DoubleSummaryStatistics figures = given.stream()
                            .flatMap(row -> valueOf(row, column.path()))
                            .mapToDouble(Double.class::cast)
                            .filter(Double::isFinite)
                            .summaryStatistics();
                    String[] stored = SharedStore.lines(
                                    "SELECT count(`%s`), ifNull(sum(`%1$s`), 0) FROM %s WHERE fabric = '%s'"
                                            .formatted(column.name(), table.view(), DemoRun.SCOPE.fabric()))
                            .get(0)
                            .split("\t", -1);
                    assertThat(Long.parseLong(stored[0]))
                            .as("%s.%s", table, column.name())
                            .isEqualTo(figures.getCount());
                    assertThat(Double.parseDouble(stored[1]))
                            .as("%s.%s", table, column.name())
                            .isCloseTo(figures.getSum(), withinPercentage(column.isBound() ? 1.7 : 0.1));
                }
            }
        }
    }

    private static Stream<Object> valueOf(Object message, List<FieldDescriptor> path) {
        if (path.isEmpty()) {
            return Stream.of(message);
        }
        FieldDescriptor field = path.get(0);
        return field.hasPresence() && !((Message) message).hasField(field)
                ? Stream.empty()
                : valueOf(((Message) message).getField(field), path.subList(1, path.size()));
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
