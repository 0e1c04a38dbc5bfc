package io.fabrictwin.app.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.testing.SharedServers;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.analytics.testing.Waiting;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.emulator.live.DemoScenario;
import io.fabrictwin.emulator.serve.ServeOptions;
import io.fabrictwin.emulator.serve.ServedDevice;
import io.fabrictwin.emulator.serve.ServedFabric;
import io.fabrictwin.emulator.topology.Preset;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

/** The configs that Compose and the chart give the product, on real servers, with only the addresses changed. */
class DeployTest {
    private static final Path DEPLOY = Path.of(System.getProperty("project.root"), "deploy");
    private static final String TOKEN = "0123456789abcdef";

    private final String fabric = SharedStore.newScope().fabric();
    private final Path password = DataDirectory.at(SharedStore.dataDir()).secretFile("clickhouse-writer");

    @TempDir
    Path folder;

    @Test
    void theComposeConfigWatchesTheEmulator() throws IOException {
        try (ServedFabric emulator = emulator()) {
            String yaml = Files.readString(DEPLOY.resolve("compose/fabric.yaml"))
                    .replace("kafka:9092", SharedServers.kafkaAddress() + "\n  topic-prefix: " + fabric)
                    .replace(
                            "http://clickhouse:8123",
                            SharedStore.readerSettings().url().toString())
                    .replace("0.0.0.0:8470", "127.0.0.1:0");
            for (int i = 0; i < emulator.devices().size(); i++) {
                yaml = yaml.replace(
                        "emulator:" + (19_339 + i), emulator.devices().get(i).gnmi());
            }
            Path file = Files.writeString(folder.resolve("fabric.yaml"), yaml + "fabric: " + fabric);
            Config config = Config.load(
                    file, Map.of("WRITER_PASSWORD", Files.readString(password).strip(), "CONSOLE_TOKEN", TOKEN));

            try (Pipeline unused = start(config, EnumSet.allOf(PipelineRole.class))) {
                awaitHealthy(1);
            }
        }
    }

    @Test
    void theChartsRolesAndShardsMakeOnePipeline() throws Exception {
        try (ServedFabric emulator = emulator();
                Parts pods = new Parts()) {
            List<String> values = new ArrayList<>(List.of(
                    "image.repository=fabric-twin",
                    "existingSecret=twin",
                    "collector.replicas=2",
                    "config.fabric=" + fabric,
                    "config.kafka.topic-prefix=" + fabric,
                    "config.kafka.address=" + SharedServers.kafkaAddress(),
                    "config.clickhouse.url=" + SharedStore.readerSettings().url(),
                    "config.sample-interval=1s",
                    "config.console.insecure=true",
                    "config.insecure=true"));
            for (ServedDevice device : emulator.devices()) {
                values.add("targets." + device.name() + ".address=" + device.gnmi());
            }
            Files.copy(password, folder.resolve("clickhouse-password"));
            Files.writeString(folder.resolve("console-token"), TOKEN);
            for (Map.Entry<String, JsonNode> entry : renderedConfigMap(values).properties()) {
                Files.writeString(
                        folder.resolve(entry.getKey()),
                        entry.getValue()
                                .asText()
                                .replace("/run/secrets/fabric-twin/", "")
                                .replace("0.0.0.0:8470", "127.0.0.1:0"));
            }
            Path file = folder.resolve("fabric.yaml");

            pods.add(start(Config.load(file, Map.of()), Set.of(PipelineRole.ANALYTICS)));
            pods.add(start(Config.load(file, Map.of()), Set.of(PipelineRole.CONSOLE)));
            pods.add(start(Config.load(file, Map.of("SHARD", "0")), Set.of(PipelineRole.COLLECTOR)));
            pods.add(start(Config.load(file, Map.of("SHARD", "1")), Set.of(PipelineRole.COLLECTOR)));
            awaitHealthy(2);
        }
    }

    private static JsonNode renderedConfigMap(List<String> values) throws IOException, InterruptedException {
        Process helm;
        try {
            helm = new ProcessBuilder(
                            "helm",
                            "template",
                            "twin",
                            DEPLOY.resolve("helm/fabric-twin").toString(),
                            "--show-only",
                            "templates/config.yaml",
                            "--set",
                            String.join(",", values))
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            return abort("helm is not on PATH");
        }
        String rendered = new String(helm.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(helm.waitFor()).isZero();
        return new ObjectMapper().valueToTree(new Yaml().load(rendered)).get("data");
    }

    private static ServedFabric emulator() {
        return ServedFabric.start(DemoScenario.of(Preset.SMALL), ServeOptions.LOOPBACK);
    }

    private Pipeline start(Config config, Set<PipelineRole> roles) {
        Pipeline pipeline = Pipeline.open(config, DataDirectory.at(folder.resolve("unused")), roles);
        RunKey flow = RunKey.live(config.fabric());
        pipeline.serve(flow.scope());
        if (roles.contains(PipelineRole.COLLECTOR)) {
            pipeline.collect(flow, config.collector(), config.settings());
        }
        return pipeline;
    }

    private void awaitHealthy(int collectors) throws IOException {
        TestSite site = new TestSite(fabric, TestSite.in(folder, 1, "").file());
        Waiting.await(
                "a healthy window of all 12 devices",
                () -> !site.query(
                                "SELECT 1 FROM fabric_windows WHERE OURS AND health = 'healthy' AND devices_reporting = 12")
                        .isEmpty());
        Waiting.await(
                "each device's status, from one collector",
                () -> site.query(
                                "SELECT uniqExact(collector), uniqExact(collector, device) FROM target_statuses WHERE OURS")
                        .equals(List.of(collectors + "\t12")));
        assertThat(folder.resolve("unused"))
                .as("a container's file system is read-only")
                .doesNotExist();
    }
}
