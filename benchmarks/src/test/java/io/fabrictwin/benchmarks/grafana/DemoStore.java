package io.fabrictwin.benchmarks.grafana;

import io.fabrictwin.analytics.store.actions.Signature;
import io.fabrictwin.analytics.store.client.StoreSettings;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.app.storage.StoreConfig;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.emulator.live.DemoScenario;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.operations.actions.IncidentActions;
import io.fabrictwin.operations.maintenance.MaintenanceSchedule;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.wire.results.OpticLevel;
import io.fabrictwin.schemas.wire.results.OpticWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.Twin;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
        addHostsAndOptics(writer);
        writer.flush();
        addActions();
        open.store().rollUpAll();
    }

    /** All devices and ports, over some seconds of the run. */
    static Selection between(int fromS, int toS) {
        return new Selection(START.plusSeconds(fromS), START.plusSeconds(toS), Map.of())
                .with("fabric", SCOPE.fabric())
                .with("run", SCOPE.run())
                .with("device")
                .with("port")
                .with("host")
                .with("job", OperatorRecords.JOB)
                .with("scenario", OperatorRecords.SCENARIO);
    }

    /** Made up. The NIC of gpu-002 drops ten packets a second and restarts its counters once; the light at ncp-3 fades. */
    private static void addHostsAndOptics(BatchWriter writer) {
        for (int second = 0; second < SECONDS; second += 15) {
            long ns = TimeRange.unixNs(START.plusSeconds(second));
            for (int bad = 0; bad < 2; bad++) {
                long counted = (long) bad * (second < 180 ? second + 1000 : second - 180);
                writer.add(
                        SCOPE,
                        new FrameBuilder("gpu-00" + (1 + bad))
                                .put(Kind.NIC, "eth0", ns, Metric.DROPPED_PACKETS, 10 * counted)
                                .put(Kind.NIC, "eth0", ns, Metric.PFC_OUT_NS, 250_000_000 * counted)
                                .put(Kind.GPU, "0", ns, Metric.CLOCK_MHZ, 1980 - 900L * bad)
                                .put(Kind.COLLECTIVE, "0", ns, Metric.DURATION_NS, 9_000_000 - 4_000_000L * bad)
                                .build("hosts", ns));
                OpticLevel.Builder level = OpticLevel.newBuilder().setState(OpticLevel.State.NORMAL);
                writer.add(Results.newBuilder()
                        .setVersion(1)
                        .setFabric(SCOPE.fabric())
                        .setRun(SCOPE.run())
                        .setWindowEndNs(ns)
                        .setWindowNs(1_000_000_000L)
                        .addOptics(OpticWindow.newBuilder()
                                .setDevice("ncp-" + (2 + bad))
                                .setPort("made-up")
                                .setBiasMa(level.setValue(40))
                                .setTemperatureC(level.setValue(50))
                                .setRxDbm(level.setValue(-1 - bad * second / 40.0)
                                        .setUsual(-1)
                                        .setLimit(-10)))
                        .build());
            }
        }
    }

    private void addActions() {
        Signature ana = new Signature("ana", START);
        IncidentActions actions = new IncidentActions(open.store(), SCOPE);
        actions.apply(open.store().run(SCOPE).incidents(TimeRange.ALL).get(0), Set.of(), "reseated", ana);
        new MaintenanceSchedule(open.store(), SCOPE)
                .add(List.of("ncf-3"), START, START.plusSeconds(60), "upgrade", ana);
        open.store().putConsoleAddress(SCOPE, URI.create("https://twin.example.net"));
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
