package io.fabrictwin.app.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabrictwin.analytics.store.BatchWriter;
import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.input.YamlFile;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Tick;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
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
            await(() -> flushes(writer));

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
    void anotherProcessLocksTheDirectorySharesItsServerAndTakesItAlongWhenKilled() throws IOException {
        serveAndKill(standIn("18.16.1"));

        assertThat(folder.resolve("clickhouse/started-from-path")).doesNotExist();
    }

    @Test
    void aRecentClickHouseOnPathIsPreferredAndDiesWithItsParentToo() throws IOException {
        serveAndKill(standIn("26.8.1.1"));

        assertThat(folder.resolve("clickhouse/started-from-path")).hasContent("server --config-file=server.xml");
    }

    /** A folder with a {@code clickhouse} that serves chDB and, like the real one, pays no heed to standard input. */
    private Path standIn(String version) throws IOException {
        Path bin = Files.createDirectories(folder.resolve("bin"));
        String chdb = ServerCommand.chdb(0).stream()
                .filter(word -> !word.startsWith("--http_port"))
                .collect(Collectors.joining("' '", "'", "'"));
        Path script = Files.writeString(bin.resolve("clickhouse"), """
                #!/bin/sh
                [ "$2" = --version ] && exec echo "ClickHouse server version %s (official build)."
                echo "$@" >started-from-path
                mkfifo endless
                exec %s <>endless
                """.formatted(version, chdb));
        Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        return bin;
    }

    private void serveAndKill(Path firstOnPath) throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Owner.class.getName(),
                        folder.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        command.environment().put("PATH", firstOnPath + File.pathSeparator + System.getenv("PATH"));
        Process owner = command.start();
        int port;
        try {
            assertThat(owner.inputReader().readLine()).isEqualTo("serving");
            assertThatThrownBy(() -> DataDirectory.at(folder).lock())
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("locked by process " + owner.pid());
            try (OpenStore attached = OpenStore.read(StoreConfig.EMBEDDED, DataDirectory.at(folder))) {
                assertThat(attached.serverProcess()).isNull();
                assertThat(SharedStore.lines(attached.store(), TICKS)).containsExactly("0");
                port = attached.readerSettings().url().getPort();
            }
        } finally {
            owner.destroyForcibly().onExit().join();
        }

        await(() -> !ServerProcess.answers(port) && Files.notExists(folder.resolve("clickhouse/data/status")));
        DataDirectory.at(folder).lock().close();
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
    void anArchiveWithAnotherHashIsNeverUnpacked() throws IOException {
        assumeTrue(System.getProperty("os.name").equals("Linux")
                && System.getProperty("os.arch").equals("amd64"));
        Files.writeString(folder.resolve("chdb-lib-linux-x64-gnu-26.7.3-stable.1.tgz"), "not it");

        assertThatThrownBy(() -> ChdbLibrary.fetch(folder))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("SHA-256");
        assertThat(folder).isDirectoryNotContaining("glob:**.so");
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

    private static void await(BooleanSupplier condition) {
        long deadlineNs = System.nanoTime() + 120 * SECOND;
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - deadlineNs)
                    .as("time past the deadline")
                    .isNegative();
            LockSupport.parkNanos(SECOND / 10);
        }
    }

    /** Serves a data directory until it is killed. */
    static final class Owner {
        private Owner() {}

        public static void main(String[] args) throws IOException {
            try (DataDirectory directory = DataDirectory.at(Path.of(args[0])).lock();
                    OpenStore unused = OpenStore.serve(StoreConfig.EMBEDDED, directory)) {
                System.out.println("serving");
                System.in.transferTo(OutputStream.nullOutputStream());
            }
        }
    }
}
