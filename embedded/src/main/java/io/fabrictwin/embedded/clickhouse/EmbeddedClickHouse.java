package io.fabrictwin.embedded.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.embedded.EmbeddedException;
import io.fabrictwin.embedded.LockFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A ClickHouse server in the data directory, on loopback, in a child process that dies with this one. It keeps its port
 * from start to start where that is still free, and is started again if it crashes.
 */
public final class EmbeddedClickHouse implements AutoCloseable {
    private static final String HOST = "127.0.0.1";
    public static final String WRITER = "writer";
    public static final String READER = "reader";

    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedClickHouse.class);
    private static final String FOLDER = "clickhouse";
    private static final String PORT_FILE = "port";
    /** Exists while the server is one that other processes may use. */
    private static final String SHARED_FILE = "shared";

    private final Path folder;
    private final LockFile lock;
    private final int port;
    private final List<String> command;
    private final CountDownLatch closing = new CountDownLatch(1);
    private volatile ServerProcess process;

    private EmbeddedClickHouse(DataDirectory directory, LockFile lock) throws IOException {
        this.lock = lock;
        folder = directory.folder(FOLDER);
        Files.deleteIfExists(folder.resolve(SHARED_FILE));
        awaitOrphan(folder);
        port = freePort(lastPort(folder));
        command = ServerCommand.choose(folder, port);
        configure("server.xml", Map.of("port", Integer.toString(port)));
        configure(
                "users.xml", Map.of(WRITER, passwordHash(directory, WRITER), READER, passwordHash(directory, READER)));
        DataDirectory.writePrivately(folder.resolve(PORT_FILE), port + "\n");
        process = ServerProcess.start(command, folder, port);
    }

    /** Returns null where another process runs the directory's server. */
    public static @Nullable EmbeddedClickHouse tryStart(DataDirectory directory) throws IOException {
        LockFile lock = LockFile.tryLock(lockFile(directory));
        if (lock == null) {
            return null;
        }
        try {
            EmbeddedClickHouse server = new EmbeddedClickHouse(directory, lock);
            Thread watcher = new Thread(server::restartAfterCrashes, "clickhouse-watcher");
            watcher.setDaemon(true);
            watcher.start();
            return server;
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    public static Path lockFile(DataDirectory directory) {
        return directory.folder(FOLDER).resolve("lock");
    }

    /** The port of the server that a running pipeline shares, or 0. Only for a directory whose server is taken. */
    public static int sharedPort(DataDirectory directory) throws IOException {
        Path folder = directory.folder(FOLDER);
        int port = Files.exists(folder.resolve(SHARED_FILE)) ? lastPort(folder) : 0;
        return port != 0 && ServerProcess.answers(port) ? port : 0;
    }

    public static URI url(int port) {
        return URI.create("http://" + HOST + ":" + port);
    }

    public static String secretName(String user) {
        return "clickhouse-" + user;
    }

    public int port() {
        return port;
    }

    public ProcessHandle process() {
        return process.handle();
    }

    /** Lets other commands use this server. One that was started for a single question would go away under them. */
    public void share() throws IOException {
        Files.writeString(folder.resolve(SHARED_FILE), "");
    }

    /** The server of a parent that was killed takes a moment to stop, and holds its files and its port until then. */
    private static void awaitOrphan(Path folder) throws IOException {
        Path status = folder.resolve("data/status");
        for (int waits = 0; waits < 300 && holdsItsFiles(status); waits++) {
            pause();
        }
    }

    private static boolean holdsItsFiles(Path status) throws IOException {
        try {
            Matcher pid = Pattern.compile("PID: (\\d+)").matcher(Files.readString(status));
            return pid.find()
                    && ProcessHandle.of(Long.parseLong(pid.group(1)))
                            .flatMap(process -> process.info().commandLine())
                            .filter(line -> line.contains("--config-file=server.xml"))
                            .isPresent();
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    public static void pause() {
        try {
            Thread.sleep(100);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new EmbeddedException("interrupted while waiting for ClickHouse", e);
        }
    }

    private static int lastPort(Path folder) throws IOException {
        Path file = folder.resolve(PORT_FILE);
        String port = Files.exists(file) ? Files.readString(file).strip() : "";
        return port.matches("\\d{1,5}") && Integer.parseInt(port) <= 65_535 ? Integer.parseInt(port) : 0;
    }

    private static int freePort(int preferred) throws IOException {
        try (ServerSocket socket = new ServerSocket(preferred, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            if (preferred == 0) {
                throw e;
            }
            return freePort(0);
        }
    }

    private static String passwordHash(DataDirectory directory, String user) throws IOException {
        return Sha256.of(
                new ByteArrayInputStream(directory.secret(secretName(user)).getBytes(UTF_8)));
    }

    private void configure(String name, Map<String, String> values) throws IOException {
        try (InputStream template = Objects.requireNonNull(EmbeddedClickHouse.class.getResourceAsStream(name))) {
            String text = new String(template.readAllBytes(), UTF_8);
            for (Map.Entry<String, String> value : values.entrySet()) {
                text = text.replace("${" + value.getKey() + "}", value.getValue());
            }
            DataDirectory.writePrivately(folder.resolve(name), text);
        }
    }

    private void restartAfterCrashes() {
        try {
            long pauseMs = 250;
            while (!closing.await(pauseMs, TimeUnit.MILLISECONDS)) {
                pauseMs = restartIfDead() ? 250 : 5000;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns whether all is well. */
    private synchronized boolean restartIfDead() {
        if (closing.getCount() == 0 || !process.endsWithin(Duration.ZERO)) {
            return true;
        }
        LOG.warn("the embedded ClickHouse stopped; starting it again");
        try {
            process = ServerProcess.start(command, folder, port);
            return true;
        } catch (IOException | EmbeddedException e) {
            LOG.warn("{}", e.getMessage());
            return false;
        }
    }

    @Override
    public void close() {
        closing.countDown();
        synchronized (this) {
            try (lock) {
                Files.deleteIfExists(folder.resolve(SHARED_FILE));
                process.stop();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
