package io.fabrictwin.analytics.testing;

import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.embedded.broker.EmbeddedBroker;
import io.fabrictwin.embedded.clickhouse.EmbeddedClickHouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** One real broker and one real ClickHouse for all the tests of a JVM, each started when it is first asked for. */
public final class SharedServers {
    private static final Deque<AutoCloseable> STARTED = new ArrayDeque<>();
    private static final DataDirectory DIRECTORY = temporaryDirectory();
    private static @Nullable EmbeddedBroker broker;
    private static @Nullable EmbeddedClickHouse clickHouse;

    private SharedServers() {}

    /** It has no login. Each test works under a topic prefix of its own. */
    public static synchronized String kafkaAddress() {
        if (broker == null) {
            broker = EmbeddedBroker.start(DIRECTORY.folder("kafka"), 0, Map.of());
            STARTED.push(broker);
        }
        return broker.address();
    }

    /** Each test works in a fabric of its own. */
    public static synchronized URI clickHouseUrl() {
        try {
            if (clickHouse == null) {
                clickHouse = Objects.requireNonNull(EmbeddedClickHouse.tryStart(DIRECTORY));
                STARTED.push(clickHouse);
                clickHouse.share();
            }
            return EmbeddedClickHouse.url(clickHouse.port());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Of {@link EmbeddedClickHouse#WRITER} or {@link EmbeddedClickHouse#READER}. */
    public static String password(String user) {
        return DIRECTORY.secret(EmbeddedClickHouse.secretName(user));
    }

    public static DataDirectory directory() {
        return DIRECTORY;
    }

    private static DataDirectory temporaryDirectory() {
        try {
            Runtime.getRuntime().addShutdownHook(new Thread(SharedServers::stop));
            return DataDirectory.at(Files.createTempDirectory("fabric-twin-test"))
                    .lock();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static synchronized void stop() {
        STARTED.forEach(server -> Utils.closeQuietly(server, "a shared server"));
        try {
            Utils.delete(DIRECTORY.path().toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
