package io.fabrictwin.app.pipeline;

import io.fabrictwin.app.console.ConsoleSettings;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.embedded.EmbeddedException;
import io.fabrictwin.schemas.input.Secret;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How a person gets into the console. A token that the config names is theirs, and is never printed. */
final class ConsoleLogin {
    private static final Logger LOG = LoggerFactory.getLogger(ConsoleLogin.class);
    private static final String TOKEN = "console-token";

    private final ConsoleSettings settings;
    private final @Nullable Path tokenFile;

    private ConsoleLogin(ConsoleSettings settings, @Nullable Path tokenFile) {
        this.settings = settings;
        this.tokenFile = tokenFile;
    }

    /** Where the config has no token, one is kept in the data directory, so that a login outlasts a restart. */
    static ConsoleLogin of(ConsoleSettings configured, DataDirectory directory) {
        if (configured.token() != null) {
            return new ConsoleLogin(configured, null);
        }
        try {
            return new ConsoleLogin(
                    configured.withGeneratedToken(new Secret(directory.secret(TOKEN))), directory.secretFile(TOKEN));
        } catch (EmbeddedException e) {
            LOG.warn("the console can change nothing until console.token is set: {}", e.getMessage());
            return new ConsoleLogin(configured, null);
        }
    }

    ConsoleSettings settings() {
        return settings;
    }

    /** A browser sends no fragment to any server, so the token stays out of requests and their logs. */
    String link(String url) {
        Secret token = settings.token();
        return "Console: " + url + (tokenFile == null || token == null ? "" : "#token=" + token.reveal());
    }

    /** For output that may be kept in a log. */
    String withoutToken(String url) {
        return "Console: " + url
                + (tokenFile == null ? "" : " (to change anything, log in with the token in " + tokenFile + ")");
    }
}
