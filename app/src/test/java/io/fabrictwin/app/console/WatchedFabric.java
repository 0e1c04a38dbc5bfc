package io.fabrictwin.app.console;

import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.kafka.TelemetryPublisher;
import io.fabrictwin.analytics.store.HostTable;
import io.fabrictwin.analytics.store.JobTable;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.analytics.testing.Waiting;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.app.pipeline.Pipeline;
import io.fabrictwin.app.pipeline.PipelineRole;
import io.fabrictwin.app.pipeline.TestSite;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.operations.status.Freshness;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * An emulated fabric, through Kafka, the twin, the sink and ClickHouse to a console. It began some minutes ago, so that
 * its faults have happened, and goes on in real time.
 */
final class WatchedFabric implements AutoCloseable {
    static final int REBOOT_S = 40;
    static final String JOB = "8812";

    /** What-if replays the last 120 windows, which then hold no fault's beginning, however fast the tests run. */
    private static final int AGE_S = 290;

    private static final String SCENARIO = """
            fabric: small
            duration: 1h
            telemetry: {period: 1s}
            jobs:
              - {name: ring, workload: all-reduce, ranks: 16, size: 400MB, compute: 150ms}
            faults:
              - {kind: reboot, part: ncf-1, at: 40s, for: 20s}
              - {kind: slow-receiver, part: ncp-2|eth-0, at: 75s, for: 20s, rate: 0.4}
              - {kind: telemetry-outage, part: ncp-6, at: 110s, for: 25s}
              - {kind: link-down, part: ncp-3|fab-2, at: 160s}
            """;

    final Scope scope;
    final String url;
    final String token;
    private final Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS).minusSeconds(AGE_S);
    private final Pipeline pipeline;
    private final Thread collector;
    private final CountDownLatch stopped = new CountDownLatch(1);

    WatchedFabric(Path folder) throws IOException {
        Config config =
                TestSite.in(folder, 1, "console: {listen: '127.0.0.1:0'}").config();
        DataDirectory directory = DataDirectory.at(folder.resolve("data"));
        scope = Scope.live(config.fabric());
        pipeline = Pipeline.open(config, directory, EnumSet.of(PipelineRole.ANALYTICS, PipelineRole.CONSOLE));
        pipeline.serve(scope);
        url = pipeline.notes().get(0).replaceFirst(".*(http://[^/]+/).*", "$1");
        token = directory.secret("console-token");
        collector = new Thread(this::collect, "the emulated collector");
        collector.start();
        addJob();
        StoredRun run = SharedStore.store().run(scope);
        Waiting.await("the twin to catch up", () -> {
            pipeline.check();
            return !Freshness.of(run.latestFabric(TimeRange.ALL), TimeRange.unixNs(Instant.now()))
                    .stale();
        });
    }

    Instant at(int second) {
        return start.plusSeconds(second);
    }

    Incident incident(IncidentKind kind) {
        return SharedStore.store().run(scope).incidents(TimeRange.ALL).stream()
                .filter(incident -> incident.getKind() == kind)
                .findFirst()
                .orElseThrow();
    }

    /** As an alert links to it. */
    String urlOf(IncidentKind kind) {
        return url + "incidents/" + incident(kind).getId() + "?fabric=" + scope.fabric() + "&run=" + scope.run();
    }

    private void collect() {
        try (VirtualRun run = new VirtualRun(ScenarioFile.parse("scenario.yaml", SCENARIO), start);
                TelemetryPublisher publisher =
                        TelemetryPublisher.start(pipeline.cluster(), RunKey.live(scope.fabric()), run.settings())) {
            for (Telemetry next = run.next(); next != null; next = run.next()) {
                if (stopped.await(next.arrivalNs() - TimeRange.unixNs(Instant.now()), TimeUnit.NANOSECONDS)) {
                    return;
                }
                publisher.put(next);
                if (next instanceof Tick && next.arrivalNs() > TimeRange.unixNs(at(AGE_S - 30))) {
                    publisher.put(new TargetStatus(
                            next.collector(),
                            next.arrivalNs(),
                            "ncf-9",
                            "gnmi",
                            TargetStatus.State.DISCONNECTED,
                            null,
                            null,
                            TargetStatus.Counts.NONE,
                            "connection refused"));
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Each leaf has a host on its first two ports. */
    private void addJob() {
        List<HostTable.Mapped> map = IntStream.range(0, 16)
                .mapToObj(port -> new HostTable.Mapped("ncp-" + port / 2 + "|eth-" + port % 2, "node-" + port / 2, ""))
                .toList();
        JobTable jobs = SharedStore.store().jobs(scope);
        jobs.hosts().replaceMap(map);
        jobs.add(List.of(new JobTable.Allocation(
                JOB,
                "pretrain",
                "ana",
                "RUNNING",
                TimeRange.unixNs(at(5)),
                null,
                map.stream().map(HostTable.Mapped::host).distinct().toList(),
                map.stream().map(HostTable.Mapped::port).toList())));
    }

    @Override
    public void close() {
        stopped.countDown();
        Waiting.await("the collector to stop", () -> !collector.isAlive());
        pipeline.close();
    }
}
