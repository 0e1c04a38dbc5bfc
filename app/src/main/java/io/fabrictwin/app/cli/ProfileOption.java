package io.fabrictwin.app.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag of the commands that read gnmic's or Telegraf's output. */
final class ProfileOption {
    @Option(
            names = "--profile",
            paramLabel = "PROFILE",
            description =
                    "The gNMI profile for gnmic's or Telegraf's output: a name or a YAML file. By default, all that are built in.")
    @Nullable
    String nameOrFile;
}
