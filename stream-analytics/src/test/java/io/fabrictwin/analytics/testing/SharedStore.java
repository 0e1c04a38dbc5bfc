package io.fabrictwin.analytics.testing;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.StoreSettings;
import io.fabrictwin.analytics.store.client.UserQuery;
import io.fabrictwin.analytics.store.schema.Retention;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.schemas.input.Secret;
import io.fabrictwin.schemas.telemetry.Scope;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** One real embedded ClickHouse for all the tests of a JVM. Each test works in a fabric of its own. */
public final class SharedStore {
    private static final AtomicLong FABRICS = new AtomicLong();
    private static final DataDirectory DIRECTORY = SharedServers.directory();
    private static final Store STORE = start();

    private SharedStore() {}

    public static Store store() {
        return STORE;
    }

    public static StoreSettings readerSettings() {
        return settings("reader");
    }

    /** For a command's {@code --data-dir}. */
    public static Path dataDir() {
        return DIRECTORY.path();
    }

    /** A query's rows, with tabs between their columns. */
    public static List<String> lines(String sql) {
        return lines(store(), sql);
    }

    public static List<String> lines(Store store, String sql) {
        StringWriter out = new StringWriter();
        store.query(sql, UserQuery.Layout.TAB_SEPARATED, out);
        return out.toString().lines().toList();
    }

    public static Scope newScope() {
        return Scope.live("fabric-" + FABRICS.incrementAndGet());
    }

    private static Store start() {
        Store store = Store.open(settings("writer"));
        store.migrate(Retention.UNCHANGED);
        return store;
    }

    private static StoreSettings settings(String user) {
        return new StoreSettings(
                SharedServers.clickHouseUrl(),
                StoreSettings.DEFAULT_DATABASE,
                user,
                new Secret(SharedServers.password(user)),
                StoreSettings.Tls.DEFAULT);
    }
}
