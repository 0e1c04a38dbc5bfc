package io.fabrictwin.benchmarks.grafana;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.analytics.store.client.StoreSettings;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.schemas.input.Secret;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Asks ClickHouse as the plugin does: over HTTP, as the read-only user, and with a limit on the query's time. */
public final class Viewer {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ObjectMapper json = new ObjectMapper();
    private final StoreSettings reader;

    /** An answer, with the type of each column in order. */
    public record Answer(Map<String, String> types, List<JsonNode> rows) {
        public List<JsonNode> column(String name) {
            return rows.stream().map(row -> row.required(name)).toList();
        }
    }

    public Viewer(StoreSettings reader) {
        this.reader = reader;
    }

    /** With the rights to change an embedded store, for setting it up. */
    public static Viewer asWriter(StoreSettings reader, DataDirectory directory) {
        return new Viewer(new StoreSettings(
                reader.url(),
                reader.database(),
                "writer",
                new Secret(directory.secret("clickhouse-writer")),
                reader.tls()));
    }

    public Answer ask(String sql) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(reader.url()
                        .resolve("/?default_format=JSON&max_execution_time=240&database=" + reader.database()))
                .header("X-ClickHouse-User", reader.username())
                .header("X-ClickHouse-Key", reader.password().reveal())
                .POST(HttpRequest.BodyPublishers.ofString(sql))
                .build();
        HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new IOException(response.body().replaceAll("\\s+", " ").replaceAll(".*\"exception\":", ""));
        }
        if (response.body().isEmpty()) {
            return new Answer(Map.of(), List.of());
        }
        JsonNode document = json.readTree(response.body());
        Map<String, String> types = new LinkedHashMap<>();
        document.required("meta")
                .forEach(column -> types.put(
                        column.path("name").asText(), column.path("type").asText()));
        return new Answer(types, document.required("data").valueStream().toList());
    }
}
