package io.fabrictwin.app.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.testing.Waiting;
import io.fabrictwin.app.cli.SnmpSim;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.app.storage.StoreConfig;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.embedded.FreePort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunTest {
    private static final String IF_X_TABLE = "1.3.6.1.2.1.31.1.1.1";

    @TempDir
    Path folder;

    @Test
    void aRealBoxesCountersLandInTheStoreExactly() throws Exception {
        try (SnmpSim box = SnmpSim.serve(SnmpSim.CISCO)) {
            TestSite site = TestSite.in(folder, 1, """
                    sample-interval: 2s
                    targets: {ncs: {snmp: {address: '%s', community: %s}}}
                    """.formatted(box.address(), SnmpSim.CISCO));
            String counters = "SELECT name, arrayStringConcat(groupUniqArrayIf(value, metric = 'in_bytes')),"
                    + " arrayStringConcat(groupUniqArrayIf(value, metric = 'out_bytes'))"
                    + " FROM samples WHERE OURS AND run = 'live' AND metric IN ('in_bytes', 'out_bytes')"
                    + " GROUP BY name HAVING uniqExact(metric) = 2";

            Map<String, String> in = SnmpSim.column(SnmpSim.CISCO, IF_X_TABLE + ".6");
            Map<String, String> out = SnmpSim.column(SnmpSim.CISCO, IF_X_TABLE + ".10");
            List<String> captured = SnmpSim.frontPanelPorts(SnmpSim.CISCO, IF_X_TABLE + ".1").entrySet().stream()
                    .map(port -> port.getValue() + "\t" + in.get(port.getKey()) + "\t" + out.get(port.getKey()))
                    .toList();

            try (Launched run = Launched.in(folder, "run", "--config", site.file(), "--role", "collector,analytics")) {
                run.awaitOutput("running: collector, analytics");
                Waiting.await("the ports", () -> !site.query(counters).isEmpty());
                assertThat(run.stop().status()).isZero();
            }

            assertThat(site.query(counters)).hasSize(40).containsExactlyInAnyOrderElementsOf(captured);
        }
    }

    @Test
    void aQuestionIsAnsweredWhileTheConsoleAloneHoldsTheEmbeddedStore() throws Exception {
        Path data = folder.resolve("data");
        try (DataDirectory directory = DataDirectory.at(data).lock()) {
            OpenStore.serve(StoreConfig.EMBEDDED, directory).close();
        }
        Config config = Config.load(Files.writeString(folder.resolve("console.yaml"), "fabric: a"), Map.of());
        try (Pipeline unused = Pipeline.open(config, DataDirectory.at(data), Set.of(PipelineRole.CONSOLE))) {
            assertThat(Outcome.of("query", "SELECT count() FROM ticks", "--data-dir", data)
                            .out())
                    .isEqualToIgnoringNewLines("0");
        }
    }

    @Test
    void runningOutOfMemoryIsAFailureAndNoVerdict() throws Exception {
        try (Launched starved = Launched.with(
                Map.of("JAVA_TOOL_OPTIONS", "-Xmx24m"),
                folder,
                "emulate",
                "--preset",
                "ddc-32k",
                "--duration",
                "60s",
                "-o",
                folder.resolve("large.ftr"))) {
            Outcome outcome = starved.finish();
            assertThat(outcome.status()).isEqualTo(1);
            assertThat(outcome.err()).contains("out of memory", "-Xmx");
        }
    }

    @Test
    void aConfigWithoutTargetsSaysWhatToDo() throws IOException {
        Outcome outcome = Outcome.of("run", "--config", Files.writeString(folder.resolve("empty.yaml"), "fabric: a"));

        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err())
                .contains("names no targets", "--role analytics")
                .hasLineCount(1);
    }

    @Test
    void aKafkaThatIsNotThereGetsOneLine() throws IOException {
        String address = "127.0.0.1:" + FreePort.find();
        Path config = Files.writeString(
                folder.resolve("away.yaml"),
                "{kafka: {address: '%1$s'}, targets: {leaf: {address: '%1$s'}}}".formatted(address));

        Outcome outcome = Outcome.of("run", "--role", "collector", "--config", config);

        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).contains("cannot reach Kafka at " + address).hasLineCount(1);
    }

    @Test
    void aCollectorAloneNeedsAKafkaThatOthersCanReach() throws IOException {
        Path config = Files.writeString(folder.resolve("alone.yaml"), "targets: {leaf: {address: '127.0.0.1:1'}}");

        Outcome outcome = Outcome.of("run", "--role", "collector", "--config", config);

        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains("kafka.address").hasLineCount(1);
    }
}
