package io.fabrictwin.embedded.clickhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.embedded.EmbeddedException;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedClickHouseTest {
    @TempDir
    Path folder;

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
        String chdb = ServerCommand.chdb(folder.resolve("clickhouse"), 0).stream()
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
                    .isInstanceOf(EmbeddedException.class)
                    .hasMessageContaining("locked by process " + owner.pid());
            assertThat(EmbeddedClickHouse.tryStart(DataDirectory.at(folder))).isNull();
            port = EmbeddedClickHouse.sharedPort(DataDirectory.at(folder));
            assertThat(port).isPositive();
        } finally {
            owner.destroyForcibly().onExit().join();
        }

        for (int waits = 0;
                ServerProcess.answers(port) || Files.exists(folder.resolve("clickhouse/data/status"));
                waits++) {
            assertThat(waits).as("waits for the server to stop").isLessThan(1200);
            EmbeddedClickHouse.pause();
        }
        DataDirectory.at(folder).lock().close();
    }

    /** Serves a data directory until it is killed. */
    static final class Owner {
        private Owner() {}

        public static void main(String[] args) throws IOException {
            try (DataDirectory directory = DataDirectory.at(Path.of(args[0])).lock();
                    EmbeddedClickHouse server = EmbeddedClickHouse.tryStart(directory)) {
                server.share();
                System.out.println("serving");
                System.in.transferTo(OutputStream.nullOutputStream());
            }
        }
    }
}
