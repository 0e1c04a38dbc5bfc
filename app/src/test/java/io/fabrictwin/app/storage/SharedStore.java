package io.fabrictwin.app.storage;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.StoreSettings;
import io.fabrictwin.analytics.store.UserQuery;
import io.fabrictwin.schemas.telemetry.Scope;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** One real embedded ClickHouse for all the tests of a JVM. Each test works in a fabric of its own. */
public final class SharedStore {
    private static final AtomicLong FABRICS = new AtomicLong();
    private static final DataDirectory DIRECTORY = temporaryDirectory();
    private static final OpenStore OPEN = start();

    private SharedStore() {}

    public static Store store() {
        return OPEN.store();
    }

    public static StoreSettings readerSettings() {
        return OPEN.readerSettings();
    }

    /** For a command's {@code --data-dir}. */
    public static Path dataDir() {
        return DIRECTORY.path();
    }

    /** A query's rows, with tabs between their columns. */
    public static List<String> lines(String sql) {
        return lines(store(), sql);
    }

    static List<String> lines(Store store, String sql) {
        StringWriter out = new StringWriter();
        store.query(sql, UserQuery.Layout.TAB_SEPARATED, out);
        return out.toString().lines().toList();
    }

    public static Scope newScope() {
        return Scope.live("fabric-" + FABRICS.incrementAndGet());
    }

    private static DataDirectory temporaryDirectory() {
        try {
            return DataDirectory.at(Files.createTempDirectory("fabric-twin-test"))
                    .lock();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static OpenStore start() {
        OpenStore open = OpenStore.serve(StoreConfig.EMBEDDED, DIRECTORY);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            open.close();
            try (Stream<Path> files = Files.walk(DIRECTORY.path())) {
                files.sorted(Comparator.reverseOrder())
                        .forEach(file -> file.toFile().delete());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }));
        return open;
    }
}
