package io.fabrictwin.analytics.kafka;

import io.fabrictwin.schemas.input.Secret;
import io.fabrictwin.schemas.input.UnavailableException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.HashMap;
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

    /** PEM texts. Without authorities, the Java runtime's own are trusted. */
    public record Tls(
            @Nullable String authorities,
            @Nullable String certificate,
            @Nullable Secret key) {}

    public record Sasl(Mechanism mechanism, String user, Secret password) {}

    public enum Mechanism {
        PLAIN,
        SCRAM_SHA_256,
        SCRAM_SHA_512
    }

    public static KafkaConnection login(String address, String user, Secret password) {
        return new KafkaConnection(address, null, new Sasl(Mechanism.PLAIN, user, password));
    }

    public static KafkaConnection plain(String address) {
        return new KafkaConnection(address, null, null);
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

    private static String jaasQuoted(String text) {
        return '"'
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }
}
