package io.fabrictwin.app.cli;

import io.fabrictwin.app.config.Config;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that names the config file. */
final class ConfigOption {
    @Option(names = "--config", paramLabel = "FILE", description = "The YAML config file. Every key is optional.")
    @Nullable
    Path file;

    Config load() {
        return file == null ? Config.defaults() : Config.load(file, System.getenv());
    }
}
