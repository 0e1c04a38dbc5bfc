package io.fabrictwin.app.storage;

import io.fabrictwin.analytics.store.client.StoreSettings;
import io.fabrictwin.analytics.store.client.StoreSettings.Tls;
import io.fabrictwin.analytics.store.schema.Retention;
import io.fabrictwin.analytics.store.schema.Retention.Tier;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Secret;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the {@code clickhouse} and {@code retention} sections of the config. */
final class StoreKeys {
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private StoreKeys() {}

    /** Reads the config's {@code clickhouse} section. Returns null where it names no server. */
    static @Nullable StoreSettings server(YamlSection section) {
        if (!section.has("url")) {
            for (String key :
                    List.of("database", "username", "password", "password-file", "tls-ca", "tls-cert", "tls-key")) {
                if (section.has(key)) {
                    throw section.error(key, "this needs clickhouse.url too; without one, the embedded server is used");
                }
            }
            return null;
        }
        URI url = section.value("url", StoreKeys::parseUrl);
        String database = section.text("database", StoreSettings.DEFAULT_DATABASE);
        if (!database.matches("[A-Za-z_]\\w{0,63}")) {
            throw section.error("database", "a database's name is 1 to 64 letters, digits or underscores");
        }
        Tls tls = new Tls(
                pem(section, "tls-ca"),
                pem(section, "tls-cert"),
                pem(section, "tls-key"),
                section.flag("tls-login", false));
        if (tls.isLogin() && (tls.certificate() == null || section.has("password") || section.has("password-file"))) {
            throw section.error(
                    "tls-login", "a login by certificate needs tls-cert and tls-key, and takes no password");
        }
        if (!tls.equals(Tls.DEFAULT) && !url.getScheme().equals("https")) {
            throw section.error("url", "TLS files are given, so this must begin with https://");
        }
        if ((tls.certificate() == null) != (tls.key() == null)) {
            throw section.error("give both tls-cert and tls-key, or neither");
        }
        Secret password = Objects.requireNonNullElse(section.secret("password"), new Secret(""));
        return new StoreSettings(url, database, section.text("username", "default"), password, tls);
    }

    /** Reads the config's {@code retention} section. */
    static Retention retention(YamlSection section) {
        Map<Tier, Integer> days = new EnumMap<>(Tier.class);
        for (Tier tier : Tier.values()) {
            if (section.has(tier.label())) {
                Duration kept = section.duration(tier.label(), Duration.ZERO);
                if (kept.toDays() < 1 || kept.compareTo(LONGEST) > 0 || !kept.equals(Duration.ofDays(kept.toDays()))) {
                    throw section.error(
                            tier.label(), "data expires a day at a time: give whole days, from 1d to 36500d");
                }
                days.put(tier, (int) kept.toDays());
            }
        }
        return new Retention(days);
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
