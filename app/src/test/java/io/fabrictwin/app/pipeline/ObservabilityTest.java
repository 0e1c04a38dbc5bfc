package io.fabrictwin.app.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.fabrictwin.analytics.testing.PeerProgram;
import io.fabrictwin.analytics.testing.Waiting;
import io.fabrictwin.embedded.FreePort;
import io.fabrictwin.emulator.live.DemoScenario;
import io.fabrictwin.emulator.serve.ServeOptions;
import io.fabrictwin.emulator.serve.ServedFabric;
import io.fabrictwin.emulator.topology.Preset;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ObservabilityTest {
    @Test
    void aRealPrometheusScrapesEachRoleAndTracesGoOutOverOtlp(@TempDir Path folder) throws Exception {
        List<String> traces = new CopyOnWriteArrayList<>();
        HttpServer otlp = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        otlp.createContext("/v1/traces", exchange -> {
            traces.add(new String(exchange.getRequestBody().readAllBytes(), ISO_8859_1));
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        otlp.start();
        int metricsPort = FreePort.find();
        Map<String, String> environment = Map.of(
                "OTEL_METRICS_EXPORTER", "prometheus",
                "OTEL_EXPORTER_PROMETHEUS_PORT", "" + metricsPort,
                "OTEL_EXPORTER_OTLP_ENDPOINT",
                        "http://127.0.0.1:" + otlp.getAddress().getPort(),
                "OTEL_TRACES_SAMPLER_ARG", "1",
                "OTEL_BSP_SCHEDULE_DELAY", "200");
        String scrape = "scrape_configs: [{job_name: twin, scrape_interval: 5s, static_configs: [{targets: ['127.0.0.1:"
                + metricsPort + "']}]}]";

        try (PeerProgram prometheus = new PeerProgram(
                        "prometheus",
                        FreePort.find(),
                        folder,
                        scrape,
                        "--storage.tsdb.path=" + folder.resolve("tsdb"));
                ServedFabric emulator = ServedFabric.start(DemoScenario.of(Preset.SMALL), ServeOptions.LOOPBACK);
                Launched run = Launched.with(
                        environment,
                        folder,
                        "run",
                        "--config",
                        site(folder, emulator).file())) {
            run.awaitOutput("Console: http://127.0.0.1:");
            for (String holds : new String[] {
                "fabric_twin_health{state='healthy'} == 1",
                "fabric_twin_collector_targets{state='synced'} == 12",
                "fabric_twin_collector_values_total > 0",
                "fabric_twin_sink_values_total > 0",
                "fabric_twin_lag{reader='twin'} >= 0",
                "fabric_twin_links{state='up'} == 64",
                "fabric_twin_latency_seconds{percentile='99',bound='high'} > 1e-6 < 1",
                "count({job='twin'}) < 100"
            }) {
                try {
                    Waiting.await(holds, () -> !query(prometheus, holds).isEmpty());
                } catch (AssertionError e) {
                    throw new AssertionError(run.err() + query(prometheus, "{job='twin'}"), e);
                }
            }
            // A span's name is field 5 of its message, so it follows the tag '*' and its length.
            Waiting.await("a frame's last span", () -> traces.toString().contains("*\5store"));
            assertThat(traces.toString()).contains("*\7collect", "*\4twin", "fabric-twin", "ncp-3");
            assertThat(run.stop().status()).isZero();
        } finally {
            otlp.stop(0);
        }
    }

    private static JsonNode query(PeerProgram prometheus, String query) throws InterruptedException {
        return prometheus
                .get("/api/v1/query?query=" + URLEncoder.encode(query, ISO_8859_1))
                .at("/data/result");
    }

    private static TestSite site(Path folder, ServedFabric emulator) throws IOException {
        return TestSite.in(
                folder,
                1,
                emulator.devices().stream()
                        .map(device -> device.name() + ": {address: '" + device.gnmi() + "'}")
                        .collect(Collectors.joining(", ", "sample-interval: 1s\ninsecure: true\ntargets: {", "}")));
    }
}
