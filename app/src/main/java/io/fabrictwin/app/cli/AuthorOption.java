package io.fabrictwin.app.cli;

import io.fabrictwin.analytics.store.actions.Signature;
import java.time.Instant;
import java.util.Objects;
import picocli.CommandLine.Option;

/** The flag that says who makes a change. */
final class AuthorOption {
    @Option(names = "--by", paramLabel = "NAME", description = "Who makes the change. Default: your user name.")
    String by = Objects.requireNonNullElse(System.getenv("SUDO_USER"), System.getProperty("user.name"));

    Signature now() {
        return Signature.of(by, Instant.now());
    }
}
