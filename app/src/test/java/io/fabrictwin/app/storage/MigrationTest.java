package io.fabrictwin.app.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.analytics.store.BatchWriter;
import io.fabrictwin.analytics.store.StoreSettings;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.migrations.Migration;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Scope;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MigrationTest {
    private final HttpClient http = HttpClient.newHttpClient();

    @Test
    void aStoreOfVersion5KeepsItsReadingsAndTakesTheNewMetric(@TempDir Path folder) throws Exception {
        DataDirectory directory = DataDirectory.at(folder).lock();
        try (OpenStore open = OpenStore.serve(StoreConfig.EMBEDDED, directory)) {
            StoreSettings server = open.readerSettings();
            String password =
                    Files.readString(directory.secretFile("clickhouse-writer")).strip();
            for (String view : SharedStore.lines(
                    open.store(), "SELECT name FROM system.tables WHERE database = currentDatabase()")) {
                execute(
                        server,
                        password,
                        (view.equals("migrations") ? "TRUNCATE" : "DROP") + " TABLE " + view + " SYNC");
            }
            for (Migration step : Migration.ALL.subList(0, 5)) {
                for (String sql : step.statements()) {
                    execute(server, password, sql);
                }
            }
            execute(server, password, "INSERT INTO migrations (version, name) SELECT 5, 'views'");
            execute(
                    server,
                    password,
                    "INSERT INTO link_readings_data (fabric, run, device, name, present, up) SELECT 'f', 'live', 'old', 'fab-0', 8, 1");
        }

        try (OpenStore open = OpenStore.serve(StoreConfig.EMBEDDED, directory)) {
            BatchWriter writer = open.store().writer();
            writer.add(
                    Scope.live("f"),
                    new FrameBuilder("new")
                            .put(Kind.LINK, "fab-0", 1, Metric.STATUS_LAG_S, 30)
                            .build("c", 1));
            writer.flush();

            assertThat(SharedStore.lines(open.store(), "SELECT device, metric, value FROM samples"))
                    .containsExactlyInAnyOrder("old\tup\t1", "new\tstatus_lag_s\t30");
        }
    }

    private void execute(StoreSettings server, String password, String sql) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(server.url() + "/?database=" + server.database()))
                .header("X-ClickHouse-User", "writer")
                .header("X-ClickHouse-Key", password)
                .POST(HttpRequest.BodyPublishers.ofString(sql))
                .build();
        HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    }
}
