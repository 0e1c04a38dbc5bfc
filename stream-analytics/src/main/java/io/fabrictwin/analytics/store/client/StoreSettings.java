package io.fabrictwin.analytics.store.client;

import io.fabrictwin.schemas.input.Secret;
import java.net.URI;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a ClickHouse server, as one user.
 *
 * @param url its HTTP interface, with a port; {@code https} is always verified
 */
public record StoreSettings(URI url, String database, String username, Secret password, Tls tls) {
    public static final String DEFAULT_DATABASE = "fabric_twin";

    /** PEM files: an authority to trust in place of the system's, and a client certificate with its key. The certificate may be the login, in place of a password. */
    public record Tls(
            @Nullable Path ca,
            @Nullable Path certificate,
            @Nullable Path key,
            boolean isLogin) {
        public static final Tls DEFAULT = new Tls(null, null, null, false);
    }
}
