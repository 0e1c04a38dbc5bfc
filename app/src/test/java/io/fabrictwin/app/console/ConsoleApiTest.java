package io.fabrictwin.app.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.fabrictwin.analytics.store.HostTable;
import io.fabrictwin.analytics.store.JobTable;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.testing.PlayedScenario;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.schemas.telemetry.Scope;
import io.opentelemetry.api.metrics.MeterProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

class ConsoleApiTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String TOKEN = "0123456789abcdef";

    private static PlayedScenario fabric;
    private static ConsoleServer console;

    private record Reply(int status, String head, String body) {}

    @BeforeAll
    static void serveAFabricWithALinkDown() {
        fabric = new PlayedScenario(
                        PlayedScenario.BUSY_RING + "faults: [{kind: link-down, part: ncp-2|fab-3, at: 10s}]", 200)
                .playUntil(20);
        JobTable jobs = SharedStore.store().jobs(fabric.scope);
        jobs.hosts().replaceMap(List.of(new HostTable.Mapped("ncp-2|eth-0", "node-2", "")));
        jobs.add(List.of(new JobTable.Allocation(
                "7",
                "ring",
                "ana",
                "RUNNING",
                TimeRange.unixNs(fabric.start),
                null,
                List.of("node-2"),
                List.of("ncp-2|eth-0"))));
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
        List<ConsoleApi.Route> routes = new ConsoleApi(
                        SharedStore.store(),
                        Scope.live("default"),
                        List.of(),
                        MeterProvider.noop().get("test"))
                .routes();
        assertThat(described.get("paths").fieldNames())
                .toIterable()
                .hasSameElementsAs(Stream.concat(
                                routes.stream().map(route -> "/" + route.name()), ActionRoutesTest.paths().stream())
                        .toList());
        Map<String, String> asked = Map.of(
                "incident",
                "&id=" + get("incidents", "").at("/incidents/0/id").asText(),
                "device",
                "&name=ncp-2",
                "link",
                "&name=ncp-2%7Cfab-3",
                "port",
                "&name=ncp-2%7Ceth-0",
                "host",
                "&name=node-2",
                "part",
                "&name=node-2",
                "search",
                "&q=ncp-2%7C",
                "counters",
                "&of=link&name=ncp-2%7Cfab-3",
                "job",
                "&name=7");
        for (ConsoleApi.Route route : routes) {
            String method = route.method().name();
            Reply reply = sendBody(
                    console,
                    method + " " + path(route.name(), "&at=" + fabric.at(20) + asked.getOrDefault(route.name(), "")),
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
            assertThat(SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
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
    void aCountersRateIsWhatTheTwinMadeOfIt() throws IOException {
        String port = "&of=port&name=ncp-2%7Ceth-0&from=" + fabric.at(0) + "&to=" + fabric.at(9);
        JsonNode bytes = get("counters", port)
                .get("counters")
                .valueStream()
                .filter(counter -> counter.get("metric").asText().equals("out_bytes"))
                .findAny()
                .orElseThrow();
        double twinsBits = get("history", port)
                .at("/columns/out_bps_avg")
                .valueStream()
                .mapToDouble(JsonNode::asDouble)
                .average()
                .orElseThrow();

        assertThat(8
                        * bytes.at("/series/columns/value")
                                .valueStream()
                                .mapToDouble(JsonNode::asDouble)
                                .average()
                                .orElseThrow())
                .isPositive()
                .isCloseTo(twinsBits, withinPercentage(15));
    }

    @Test
    void aNameOfEachKindIsFoundAndToldApart() throws IOException {
        Map<String, String> kinds = Map.of(
                "ncp-2",
                "device",
                "ncp-2|fab-3",
                "link",
                "ncp-2|eth-0",
                "port",
                "ncp-1|ncp-2|eth-0|0",
                "voq",
                "node-2",
                "host");
        for (Map.Entry<String, String> each : kinds.entrySet()) {
            String name = URLEncoder.encode(each.getKey(), UTF_8);
            assertThat(get("part", "&name=" + name).get("kind").asText()).isEqualTo(each.getValue());
            assertThat(get("search", "&q=" + name).at("/matches/0").toString())
                    .contains(each.getValue(), '"' + each.getKey() + '"');
        }
        assertThat(get("search", "&q=ANA").findValuesAsText("kind")).contains("job");
        assertThat(get("search", "&q=link+down").findValuesAsText("kind")).containsExactly("incident");
        assertThat(get("device", "&name=ncp_2").get("error").asText()).contains("did you mean 'ncp-2'");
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
        for (String route : List.of("incidents", "maintenance", "jobs")) {
            assertThat(send(console, "GET " + path(route, "&run=lvie")).status())
                    .as(route)
                    .isEqualTo(404);
        }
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
                new ConsoleApi(
                        SharedStore.store(),
                        Scope.live("default"),
                        List.of(),
                        MeterProvider.noop().get("test")),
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
