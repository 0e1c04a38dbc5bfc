package io.fabrictwin.analytics.store;

import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Secret;
import io.fabrictwin.schemas.input.YamlSection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a ClickHouse server, as one user.
 *
 * @param url its HTTP interface, with a port; {@code https} is always verified
 */
public record StoreSettings(URI url, String database, String username, Secret password, Tls tls) {
    public static final String DEFAULT_DATABASE = "fabric_twin";

    /** PEM files: an authority to trust in place of the system's, and a client certificate with its key. */
    public record Tls(
            @Nullable Path ca,
            @Nullable Path certificate,
            @Nullable Path key) {
        public static final Tls DEFAULT = new Tls(null, null, null);
    }

    /** Reads the config's {@code clickhouse} section. Returns null where it names no server. */
    public static @Nullable StoreSettings read(YamlSection section) {
        if (!section.has("url")) {
            for (String key :
                    List.of("database", "username", "password", "password-file", "tls-ca", "tls-cert", "tls-key")) {
                if (section.has(key)) {
                    throw section.error(key, "this needs clickhouse.url too; without one, the embedded server is used");
                }
            }
            return null;
        }
        URI url = section.value("url", StoreSettings::parseUrl);
        String database = section.text("database", DEFAULT_DATABASE);
        if (!database.matches("[A-Za-z_]\\w{0,63}")) {
            throw section.error("database", "a database's name is 1 to 64 letters, digits or underscores");
        }
        Tls tls = new Tls(pem(section, "tls-ca"), pem(section, "tls-cert"), pem(section, "tls-key"));
        if (!tls.equals(Tls.DEFAULT) && !url.getScheme().equals("https")) {
            throw section.error("url", "TLS files are given, so this must begin with https://");
        }
        if ((tls.certificate() == null) != (tls.key() == null)) {
            throw section.error("give both tls-cert and tls-key, or neither");
        }
        Secret password = Objects.requireNonNullElse(section.secret("password"), new Secret(""));
        return new StoreSettings(url, database, section.text("username", "default"), password, tls);
    }

    private static @Nullable Path pem(YamlSection section, String key) {
        Path file = section.path(key);
        if (file != null && !Files.isReadable(file)) {
            throw section.error(key, "cannot read " + file);
        }
        return file;
    }

    /** The text is never quoted back, since it may hold a password. */
    private static URI parseUrl(String text) {
        Matcher url = Pattern.compile("(https?)://([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?/?")
                .matcher(text);
        if (url.matches()) {
            String defaultPort = url.group(1).equals("https") ? "8443" : "8123";
            URI parsed = URI.create(
                    url.group(1) + "://" + url.group(2) + ":" + Objects.requireNonNullElse(url.group(3), defaultPort));
            if (parsed.getHost() != null && parsed.getPort() > 0 && parsed.getPort() <= 65_535) {
                return parsed;
            }
        }
        throw new BadInputException("give ClickHouse's HTTP interface as http://host:8123 or https://host:8443;"
                + " the user, password and database have keys of their own");
    }
}
