package io.fabrictwin.app.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.testing.PlayedScenario;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.schemas.input.Secret;
import io.fabrictwin.schemas.telemetry.Scope;
import io.grpc.util.CertificateUtils;
import io.javalin.http.HandlerType;
import io.opentelemetry.api.metrics.MeterProvider;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;

class ActionRoutesTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String TOKEN = "0123456789abcdef";
    private static final String[] LOGGED_IN = {"Authorization", "Bearer " + TOKEN};
    private static final HttpClient CLIENT = HttpClient.newHttpClient();

    private static PlayedScenario fabric;
    private static ConsoleServer console;
    private static JsonNode described;
    private static String incident;

    @BeforeAll
    static void serveAFabricWithALinkDown() throws Exception {
        fabric = new PlayedScenario(
                        PlayedScenario.BUSY_RING + "faults: [{kind: link-down, part: ncp-2|fab-3, at: 10s}]", 20)
                .playUntil(20);
        incident = SharedStore.store()
                .run(fabric.scope)
                .incidents(TimeRange.ALL)
                .get(0)
                .getId();
        console = start(settings("listen: '127.0.0.1:0'").withGeneratedToken(new Secret(TOKEN)));
        described =
                JSON.valueToTree(new Yaml().load(send("GET", "openapi.yaml", "").body()));
    }

    @AfterAll
    static void stop() {
        console.close();
    }

    static List<String> paths() {
        return Stream.concat(Stream.of("/session"), routes().stream().map(route -> "/" + route.name()))
                .toList();
    }

    @Test
    void everyChangeNeedsTheTokenOnLoopbackTooAndNoOtherSiteMakesOne() throws Exception {
        for (ActionRoutes.Route route : routes()) {
            String path = route.name().replace("{id}", incident);
            if (route.method().equals(HandlerType.POST)) {
                assertThat(send("POST", path, "{}").statusCode()).as(path).isEqualTo(401);
                assertThat(send("POST", path, "{}", "Authorization", "Bearer " + TOKEN + "0")
                                .statusCode())
                        .isEqualTo(401);
                assertThat(send("POST", path, "{}", LOGGED_IN[0], LOGGED_IN[1], "Origin", "http://127.0.0.1:1")
                                .statusCode())
                        .isEqualTo(403);
                assertThat(send("POST", path, "{}", LOGGED_IN[0], LOGGED_IN[1], "Sec-Fetch-Site", "same-site")
                                .statusCode())
                        .isEqualTo(403);
            }
        }
        assertThat(send("GET", "session", "").body()).isEqualTo("{\"can_read\":true,\"can_change\":false}");
        assertThat(call("get", "session", "", "").get("can_change").asBoolean()).isTrue();
        assertThat(send("GET", "maintenance", "").statusCode()).isEqualTo(200);
    }

    @Test
    void anIncidentIsAcknowledgedAnnotatedAndClosedWithWhoAndWhen() throws Exception {
        String route = "incidents/{id}/actions";
        call("post", route, incident, "{'action': 'acknowledge', 'by': 'ana', 'text': '<b>two\\nlines</b>'}");
        call("post", route, incident, "{'action': 'close'}");

        JsonNode handling = call("get", route, incident, "");
        assertThat(handling.at("/acknowledged/by").asText()).isEqualTo("ana");
        assertThat(Instant.parse(handling.at("/acknowledged/at").asText())).isBetween(fabric.start, Instant.now());
        assertThat(handling.at("/notes/0/text").asText()).isEqualTo("<b>two\nlines</b>");
        assertThat(handling.at("/closed/by").asText()).isEqualTo("api");
        assertThat(call("post", route, incident, "{'action': 'reopen'}")
                        .get("closed")
                        .isNull())
                .isTrue();
    }

    @Test
    void windowsAreAddedListedAndEnded() throws Exception {
        JsonNode cable = call("post", "maintenance", "", "{'parts': ['ncp-2|fab-3'], 'for': '2h', 'by': 'ana'}")
                .at("/windows/0");
        JsonNode waves = call(
                        "post", "maintenance/plans", "", "{'waves': [['ncf-0'], ['ncf-2', 'ncf-3']], 'for': '30m'}")
                .get("windows");

        assertThat(cable.get("covers")).extracting(JsonNode::asText).containsExactly("ncp-2|fab-3", "ncf-1|fab-5");
        assertThat(waves.findValuesAsText("state")).containsExactly("active", "planned");
        assertThat(waves.at("/1/from")).isEqualTo(waves.at("/0/until"));
        assertThat(call("get", "maintenance/{id}/gate", waves.at("/0/id").asText(), "")
                        .get("outcome")
                        .asText())
                .isEqualTo("wait");
        assertThat(call("post", "maintenance/{id}/advance", waves.at("/0/id").asText(), "{}")
                        .at("/next/state")
                        .asText())
                .isEqualTo("planned");
        assertThat(call("post", "maintenance/{id}/end", waves.at("/0/plan").asText(), "{}")
                        .findValuesAsText("state"))
                .containsExactly("over", "cancelled");
        assertThat(call("get", "maintenance", "", "").get("windows")).containsExactly(cable);
    }

    @Test
    void aReportIsAPageThatMayLoadNothing() throws Exception {
        HttpResponse<String> reply = send("GET", "report", "");

        assertThat(reply.body()).contains(incident, "<svg");
        assertThat(reply.headers().allValues("Content-Security-Policy"))
                .singleElement()
                .asString()
                .startsWith("default-src 'none'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
      maintenance; {'parts': ['ncf-33'], 'for': '1h'}; 400; did you mean 'ncf-3'
      maintenance; {'parts': ['ncp-2|fab-99'], 'for': '1h'}; 400; has no link or port 'fab-99'
      maintenance; {'parts': ['ncf-3']}; 400; give either
      maintenance; {'parts': ['ncf-3'], 'for': '32d'}; 400; within 31 days
      maintenance; {'parts': ['ncf-3'], 'from': '2001-01-01T00:00:00Z', 'for': '1h'}; 400; over already
      maintenance; {'part': ['ncf-3']}; 400; did you mean 'parts'
      maintenance; {'parts': 'ncf-3', 'for': '1h'}; 400; a list is needed
      maintenance/mw-0/end; {}; 404; no maintenance window
      incidents/z/actions; {'action': 'close'}; 404; no incident 'z'
      incidents/{id}/actions; {'action': 'note', 'text': ' '}; 400; a note has 1 to
      incidents/{id}/actions; {'action': 'close', 'by': ''}; 400; say who
      incidents/{id}/actions; {'action': 'mute'}; 400; acknowledge
      """)
    void aMistakeIsNamed(String route, String body, int status, String words) throws Exception {
        HttpResponse<String> reply = send("POST", route.replace("{id}", incident), body, LOGGED_IN);

        assertThat(reply.body()).contains(words);
        assertThat(reply.statusCode()).isEqualTo(status);
    }

    @Test
    void noTokenTravelsInPlainTextBeyondLoopbackUnlessTheConfigSaysSo() throws IOException {
        InetAddress everywhere = InetAddress.getByName("0.0.0.0");

        assertThatThrownBy(() -> settings("token: " + TOKEN).checkSafeOn(everywhere))
                .hasMessageContaining("set console.tls-cert");
        assertThatThrownBy(() -> settings("insecure: true")
                        .withGeneratedToken(new Secret(TOKEN))
                        .checkSafeOn(everywhere))
                .hasMessageContaining("set console.token");
        settings("{insecure: true, token: " + TOKEN + "}").checkSafeOn(everywhere);
    }

    @Test
    void theConsoleServesTlsAndRefusesAKeyOfAnotherCertificate(@TempDir Path folder) throws Exception {
        for (String name : List.of("a", "b")) {
            Process openssl = new ProcessBuilder(
                            ("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=twin"
                                            + " -addext subjectAltName=IP:127.0.0.1 -out " + name + ".pem -keyout "
                                            + name + ".key")
                                    .split(" ", -1))
                    .directory(folder.toFile())
                    .start();
            assertThat(openssl.waitFor()).isZero();
        }
        String config =
                "{listen: '127.0.0.1:0', tls-cert: '" + folder.resolve("a.pem") + "', tls-key: '" + folder + "/%s'}";
        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null);
        trusted.setCertificateEntry(
                "twin",
                CertificateUtils.getX509Certificates(
                        new ByteArrayInputStream(Files.readAllBytes(folder.resolve("a.pem"))))[0]);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);

        try (ConsoleServer secure = start(settings(config.formatted("a.key")))) {
            assertThat(secure.url()).startsWith("https://");
            assertThat(HttpClient.newBuilder()
                            .sslContext(tls)
                            .build()
                            .send(
                                    HttpRequest.newBuilder(URI.create(secure.url() + "api/v1/session"))
                                            .build(),
                                    HttpResponse.BodyHandlers.ofString())
                            .statusCode())
                    .isEqualTo(200);
        }
        assertThatThrownBy(() -> start(settings(config.formatted("b.key")))).hasMessageContaining("is not the key of");
        assertThatThrownBy(() -> start(settings(config.formatted("a.pem")))).hasMessageContaining("PKCS #8");
    }

    private static List<ActionRoutes.Route> routes() {
        return new ActionRoutes(
                        new ConsoleApi(
                                SharedStore.store(),
                                Scope.live("default"),
                                List.of(),
                                MeterProvider.noop().get("test")),
                        new RequestGuard(settings("")))
                .routes();
    }

    private static ConsoleSettings settings(String yaml) {
        return ConsoleSettings.read(YamlFile.parse("c.yaml", yaml));
    }

    private static ConsoleServer start(ConsoleSettings settings) {
        return ConsoleServer.start(
                settings,
                new ConsoleApi(
                        SharedStore.store(),
                        Scope.live("default"),
                        List.of(),
                        MeterProvider.noop().get("test")),
                List::of);
    }

    /** With the token. The answer must be as the API's description has it. */
    private static JsonNode call(String method, String route, String id, String body) throws Exception {
        HttpResponse<String> reply = send(method.toUpperCase(Locale.ROOT), route.replace("{id}", id), body, LOGGED_IN);
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
        ObjectNode schema = described
                .get("paths")
                .get("/" + route)
                .get(method)
                .at("/responses/200/content/application~1json/schema")
                .deepCopy();
        schema.set("components", described.get("components"));
        JsonNode answer = JSON.readTree(reply.body());
        assertThat(SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                        .getSchema(schema)
                        .validate(answer))
                .isEmpty();
        return answer;
    }

    private static HttpResponse<String> send(String method, String path, String body, String... headers)
            throws Exception {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(console.url() + "api/v1/" + path + "?fabric=" + fabric.scope.fabric()))
                .method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
                .header("Content-Type", "application/json");
        return CLIENT.send(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
