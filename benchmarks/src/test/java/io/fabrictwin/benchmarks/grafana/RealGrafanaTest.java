package io.fabrictwin.benchmarks.grafana;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.app.storage.GrafanaHint;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.junit.jupiter.Testcontainers;
import org.testcontainers.utility.MountableFile;

/** Provisions a real Grafana, which downloads its ClickHouse plugin, and runs every query through it. */
@Testcontainers(disabledWithoutDocker = true)
class RealGrafanaTest {
    private static final int PORT = 3000;

    private final ObjectMapper json = new ObjectMapper();
    private final HttpClient http = HttpClient.newHttpClient();
    private final String password = UUID.randomUUID().toString();

    @Test
    void grafanaLoadsTheFilesAndAnswersEveryQuery(@TempDir Path folder) throws Exception {
        try (DemoStore store = new DemoStore(folder);
                GenericContainer<?> grafana = new GenericContainer<>(GrafanaHint.IMAGE)) {
            org.testcontainers.Testcontainers.exposeHostPorts(
                    store.reader().url().getPort());
            grafana.withEnv(GrafanaHint.environment(store.reader()))
                    .withEnv("CLICKHOUSE_HOST", GenericContainer.INTERNAL_HOST_HOSTNAME)
                    .withEnv("GF_SECURITY_ADMIN_PASSWORD", password)
                    .withCopyFileToContainer(MountableFile.forHostPath(DemoStore.GRAFANA), "/etc/grafana/provisioning")
                    .withExposedPorts(PORT)
                    .waitingFor(Wait.forHttp("/api/search?tag=fabric-twin")
                            .withBasicCredentials("admin", password)
                            .forResponsePredicate(found -> found.split("\"dash-db\"", -1).length == 10 + 1)
                            .withStartupTimeout(Duration.ofMinutes(5)))
                    .start();
            URI base = URI.create("http://" + grafana.getHost() + ":" + grafana.getMappedPort(PORT));
            List<ShippedQuery> queries = ShippedQuery.readAll(DemoStore.GRAFANA);

            assertThat(send(request(base, "/api/datasources/uid/fabric-twin/health"))
                            .path("status")
                            .asText())
                    .isEqualTo("OK");
            assertThat(send(request(base, "/api/v1/provisioning/alert-rules")))
                    .hasSameSizeAs(queries.stream()
                            .filter(query -> query.use() == ShippedQuery.Use.ALERT)
                            .toList());
            for (ShippedQuery query : queries) {
                JsonNode result = send(request(base, "/api/ds/query")
                                .POST(HttpRequest.BodyPublishers.ofString(body(query))))
                        .at("/results/A");
                assertThat(result.path("error").asText()).as(query.toString()).isEmpty();
                if (query.use() != ShippedQuery.Use.ALERT) {
                    assertThat(result.at("/frames/0/data/values/0"))
                            .as(query.toString())
                            .isNotEmpty();
                }
            }
        }
    }

    private String body(ShippedQuery query) throws IOException {
        Selection selection = DemoStore.between(0, DemoStore.SECONDS);
        Map<String, Object> target = Map.of(
                "refId",
                "A",
                "datasource",
                Map.of("uid", "fabric-twin"),
                "editorType",
                "sql",
                "format",
                query.use() == ShippedQuery.Use.TIME_SERIES ? 0 : 1,
                "intervalMs",
                1000,
                "rawSql",
                selection.inBrowser(query.sql()));
        return json.writeValueAsString(Map.of(
                "from",
                Long.toString(selection.from().toEpochMilli()),
                "to",
                Long.toString(selection.to().toEpochMilli()),
                "queries",
                List.of(target)));
    }

    private HttpRequest.Builder request(URI base, String path) {
        return HttpRequest.newBuilder(base.resolve(path))
                .header("Content-Type", "application/json")
                .header(
                        "Authorization",
                        "Basic " + Base64.getEncoder().encodeToString(("admin:" + password).getBytes(UTF_8)));
    }

    private JsonNode send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return json.readTree(
                http.send(request.build(), HttpResponse.BodyHandlers.ofString()).body());
    }
}
