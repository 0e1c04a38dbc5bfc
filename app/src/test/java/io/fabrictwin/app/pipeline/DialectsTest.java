package io.fabrictwin.app.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.testing.Waiting;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.app.emulate.ServedReport;
import io.fabrictwin.collectors.gnmi.profile.GnmiProfile;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.dialect.Layout;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.emulator.serve.ServeOptions;
import io.fabrictwin.emulator.serve.ServedFabric;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.schemas.telemetry.Scope;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The emulator's dialects and the collectors' profiles are written apart. Here they meet, over sockets. */
class DialectsTest {

    private static final Scenario SCENARIO = ScenarioFile.parse("test", """
            fabric: {leaves: 4, link-speed: 200G}
            jobs: [{workload: permutation, size: 240MB, compute: 30ms}]
            faults:
              - {kind: link-down, part: 'ncp-0|fab-2', at: 1s}
              - {kind: isolation, part: 'ncp-1|fab-1', at: 1s}
              - {kind: reboot, part: ncf-3, at: 2s, for: 1h}
            """);

    /** The clocks of SONiC and IOS XR run fast, since some of their figures are refreshed only twice a minute. */
    @ParameterizedTest
    @Execution(ExecutionMode.CONCURRENT)
    @CsvSource({
        "EOS, 1, 8, ncp-0|2, ncp-1|1, ncf-3",
        "SONIC, 10, 8, ncp-0|PORT2, ncp-1|PORT1, ncf-3",
        "FBOSS, 5, 8, ncp-0|fab1/1/3, ncp-1|fab1/1/2, ncf-3",
        "IOSXR, 10, 4, chassis/0/0/CPU0/0|2, chassis/0/0/CPU0/1|1, chassis-asic-0-22-1"
    })
    void theScriptedFaultsReachTheStore(
            Dialect dialect,
            int speed,
            int devices,
            String down,
            String isolated,
            String rebooted,
            @TempDir Path folder)
            throws IOException {
        Instant start = Instant.now();
        InstantSource clock =
                () -> start.plus(Duration.between(start, Instant.now()).multipliedBy(speed));
        // The first three elements share a supervisor.
        Layout layout = dialect == Dialect.SONIC ? new Layout(1, 3, false) : dialect.usualLayout();
        try (ServedFabric fabric = ServedFabric.start(SCENARIO, ServeOptions.loopback(dialect, layout), clock)) {
            Path targets = folder.resolve("targets.yaml");
            ServedReport.of(fabric, dialect).writeConfig(targets, SCENARIO, fabric.settings());
            Config config = TestSite.in(
                            folder,
                            1,
                            Files.readString(targets).replace("profile: iosxr", "profile: " + fastIosXr(folder)))
                    .config();
            Scope scope = Scope.live(config.fabric());
            var roles = EnumSet.of(PipelineRole.COLLECTOR, PipelineRole.ANALYTICS);
            try (Pipeline pipeline = Pipeline.open(config, DataDirectory.at(folder.resolve("data")), roles)) {
                pipeline.analyse();
                pipeline.collect(RunKey.newAttempt(scope), config.collector(), config.settings());
                StoredRun run = pipeline.store().run(scope);
                Waiting.await("every device", () -> reporting(run) == devices);
                String calm = dialect == Dialect.EOS
                        ? "4 leaves give no VOQ bytes, so an incast may not show"
                        : "no open incidents";
                Waiting.await(
                        calm,
                        () -> run.latestFabric(TimeRange.ALL)
                                .value()
                                .getReason()
                                .endsWith(calm));

                fabric.beginScript();

                List<String> scripted =
                        List.of("link_down " + down, "link_isolated " + isolated, "device_down " + rebooted);
                Waiting.await(scripted.toString(), () -> openIncidents(run).containsAll(scripted));
                assertThat(openIncidents(run))
                        .as("%s", run.incidents(TimeRange.ALL))
                        // A starved machine may make a true gap.
                        .filteredOn(incident -> !incident.startsWith("telemetry_gap"))
                        .containsExactlyInAnyOrderElementsOf(scripted);
            }
        }
    }

    /** The built-in profile, but sampled ten times as often, in step with the clock. */
    private static Path fastIosXr(Path folder) throws IOException {
        try (InputStream in =
                Objects.requireNonNull(GnmiProfile.class.getResourceAsStream("/profiles/gnmi/iosxr.yaml"))) {
            return Files.writeString(
                    folder.resolve("fast.yaml"),
                    new String(in.readAllBytes(), StandardCharsets.UTF_8)
                            .replace("min-interval: 10s", "min-interval: 1s"));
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
