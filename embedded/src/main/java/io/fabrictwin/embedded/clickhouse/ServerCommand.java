package io.fabrictwin.embedded.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Native;
import io.fabrictwin.embedded.UserFolders;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The command line of a ClickHouse server that runs in its own folder, and stops when its standard input ends. */
final class ServerCommand {
    private static final Logger LOG = LoggerFactory.getLogger(ServerCommand.class);
    private static final int OLDEST_YEAR = 26;
    private static final int OLDEST_MONTH = 3;
    static final String OLDEST_VERSION = OLDEST_YEAR + "." + OLDEST_MONTH;

    /** Runs the server, and a watcher that stops it at the end of standard input. Ends when the server does. */
    private static final String TETHER = """
            trap '' INT HUP
            exec 3<&0
            "$0" server --config-file=server.xml & server=$!
            (read -r line <&3; kill $server) & watcher=$!
            wait $server; status=$?
            kill $watcher 2>/dev/null
            exit $status
            """;

    private ServerCommand() {}

    /** A recent {@code clickhouse} on PATH, or else chDB. */
    static List<String> choose(Path folder, int port) {
        Path installed = onPath("clickhouse");
        if (installed != null && isRecent(installed)) {
            return List.of("/bin/sh", "-c", TETHER, installed.toString());
        }
        return chdb(folder, port);
    }

    static List<String> chdb(Path folder, int port) {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx32m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                locationOf(ChdbMain.class) + File.pathSeparator + locationOf(Native.class),
                ChdbMain.class.getName(),
                ChdbLibrary.fetch(UserFolders.cache()).toString(),
                "--config-file=server.xml",
                // It takes no log level from the file, and would trace every query.
                "--log-level=error",
                // With a relative path it cannot sync a directory.
                "--path=" + folder.resolve("data"),
                "--listen_host=127.0.0.1",
                "--http_port=" + port);
    }

    static @Nullable Path onPath(String program) {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> Path.of(folder, program))
                .filter(file -> file.isAbsolute() && Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .orElse(null);
    }

    private static boolean isRecent(Path clickhouse) {
        try {
            Process process = new ProcessBuilder(clickhouse.toString(), "server", "--version")
                    .redirectErrorStream(true)
                    .start();
            process.getOutputStream().close();
            Matcher version = Pattern.compile("version (\\d{1,4})\\.(\\d{1,4})")
                    .matcher(new String(process.getInputStream().readNBytes(4096), UTF_8));
            if (version.find()
                    && Integer.parseInt(version.group(1)) * 100 + Integer.parseInt(version.group(2))
                            >= OLDEST_YEAR * 100 + OLDEST_MONTH) {
                return true;
            }
            LOG.info("{} is not ClickHouse {} or later, so chDB is used", clickhouse, OLDEST_VERSION);
        } catch (IOException e) {
            LOG.info("{} does not run ({}), so chDB is used", clickhouse, e.getMessage());
        }
        return false;
    }

    private static Path locationOf(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
