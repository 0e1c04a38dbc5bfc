package io.fabrictwin.app.broker;

import io.fabrictwin.analytics.kafka.KafkaConnection;
import io.fabrictwin.analytics.kafka.KafkaConnection.Mechanism;
import io.fabrictwin.analytics.kafka.KafkaConnection.Sasl;
import io.fabrictwin.analytics.kafka.KafkaConnection.Tls;
import io.fabrictwin.analytics.kafka.KafkaSettings;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.Secret;
import io.fabrictwin.schemas.input.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Reads the {@code kafka} section of the config. */
public final class KafkaKeys {
    private static final int MAX_PORT = 65_535;

    private KafkaKeys() {}

    public static KafkaSettings read(YamlSection root) {
        YamlSection kafka = root.section("kafka");
        KafkaConnection connection = connection(kafka);
        if (connection == null && (kafka.has("tls") || kafka.has("sasl"))) {
            kafka.text("address");
        }
        String prefix = kafka.text("topic-prefix", "fabric-twin");
        if (!prefix.matches("[\\w.-]{1,100}")) {
            throw kafka.error("topic-prefix", "a prefix is 1 to 100 letters, digits, dots, dashes or underscores");
        }
        long bufferBytes = kafka.bytes("buffer-size", 64L << 20);
        if (bufferBytes < 64_000) {
            throw kafka.error("buffer-size", "must be 64 kB or more");
        }
        return new KafkaSettings(
                connection,
                prefix,
                kafka.has("partitions") ? (int) kafka.integer("partitions", 0, 1, 256) : null,
                kafka.has("replicas") ? (int) kafka.integer("replicas", 0, 1, 9) : null,
                within(kafka, "retention", Duration.ofHours(connection == null ? 6 : 24), 600, 365 * 86_400),
                bufferBytes,
                within(kafka, "takeover-after", Duration.ofSeconds(connection == null ? 120 : 30), 6, 900));
    }

    /** Reads {@code address}, {@code tls} and {@code sasl}. Returns null where no address is given. */
    public static @Nullable KafkaConnection connection(YamlSection section) {
        List<String> servers = section.texts("address").stream()
                .flatMap(text -> Arrays.stream(text.split(",", -1)))
                .map(String::strip)
                .toList();
        for (String server : servers) {
            if (!server.matches("(\\[[\\w:.%]+]|[\\w.-]+):\\d{1,5}") || Utils.getPort(server) > MAX_PORT) {
                throw section.error("address", Text.quote(server) + " is not of the form host:port");
            }
        }
        Tls tls = readTls(section);
        Sasl sasl = section.has("sasl") ? readSasl(section.section("sasl")) : null;
        return servers.isEmpty() ? null : new KafkaConnection(String.join(",", servers), tls, sasl);
    }

    private static Duration within(YamlSection kafka, String key, Duration fallback, long minSeconds, long maxSeconds) {
        Duration value = kafka.duration(key, fallback);
        if (value.toSeconds() < minSeconds || value.toSeconds() > maxSeconds) {
            throw kafka.error(key, "must be between " + minSeconds + "s and " + maxSeconds + "s");
        }
        return value;
    }

    private static @Nullable Tls readTls(YamlSection parent) {
        if (!parent.isSection("tls")) {
            return parent.flag("tls", false) ? new Tls(null, null, null) : null;
        }
        YamlSection tls = parent.section("tls");
        String certificate = pem(tls, "cert-file", "CERTIFICATE", "a certificate in PEM form");
        String key = pem(tls, "key-file", "PRIVATE KEY", "a PKCS #8 key; 'openssl pkcs8 -topk8 -nocrypt' makes one");
        if ((certificate == null) != (key == null)) {
            throw tls.error("give both cert-file and key-file, or neither");
        }
        return new Tls(
                pem(tls, "ca-file", "CERTIFICATE", "a certificate in PEM form"),
                certificate,
                key == null ? null : new Secret(key));
    }

    private static @Nullable String pem(YamlSection tls, String key, String label, String wanted) {
        Path path = tls.path(key);
        if (path == null) {
            return null;
        }
        try {
            String text = Files.readString(path);
            if (!text.contains("-----BEGIN " + label + "-----")) {
                throw tls.error(key, path + " does not hold " + wanted);
            }
            return text;
        } catch (IOException e) {
            throw tls.error(key, "cannot read " + path + " as " + wanted);
        }
    }

    private static Sasl readSasl(YamlSection sasl) {
        Mechanism mechanism = sasl.choice("mechanism", Mechanism.PLAIN);
        Secret password = sasl.secret("password");
        String user = sasl.text("user");
        if (password == null) {
            sasl.rejectUnknownKeys();
            throw sasl.error("give password or password-file");
        }
        return new Sasl(mechanism, user, password);
    }
}
