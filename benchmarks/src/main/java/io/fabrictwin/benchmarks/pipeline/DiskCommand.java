package io.fabrictwin.benchmarks.pipeline;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.app.storage.StoreConfig;
import io.fabrictwin.benchmarks.grafana.Viewer;
import io.fabrictwin.collectors.files.Recordings;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.twin.Twin;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Stores telemetry with the twin's results, weighs each table, and reads the telemetry back. */
@Command(name = "disk", description = "Measure the store's bytes for each value.")
public final class DiskCommand implements Callable<Integer> {
    private static final Scope SCOPE = Scope.live("benchmark");
    private static final String BYTES = """
            SELECT multiIf(match(table, '_readings|facts|ticks'), 'readings, facts and ticks',
                match(table, '_minutes|_hours'), 'rollups', 'results of each window') AS holding, sum(bytes_on_disk) AS bytes
            FROM system.parts WHERE database = currentDatabase() AND active GROUP BY holding ORDER BY holding""";

    @Parameters(
            paramLabel = "FILE",
            arity = "0..*",
            description = "A recording. Default: an hour of ddc-1280 at 10 s, all busy and noisy.")
    List<Path> files = List.of();

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Scratch scratch = Scratch.create();
                DataDirectory directory = DataDirectory.at(scratch.path()).lock();
                OpenStore open = OpenStore.serve(StoreConfig.EMBEDDED, directory)) {
            long values = fill(open.store());
            Viewer server = Viewer.asWriter(open.readerSettings(), directory);
            List<JsonNode> inserted = server.ask(BYTES).rows();
            for (JsonNode table : server.ask(
                            "SELECT DISTINCT table FROM system.parts WHERE database = currentDatabase()")
                    .column("table")) {
                server.ask("OPTIMIZE TABLE " + table.asText() + " FINAL");
            }
            List<JsonNode> merged = server.ask(BYTES).rows();
            System.out.printf(
                    "%,d values. Bytes on disk for each:%n%-28s %12s %8s%n", values, "", "just stored", "merged");
            for (int i = 0; i < merged.size(); i++) {
                System.out.printf(
                        "%-28s %12.2f %8.2f%n",
                        merged.get(i).path("holding").asText(),
                        inserted.get(i).path("bytes").asDouble() / values,
                        merged.get(i).path("bytes").asDouble() / values);
            }
            long readBack = readBack(open.store());
            System.out.printf("%,d values read back%n", readBack);
            return readBack == values ? 0 : 1;
        }
    }

    private long fill(Store store) throws IOException {
        long values = 0;
        try (TelemetrySource source = files.isEmpty()
                ? new NoisyFabric(
                        Preset.named("ddc-1280").wiring(),
                        Instant.parse("2026-01-01T00:00:00Z"),
                        Duration.ofSeconds(10),
                        Duration.ofHours(1))
                : Recordings.open(files)) {
            BatchWriter writer = store.writer();
            Twin twin =
                    new Twin(SCOPE, Objects.requireNonNullElse(source.settings(), FabricSettings.DEFAULT), writer::add);
            for (Telemetry record = source.next(); record != null; record = source.next()) {
                values += record instanceof Frame frame ? frame.valueCount() : 0;
                writer.add(SCOPE, record);
                twin.accept(record);
                if (writer.isFull()) {
                    writer.flush();
                }
            }
            writer.flush();
        }
        store.rollUpAll();
        return values;
    }

    private static long readBack(Store store) throws IOException {
        long values = 0;
        try (TelemetrySource source = store.run(SCOPE).telemetry(TimeRange.ALL)) {
            for (Telemetry record = source.next(); record != null; record = source.next()) {
                values += record instanceof Frame frame ? frame.valueCount() : 0;
            }
        }
        return values;
    }
}
