package io.fabrictwin.app.storage;

import io.fabrictwin.analytics.store.client.StoreSettings;
import io.fabrictwin.analytics.store.schema.Retention;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.embedded.UserFolders;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.BadInputException;
import java.nio.file.Files;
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
                StoreKeys.server(root.section("clickhouse")),
                StoreKeys.retention(root.section("retention")));
    }

    /** The flag's directory, else the config's, else the user's own. */
    public DataDirectory directory(@Nullable Path flag) {
        Path path = flag != null ? flag : dataDir != null ? dataDir : UserFolders.data();
        if (Files.isRegularFile(path)) {
            throw new BadInputException(path + " is a file: give --data-dir a directory");
        }
        return DataDirectory.at(path);
    }
}
