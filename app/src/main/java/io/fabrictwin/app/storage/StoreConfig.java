package io.fabrictwin.app.storage;

import io.fabrictwin.analytics.store.Retention;
import io.fabrictwin.analytics.store.StoreSettings;
import io.fabrictwin.schemas.input.YamlSection;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where the config says that data is kept.
 *
 * @param server null for the embedded one
 */
public record StoreConfig(@Nullable Path dataDir, @Nullable StoreSettings server, Retention retention) {
    public static final StoreConfig EMBEDDED = new StoreConfig(null, null, Retention.UNCHANGED);

    /** Reads the keys {@code data-dir}, {@code clickhouse} and {@code retention} of a config file. */
    public static StoreConfig read(YamlSection root) {
        return new StoreConfig(
                root.path("data-dir"),
                StoreSettings.read(root.section("clickhouse")),
                Retention.read(root.section("retention")));
    }

    /** The flag's directory, else the config's, else the user's own. */
    public DataDirectory directory(@Nullable Path flag) {
        return DataDirectory.at(flag != null ? flag : dataDir != null ? dataDir : UserFolders.data());
    }
}
