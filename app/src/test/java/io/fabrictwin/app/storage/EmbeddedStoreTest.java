package io.fabrictwin.app.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.analytics.testing.Waiting;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Tick;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedStoreTest {
    private static final Scope SCOPE = Scope.live("default");
    private static final long SECOND = 1_000_000_000L;
    private static final String TICKS = "SELECT count() FROM ticks";

    @TempDir
    Path folder;

    @Test
    void whatWasAcknowledgedSurvivesAKillAndARestartAndRetentionOutlivesItsConfig() throws IOException {
        URI url;
        try (DataDirectory directory = DataDirectory.at(folder).lock();
                OpenStore open = OpenStore.serve(config("retention: {raw: 30d}"), directory)) {
            url = open.readerSettings().url();
            BatchWriter writer = open.store().writer();
            writer.add(SCOPE, Tick.regular("c", SECOND, SECOND));
            writer.flush();

            ProcessHandle server = open.serverProcess();
            server.destroyForcibly();
            server.onExit().join();
            writer.add(SCOPE, Tick.regular("c", 2 * SECOND, SECOND));
            Waiting.await("the restart", () -> flushes(writer));

            assertThat(String.join("\n", GrafanaHint.lines(open, directory)))
                    .contains("grafana.env")
                    .doesNotContain(open.readerSettings().password().reveal());
        }

        try (OpenStore stopped = OpenStore.read(StoreConfig.EMBEDDED, DataDirectory.at(folder))) {
            assertThat(stopped.readerSettings().url()).isEqualTo(url);
            assertThat(SharedStore.lines(stopped.store(), TICKS)).containsExactly("2");
            assertThat(SharedStore.lines(
                            stopped.store(),
                            "SELECT DISTINCT comment, extract(engine_full, 'toIntervalDay.(\\\\d+)')"
                                    + " FROM system.tables WHERE database = currentDatabase() AND comment != ''"))
                    .containsExactlyInAnyOrder("raw\t31", "minutes\t91", "hours\t401");
            assertThat(
                            SharedStore.lines(
                                    stopped.store(),
                                    "SELECT DISTINCT partition_key, engine_full LIKE '%ttl_only_drop_parts = 1%' FROM system.tables WHERE database = currentDatabase() AND comment = 'raw'"))
                    .as("raw rows expire a whole day at a time, and none is rewritten")
                    .containsExactly("stored_on\t1");
        }
        try (Stream<Path> secrets = Files.list(folder.resolve("secrets"))) {
            assertThat(secrets.toList())
                    .hasSize(3)
                    .allSatisfy(file -> assertThat(Files.getPosixFilePermissions(file))
                            .isEqualTo(PosixFilePermissions.fromString("rw-------")));
        }
    }

    @Test
    void theReadOnlyUserCanChangeNothingAndReadNoFile() {
        try (Store reader = Store.open(SharedStore.readerSettings())) {
            assertThat(SharedStore.lines(reader, "SELECT 1 SETTINGS max_execution_time = 30"))
                    .containsExactly("1");
            for (String sql : List.of(
                    "DROP TABLE ticks_data",
                    "SELECT * FROM file('users.xml', 'LineAsString')",
                    "SELECT 1 SETTINGS readonly = 0")) {
                assertThatThrownBy(() -> SharedStore.lines(reader, sql)).as(sql).isInstanceOf(BadInputException.class);
            }
            BatchWriter writer = reader.writer();
            writer.add(SCOPE, Tick.regular("c", SECOND, SECOND));
            assertThat(flushes(writer)).isFalse();
        }
    }

    @Test
    void aUsersQueryIsReadOnlyEvenAsTheWriter() {
        assertThatThrownBy(() -> SharedStore.lines("TRUNCATE TABLE imports_data"))
                .hasMessageContaining("readonly");
    }

    @Test
    void aDirectoryOfALaterReleaseIsRefused() throws IOException {
        Files.writeString(folder.resolve("fabric-twin.version"), "2\n");

        assertThatThrownBy(() -> DataDirectory.at(folder).lock()).hasMessageContainingAll("version '2'", "upgrade");
    }

    @Test
    void badSettingsNameTheirKeyAndNeverAPassword() {
        assertThatThrownBy(() -> config("retention: {raw: 36h}")).hasMessageContainingAll("raw", "whole days");
        assertThatThrownBy(() -> config("clickhouse: {username: me}")).hasMessageContaining("clickhouse.url");
        assertThatThrownBy(() -> config("clickhouse: {url: 'http://me:hunter2@db'}"))
                .hasMessageContaining("http://host:8123")
                .hasMessageNotContaining("hunter2");
    }

    private static StoreConfig config(String yaml) {
        return StoreConfig.read(YamlFile.parse("config.yaml", yaml));
    }

    private static boolean flushes(BatchWriter writer) {
        try {
            writer.flush();
            return true;
        } catch (UnavailableException e) {
            return false;
        }
    }
}
