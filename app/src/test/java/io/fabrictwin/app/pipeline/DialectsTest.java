package io.fabrictwin.app.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.kafka.Flow;
import io.fabrictwin.analytics.store.StoredRun;
import io.fabrictwin.analytics.store.TimeRange;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.app.emulate.ServedReport;
import io.fabrictwin.app.output.Json;
import io.fabrictwin.app.storage.DataDirectory;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.emulator.serve.ServeOptions;
import io.fabrictwin.emulator.serve.ServedFabric;
import io.fabrictwin.schemas.telemetry.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The emulator's dialects and the collectors' profiles are written apart. Here they meet, over sockets. */
class DialectsTest {
    private static final int DEVICES = 8;
    private static final Scenario SCENARIO = ScenarioFile.parse("test", """
            fabric: {leaves: 4, link-speed: 200G}
            jobs: [{workload: permutation, size: 240MB, compute: 30ms}]
            faults:
              - {kind: link-down, part: 'ncp-0|fab-2', at: 1s}
              - {kind: isolation, part: 'ncp-1|fab-1', at: 1s}
              - {kind: device-down, part: ncf-3, at: 2s}
            """);

    /** SONiC's clock runs fast, since it looks at its links only twice a minute. */
    @ParameterizedTest
    @CsvSource({"EOS, 1, ncp-0|2, ncp-1|1", "SONIC, 10, ncp-0|PORT2, ncp-1|PORT1"})
    void theScriptedFaultsReachTheStore(Dialect dialect, int speed, String down, String isolated, @TempDir Path folder)
            throws IOException {
        Instant start = Instant.now();
        InstantSource clock =
                () -> start.plus(Duration.between(start, Instant.now()).multipliedBy(speed));
        try (ServedFabric fabric = ServedFabric.start(SCENARIO, ServeOptions.LOOPBACK.speaking(dialect), clock)) {
            Path targets = folder.resolve("targets.yaml");
            ServedReport.of(fabric, dialect).writeConfig(targets, SCENARIO, fabric.settings());
            Config config = TestSite.in(folder, 1, Files.readString(targets)).config();
            Scope scope = Scope.live(config.fabric());
            var roles = EnumSet.of(PipelineRole.COLLECTOR, PipelineRole.ANALYTICS);
            try (Pipeline pipeline = Pipeline.open(config, DataDirectory.at(folder.resolve("data")), roles)) {
                pipeline.analyse();
                pipeline.collect(Flow.newAttempt(scope), config.collector(), config.settings());
                StoredRun run = pipeline.store().run(scope);
                TestSite.await("every device", () -> reporting(run) == DEVICES);
                String calm = dialect == Dialect.EOS ? "4 leaves give no VOQ bytes" : "no open incidents";
                TestSite.await(
                        calm,
                        () -> run.latestFabric(TimeRange.ALL)
                                .value()
                                .getReason()
                                .endsWith(calm));

                fabric.beginScript();

                List<String> scripted = List.of("link_down " + down, "link_isolated " + isolated, "device_down ncf-3");
                TestSite.await(scripted.toString(), () -> openIncidents(run).containsAll(scripted));
                assertThat(openIncidents(run))
                        .as("%s", run.incidents(TimeRange.ALL))
                        // A starved machine may make a true gap.
                        .filteredOn(incident -> !incident.startsWith("telemetry_gap"))
                        .containsExactlyInAnyOrderElementsOf(scripted);
            }
        }
    }

    private static int reporting(StoredRun run) {
        var latest = run.latestFabric(TimeRange.ALL);
        return latest == null || latest.value().getLinksUp() == 0
                ? 0
                : latest.value().getDevicesReporting();
    }

    private static List<String> openIncidents(StoredRun run) {
        return run.incidents(TimeRange.ALL).stream()
                .filter(incident -> !incident.hasEndNs())
                .map(incident -> Json.label(incident.getKind()) + " " + incident.getSubject())
                .toList();
    }
}
