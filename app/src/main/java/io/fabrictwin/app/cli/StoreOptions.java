package io.fabrictwin.app.cli;

import io.fabrictwin.app.config.Config;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.embedded.DataDirectory;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say where the store is. */
final class StoreOptions {
    @Mixin
    ConfigOption configOption;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "The data directory. Default: the config's, or else the one in your data folder.")
    @Nullable
    Path dataDir;

    private @Nullable Config config;

    Config config() {
        if (config == null) {
            config = configOption.load();
        }
        return config;
    }

    boolean hasConfigFile() {
        return configOption.file != null;
    }

    DataDirectory directory() {
        return config().store().directory(dataDir);
    }

    OpenStore read() {
        return OpenStore.read(config().store(), directory());
    }

    OpenStore write() {
        return OpenStore.write(config().store(), directory());
    }
}
