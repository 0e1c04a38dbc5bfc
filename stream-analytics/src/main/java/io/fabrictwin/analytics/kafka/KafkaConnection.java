package io.fabrictwin.analytics.kafka;

import io.fabrictwin.schemas.input.Secret;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.input.YamlSection;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Where a Kafka cluster is, and how to be let in. The keys follow gnmic's.
 *
 * @param address one or more {@code host:port}, separated by commas
 */
public record KafkaConnection(
        String address, @Nullable Tls tls, @Nullable Sasl sasl) {

    private static final int CONNECT_MS = 5000;
    private static final int MAX_PORT = 65_535;

    /** PEM texts. Without authorities, the Java runtime's own are trusted. */
    record Tls(
            @Nullable String authorities,
            @Nullable String certificate,
            @Nullable Secret key) {}

    record Sasl(Mechanism mechanism, String user, Secret password) {}

    enum Mechanism {
        PLAIN,
        SCRAM_SHA_256,
        SCRAM_SHA_512
    }

    public static KafkaConnection plain(String address) {
        return new KafkaConnection(address, null, null);
    }

    /** Reads {@code address}, {@code tls} and {@code sasl}. Returns null where no address is given. */
    public static @Nullable KafkaConnection read(YamlSection section) {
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

    /** What every Kafka client needs. It holds secrets, which the clients keep out of their own logs. */
    public Map<String, Object> clientProperties() {
        Map<String, Object> properties = new HashMap<>();
        properties.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, address);
        properties.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
        properties.put(CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG, "");
        properties.put(
                CommonClientConfigs.SECURITY_PROTOCOL_CONFIG,
                (sasl == null ? "" : "SASL_") + (tls == null ? "PLAINTEXT" : "SSL"));
        if (tls != null && tls.authorities() != null) {
            properties.put(SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG, "PEM");
            properties.put(SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG, tls.authorities());
        }
        if (tls != null && tls.certificate() != null && tls.key() != null) {
            properties.put(SslConfigs.SSL_KEYSTORE_TYPE_CONFIG, "PEM");
            properties.put(SslConfigs.SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG, tls.certificate());
            properties.put(SslConfigs.SSL_KEYSTORE_KEY_CONFIG, tls.key().reveal());
        }
        if (sasl != null) {
            Class<?> module = sasl.mechanism() == Mechanism.PLAIN ? PlainLoginModule.class : ScramLoginModule.class;
            properties.put(SaslConfigs.SASL_MECHANISM, sasl.mechanism().name().replace('_', '-'));
            properties.put(
                    SaslConfigs.SASL_JAAS_CONFIG,
                    module.getName() + " required username=" + jaasQuoted(sasl.user()) + " password="
                            + jaasQuoted(sasl.password().reveal()) + ";");
        }
        return properties;
    }

    /** Fails at once where no address takes a connection. Kafka's clients would try until they time out. */
    void requireListener() {
        IOException last = null;
        for (String server : address.split(",", -1)) {
            try (Socket socket = new Socket()) {
                socket.connect(new InetSocketAddress(Utils.getHost(server), Utils.getPort(server)), CONNECT_MS);
                return;
            } catch (IOException e) {
                last = e;
            }
        }
        String reason = last instanceof UnknownHostException
                ? "unknown host"
                : Objects.requireNonNull(last).getMessage();
        throw new UnavailableException(
                "cannot reach Kafka at " + address + " (" + reason + "): check that it runs, and kafka.address");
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

    private static String jaasQuoted(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }
}
