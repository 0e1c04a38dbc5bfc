package io.fabrictwin.app.storage;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.StoreSettings;
import io.fabrictwin.analytics.store.schema.Retention;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.embedded.LockFile;
import io.fabrictwin.embedded.clickhouse.EmbeddedClickHouse;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Secret;
import io.fabrictwin.schemas.input.UnavailableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The store, wherever it is: on the config's server, in a running pipeline's, or in one started for the occasion. */
public final class OpenStore implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OpenStore.class);
    private static final int QUIET_TRIES = 30;
    private static final Duration WAIT_LIMIT = Duration.ofMinutes(2);

    private final Store store;
    private final StoreSettings readerSettings;
    private final @Nullable EmbeddedClickHouse embedded;

    private enum Use {
        SERVE,
        WRITE,
        READ
    }

    private OpenStore(StoreSettings settings, StoreSettings readerSettings, @Nullable EmbeddedClickHouse embedded) {
        this.store = Store.open(settings);
        this.readerSettings = readerSettings;
        this.embedded = embedded;
    }

    /** For a pipeline, which has {@linkplain DataDirectory#lock locked} the directory. The store is migrated. */
    public static OpenStore serve(StoreConfig config, DataDirectory directory) {
        return open(config, directory, Use.SERVE);
    }

    /** For a command that adds to a store that exists, running or stopped. */
    public static OpenStore write(StoreConfig config, DataDirectory directory) {
        return open(config, directory, Use.WRITE);
    }

    /** For a question to a store that exists, running or stopped. An embedded one is read as its read-only user. */
    public static OpenStore read(StoreConfig config, DataDirectory directory) {
        return open(config, directory, Use.READ);
    }

    /** Lets other commands use the server, if this process started it. For a process that stays. */
    public OpenStore shared() {
        try {
            if (embedded != null) {
                embedded.share();
            }
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static OpenStore open(StoreConfig config, DataDirectory directory, Use use) {
        StoreSettings server = config.server();
        OpenStore open = server != null ? new OpenStore(server, server, null) : embedded(directory, use);
        try {
            if (use == Use.SERVE) {
                open.store.migrate(config.retention());
                open.shared();
            } else if (open.embedded != null) {
                try (Store writer = Store.open(settings(directory, open.embedded.port(), EmbeddedClickHouse.WRITER))) {
                    writer.migrate(Retention.UNCHANGED);
                }
            } else {
                open.store.requireCurrentSchema();
            }
            return open;
        } catch (RuntimeException e) {
            open.close();
            throw e;
        }
    }

    private static OpenStore embedded(DataDirectory directory, Use use) {
        if (!directory.exists()) {
            throw new BadInputException("there is no store in " + directory.path()
                    + ": give --data-dir or --config, or fill one with 'fabric-twin demo', 'run' or 'ingest'");
        }
        try {
            long deadlineNs = System.nanoTime() + WAIT_LIMIT.toNanos();
            for (int tries = 0; System.nanoTime() - deadlineNs < 0; tries++) {
                EmbeddedClickHouse started = EmbeddedClickHouse.tryStart(directory);
                int port = started != null
                        ? started.port()
                        : use == Use.SERVE ? 0 : EmbeddedClickHouse.sharedPort(directory);
                if (port != 0) {
                    StoreSettings reader = settings(directory, port, EmbeddedClickHouse.READER);
                    StoreSettings writer = settings(directory, port, EmbeddedClickHouse.WRITER);
                    return new OpenStore(use == Use.READ ? reader : writer, reader, started);
                }
                if (tries == QUIET_TRIES) {
                    LOG.info(
                            "waiting for {}, which has the store open",
                            LockFile.holder(EmbeddedClickHouse.lockFile(directory)));
                }
                EmbeddedClickHouse.pause();
            }
            throw new UnavailableException("the store in " + directory.path() + " is locked by "
                    + LockFile.holder(EmbeddedClickHouse.lockFile(directory)) + ": wait for it, or stop it");
        } catch (IOException e) {
            throw directory.unusable(e);
        }
    }

    private static StoreSettings settings(DataDirectory directory, int port, String user) {
        return new StoreSettings(
                EmbeddedClickHouse.url(port),
                StoreSettings.DEFAULT_DATABASE,
                user,
                new Secret(directory.secret(EmbeddedClickHouse.secretName(user))),
                StoreSettings.Tls.DEFAULT);
    }

    public Store store() {
        return store;
    }

    /** How another client reads this store: as the embedded server's read-only user, or as the config's user. */
    public StoreSettings readerSettings() {
        return readerSettings;
    }

    /** Whether this process started the server. */
    boolean isEmbedded() {
        return embedded != null;
    }

    /** The server's process, where this one started it. */
    public @Nullable ProcessHandle serverProcess() {
        return embedded == null ? null : embedded.process();
    }

    @Override
    public void close() {
        try (embedded) {
            store.close();
        }
    }
}
