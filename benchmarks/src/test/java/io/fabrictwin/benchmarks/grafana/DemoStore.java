package io.fabrictwin.benchmarks.grafana;

import io.fabrictwin.analytics.store.BatchWriter;
import io.fabrictwin.analytics.store.StoreSettings;
import io.fabrictwin.analytics.store.TimeRange;
import io.fabrictwin.app.storage.DataDirectory;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.app.storage.StoreConfig;
import io.fabrictwin.emulator.live.DemoScenario;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.twin.Twin;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A real store that holds the demo's script, with all its faults, as live data. The emulator runs on a virtual clock,
 * and the statuses that a collector would have sent are added.
 */
final class DemoStore implements AutoCloseable {
    static final Path GRAFANA = Path.of(System.getProperty("project.root"), "grafana");
    static final Instant START = Instant.parse("2020-03-01T02:00:00Z");
    static final int SECONDS = 330;

    private static final Scope SCOPE = Scope.live("lab");

    private final DataDirectory directory;
    private final OpenStore open;

    DemoStore(Path folder) {
        directory = DataDirectory.at(folder).lock();
        open = OpenStore.serve(StoreConfig.EMBEDDED, directory);
        Preset preset = Preset.named("small");
        long durationNs = TimeUnit.SECONDS.toNanos(SECONDS);
        BatchWriter writer = open.store().writer();
        try (VirtualRun run = new VirtualRun(DemoScenario.of(preset).withDuration(durationNs), START)) {
            Twin twin = new Twin(SCOPE, run.settings(), writer::add);
            for (Telemetry record = run.next(); record != null; record = run.next()) {
                twin.accept(record);
                if (record instanceof Frame frame) {
                    writer.add(SCOPE, status(frame, run.startNs()));
                }
            }
            OperatorRecords.add(
                    open.store(), SCOPE, preset.wiring(), new TimeRange(run.startNs(), run.startNs() + durationNs));
        }
        writer.flush();
        open.store().rollUpAll();
    }

    /** All devices and ports, over some seconds of the run. */
    static Selection between(int fromS, int toS) {
        return new Selection(START.plusSeconds(fromS), START.plusSeconds(toS), Map.of())
                .with("fabric", SCOPE.fabric())
                .with("run", SCOPE.run())
                .with("device")
                .with("port")
                .with("job", OperatorRecords.JOB)
                .with("scenario", OperatorRecords.SCENARIO);
    }

    /** A frame is dropped in the 200th second. */
    private static TargetStatus status(Frame frame, long startNs) {
        long dropped = frame.arrivalNs() - startNs > 200e9 ? 1 : 0;
        return new TargetStatus(
                frame.collector(),
                frame.arrivalNs(),
                frame.device(),
                "gnmi",
                TargetStatus.State.SYNCED,
                frame.arrivalNs(),
                0L,
                new TargetStatus.Counts(frame.valueCount(), 0, 0, dropped),
                "");
    }

    StoreSettings reader() {
        return open.readerSettings();
    }

    /** Empties a table, as its retention would. */
    void expire(String table) throws IOException, InterruptedException {
        Viewer.asWriter(reader(), directory).ask("TRUNCATE TABLE " + table);
    }

    @Override
    public void close() {
        try (directory) {
            open.close();
        }
    }
}
