package io.fabrictwin.collectors.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.net.httpserver.HttpServer;
import io.fabrictwin.collectors.runtime.Collector;
import io.fabrictwin.collectors.runtime.CollectorSettings;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.http.HttpClient;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SubmissionPublisher;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrometheusSourceTest {
    private final BlockingQueue<Telemetry> records = new LinkedBlockingQueue<>();

    @TempDir
    Path folder;

    /** The real exporter is scraped by us and by the real server, and both ways must give the same readings. */
    @Test
    @Timeout(120)
    void debiansExporterAndServerGiveTheSameReadings() throws Exception {
        for (String program : List.of("prometheus", "prometheus-node-exporter")) {
            assumeTrue(Files.isExecutable(Path.of("/usr/bin", program)), program + " is not installed");
        }
        Files.writeString(folder.resolve("nccl.prom"), """
    nccl_collective_exec_time_microseconds{node="gpu-1",gpu="GPU0",comm_name="DP \\"0\\"",n_nodes="2",collective="AllReduce",message_size="4-5GB"} 9498.47
    """);
        String exporter = "127.0.0.1:" + freePort();
        String server = "127.0.0.1:" + freePort();
        Path config = Files.writeString(
                folder.resolve("prometheus.yaml"),
                "scrape_configs: [{job_name: node, scrape_interval: 1s, static_configs: [{targets: ['%s'], labels: {site: a}}]}]"
                        .formatted(exporter));
        Process node = start(
                "prometheus-node-exporter",
                "--web.listen-address=" + exporter,
                "--collector.disable-defaults",
                "--collector.stat",
                "--collector.ethtool",
                "--collector.textfile",
                "--collector.textfile.directory=" + folder);
        Process prometheus = start(
                "prometheus",
                "--web.listen-address=" + server,
                "--config.file=" + config,
                "--storage.tsdb.path=" + folder.resolve("tsdb"));
        try {
            Frame scraped = first("nodes: {scrape: 'http://%s/metrics', interval: 1s}".formatted(exporter));
            Frame queried =
                    first("site: {server: 'http://%s', selector: 'site=\"a\"', interval: 1s}".formatted(server));

            for (Frame frame : List.of(scraped, queried)) {
                Readings collectives = frame.readings(Kind.COLLECTIVE);
                assertThat(frame.device() + " " + collectives.name(0)).isEqualTo("gpu-1 GPU0|DP \"0\"|AllReduce|4-5GB");
                assertThat(collectives.number(0, Metric.DURATION_NS)).isEqualTo(9_498_470);
            }
            assertThat(source("scrape: 'http://%s/metrics'".formatted(exporter))
                            .probe("nodes")
                            .frames())
                    .anyMatch(frame -> frame.readings(Kind.HOST).has(Metric.BOOT_TIME_S));

            ServerQueries queries = new ServerQueries(source("server: 'http://%s'".formatted(server)), new Tally());
            HttpClient client = HttpClient.newHttpClient();
            assertThat(Stream.concat(queries.ask(client).stream(), queries.ask(client).stream())
                            .filter(frame -> frame.device().equals("gpu-1"))
                            .map(Frame::arrivalNs))
                    .isNotEmpty()
                    .doesNotHaveDuplicates();
        } finally {
            node.destroyForcibly().waitFor();
            prometheus.destroyForcibly().waitFor();
        }
    }

    @Test
    @Timeout(60)
    void hostsThatFailAreNamedAndSendNothing() throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                String host = exchange.getRequestURI().getPath();
                boolean allowed =
                        "Bearer sesame".equals(exchange.getRequestHeaders().getFirst("Authorization"));
                exchange.sendResponseHeaders(!allowed || host.equals("/h2") ? 503 : 200, 0);
                exchange.getResponseBody()
                        .write((host.equals("/h3")
                                        ? "<html>\n"
                                        : "broken{\nnode_boot_time_seconds x\nnode_boot_time_seconds 17\n")
                                .getBytes(UTF_8));
            }
        });
        server.start();
        List<String> heard = new ArrayList<>();
        try (Collector collector =
                collector("nodes: {scrape: 'http://127.0.0.1:%d/{host}', hosts: 'h[1-3]', interval: 1s, token: sesame}"
                        .formatted(server.getAddress().getPort()))) {
            collector.start();
            while (true) {
                Telemetry record = records.take();
                if (record instanceof Frame frame) {
                    heard.add(frame.device());
                } else if (record instanceof TargetStatus status
                        && status.lastError().contains("2 of 3")
                        && !heard.isEmpty()) {
                    assertThat(status.lastError())
                            .isEqualTo("h2 answered with HTTP 503; check the URL; 2 of 3 hosts give no data: h[2-3]");
                    assertThat(status.counts().badValues()).isPositive();
                    break;
                }
            }
        } finally {
            server.stop(0);
        }
        assertThat(heard).containsOnly("h1");
    }

    @Test
    void aBodyPastItsLimitIsRefused() {
        LimitedBody body = new LimitedBody(1);
        try (SubmissionPublisher<List<ByteBuffer>> publisher = new SubmissionPublisher<>(Runnable::run, 4)) {
            publisher.subscribe(body);
            publisher.submit(List.of(ByteBuffer.allocate((1 << 20) + 1)));
        }

        assertThatThrownBy(body.getBody().toCompletableFuture()::join).hasMessageContaining("limit of 1 MiB");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
    interval: 15s;                       give either scrape
    scrape: 'http://{host}:9100';        goes with the key hosts
    server: 'prom:9090';                 is not a URL
    server: 'http://u:sesame@prom:9090'; not in the URL
    """)
    void aWrongSourceIsRefusedWithItsCause(String yaml, String cause) {
        assertThatThrownBy(() -> source(yaml)).hasMessageContaining(cause).hasMessageNotContaining("sesame");
    }

    private static PrometheusSource source(String yaml) {
        return PrometheusSource.read(YamlFile.parse("config", yaml));
    }

    private Collector collector(String source) {
        records.clear();
        return new Collector(
                CollectorSettings.read(
                        YamlFile.parse("config", "sample-interval: 200ms\nprometheus: {" + source + "}")),
                records::offer);
    }

    private Frame first(String source) throws InterruptedException {
        try (Collector collector = collector(source)) {
            collector.start();
            while (true) {
                if (records.take() instanceof Frame frame
                        && frame.readings(Kind.COLLECTIVE).rows() > 0) {
                    return frame;
                }
            }
        }
    }

    private Process start(String... command) throws IOException {
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(command[0] + ".log").toFile())
                .start();
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
