package io.fabrictwin.app.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import io.fabrictwin.app.storage.SharedStore;
import io.fabrictwin.app.storage.StoredScenario;
import io.fabrictwin.schemas.input.YamlFile;
import io.opentelemetry.api.metrics.MeterProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

class ConsoleApiTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String TOKEN = "0123456789abcdef";

    private static StoredScenario fabric;
    private static ConsoleServer console;

    private record Reply(int status, String head, String body) {}

    @BeforeAll
    static void serveAFabricWithALinkDown() {
        fabric = new StoredScenario(
                        StoredScenario.BUSY_RING + "faults: [{kind: link-down, part: ncp-2|fab-3, at: 10s}]", 200)
                .playUntil(20);
        console = start("{listen: '127.0.0.1:0', allowed-hosts: [twin.example]}", List.of());
    }

    @AfterAll
    static void stop() {
        console.close();
    }

    @Test
    void everyRouteAnswersAsItsOpenApiDescriptionSays() throws IOException {
        JsonNode described = JSON.valueToTree(
                new Yaml().load(send(console, "GET /api/v1/openapi.yaml").body()));
        List<ConsoleApi.Route> routes =
                new ConsoleApi(SharedStore.store(), MeterProvider.noop().get("test")).routes();
        assertThat(described.get("paths").fieldNames())
                .toIterable()
                .containsExactlyInAnyOrderElementsOf(
                        routes.stream().map(route -> "/" + route.name()).toList());

        for (ConsoleApi.Route route : routes) {
            String method = route.method().name();
            Reply reply = sendBody(
                    console,
                    method + " " + path(route.name(), "&at=" + fabric.at(20)),
                    "{\"drain\": [\"ncf-0\"]}",
                    "Content-Type: application/json");
            ObjectNode schema = described
                    .get("paths")
                    .get("/" + route.name())
                    .elements()
                    .next()
                    .at("/responses/200/content/application~1json/schema")
                    .deepCopy();
            schema.set("components", described.get("components"));

            assertThat(reply.status()).as(reply.body()).isEqualTo(200);
            assertThat(JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
                            .getSchema(schema)
                            .validate(JSON.readTree(reply.body())))
                    .as(route.name())
                    .isEmpty();
        }
    }

    @Test
    void staleDataIsNeverHealthy() throws IOException {
        assertThat(get("overview", "&at=" + fabric.at(8)).get("health").asText())
                .isEqualTo("healthy");
        assertThat(get("overview", "").get("health").asText()).isEqualTo("unknown");
        assertThat(get("overview", "").get("age_s").asDouble()).isGreaterThan(170);
    }

    @Test
    void theMatrixShowsTheLinkOnlyOnceItIsDown() throws IOException {
        assertThat(get("matrix", "&at=" + fabric.at(8)).get("cells"))
                .hasSize(32)
                .allMatch(cell -> cell.get("down").asInt() == 0);
        assertThat(get("matrix", "").get("cells"))
                .filteredOn(cell -> cell.get("down").asInt() > 0)
                .singleElement()
                .matches(cell ->
                        cell.get("row").asInt() == 2 && cell.get("column").asInt() == 1);
    }

    @Test
    void aRequestForTooMuchOrForNonsenseIsRefused() throws IOException {
        assertThat(send(console, "GET " + path("latency", "&from=2001-01-01T00:00:00Z"))
                        .body())
                .contains("at most 2000 seconds");
        assertThat(send(console, "GET " + path("incidents", "&to=yesterday")).status())
                .isEqualTo(400);
        assertThat(send(console, "GET " + path("matrix", "&rows=9-x")).status()).isEqualTo(400);
        assertThat(send(console, "GET /api/v1/overview?fabric=x%27%20OR%201=1--")
                        .status())
                .isEqualTo(404);
    }

    @Test
    void foreignHostsAndOriginsAreRefused() throws IOException {
        assertThat(send(console, "GET /api/v1/runs", "Host: rebound.example").status())
                .isEqualTo(403);
        assertThat(send(console, "GET /", "Host: rebound.example").status()).isEqualTo(403);
        assertThat(send(console, "GET /api/v1/runs", "Origin: http://other.example")
                        .status())
                .isEqualTo(403);
        assertThat(send(console, "GET /api/v1/runs", "Host: twin.example", "Origin: https://twin.example")
                        .status())
                .isEqualTo(200);
        assertThat(send(console, "GET /").head()).contains("Content-Security-Policy: default-src 'self'");
    }

    @Test
    void anAddressBeyondLoopbackNeedsAToken() {
        assertThatThrownBy(() -> start("listen: '0.0.0.0:0'", List.of())).hasMessageContaining("set console.token");
    }

    @Test
    void aTokenGuardsTheApiButNotHealthOrReadiness() throws IOException {
        try (ConsoleServer guarded = start("{listen: '127.0.0.1:0', token: " + TOKEN + "}", List.of("Kafka is away"))) {
            assertThat(send(guarded, "GET /api/v1/runs").status()).isEqualTo(401);
            assertThat(send(guarded, "GET /api/v1/runs", "Authorization: Bearer " + TOKEN + "0")
                            .status())
                    .isEqualTo(401);
            assertThat(send(guarded, "GET /api/v1/runs", "Authorization: Bearer " + TOKEN)
                            .status())
                    .isEqualTo(200);
            assertThat(send(guarded, "GET /healthz").status()).isEqualTo(200);
            assertThat(send(guarded, "GET /readyz"))
                    .matches(reply -> reply.status() == 503 && reply.body().contains("Kafka is away"));
        }
        assertThat(send(console, "GET /readyz").status()).isEqualTo(200);
    }

    @Test
    void aBusyPortGetsOneClearLine() {
        assertThatThrownBy(() ->
                        start("listen: '127.0.0.1:" + URI.create(console.url()).getPort() + "'", List.of()))
                .hasMessageContaining("the port is busy");
    }

    private static ConsoleServer start(String config, List<String> waitingFor) {
        return ConsoleServer.start(
                ConsoleSettings.read(YamlFile.parse("c.yaml", config)),
                new ConsoleApi(SharedStore.store(), MeterProvider.noop().get("test")),
                () -> waitingFor);
    }

    private static String path(String route, String more) {
        return "/api/v1/" + route + "?fabric=" + fabric.scope.fabric() + more;
    }

    private static JsonNode get(String route, String more) throws IOException {
        return JSON.readTree(send(console, "GET " + path(route, more)).body());
    }

    private static Reply send(ConsoleServer server, String request, String... headers) throws IOException {
        return sendBody(server, request, "", headers);
    }

    /** Over a plain socket, since Java's client will not send a Host of one's choosing. */
    private static Reply sendBody(ConsoleServer server, String request, String body, String... headers)
            throws IOException {
        String given = String.join("\r\n", headers) + (headers.length > 0 ? "\r\n" : "");
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(server.url()).getPort())) {
            socket.getOutputStream()
                    .write((request + " HTTP/1.0\r\n" + (given.contains("Host:") ? "" : "Host: localhost\r\n") + given
                                    + "Content-Length: " + body.length() + "\r\n\r\n" + body)
                            .getBytes(UTF_8));
            String[] reply = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
            return new Reply(Integer.parseInt(reply[0].substring(9, 12)), reply[0], reply[1]);
        }
    }
}
