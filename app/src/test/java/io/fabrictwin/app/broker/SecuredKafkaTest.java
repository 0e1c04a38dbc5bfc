package io.fabrictwin.app.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.analytics.kafka.KafkaCluster;
import io.fabrictwin.analytics.kafka.KafkaSettings;
import io.fabrictwin.analytics.kafka.RunKey;
import io.fabrictwin.analytics.kafka.TelemetryPublisher;
import io.fabrictwin.analytics.kafka.Topic;
import io.fabrictwin.app.config.Config;
import io.fabrictwin.embedded.FreePort;
import io.fabrictwin.embedded.broker.EmbeddedBroker;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.Tick;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real broker with three listeners: open, SASL over TLS, and mutual TLS. */
class SecuredKafkaTest {
    private static final String AWKWARD_PASSWORD = "pa$$ \"wo\\rd\"; x=y";
    private static final int SASL_PORT = FreePort.find();
    private static final int MUTUAL_PORT = FreePort.find();

    @TempDir
    static Path folder;

    private static EmbeddedBroker broker;

    @BeforeAll
    static void startBroker() throws Exception {
        makeIdentity("broker");
        makeIdentity("client");
        int port = FreePort.find();
        int controller = FreePort.find();
        String listeners = "CLIENTS://127.0.0.1:%d,LOGIN://127.0.0.1:%d,MUTUAL://127.0.0.1:%d"
                .formatted(port, SASL_PORT, MUTUAL_PORT);
        Map<String, String> secured = new HashMap<>();
        secured.put("listeners", listeners + ",CONTROLLER://127.0.0.1:" + controller);
        secured.put("advertised.listeners", listeners);
        secured.put("controller.quorum.voters", "1@127.0.0.1:" + controller);
        secured.put(
                "listener.security.protocol.map", "CLIENTS:PLAINTEXT,CONTROLLER:PLAINTEXT,LOGIN:SASL_SSL,MUTUAL:SSL");
        secured.put("ssl.keystore.type", "PEM");
        secured.put("ssl.keystore.key", Files.readString(folder.resolve("broker.key")));
        secured.put("ssl.keystore.certificate.chain", Files.readString(folder.resolve("broker.crt")));
        secured.put("ssl.truststore.type", "PEM");
        secured.put("ssl.truststore.certificates", Files.readString(folder.resolve("client.crt")));
        secured.put("listener.name.mutual.ssl.client.auth", "required");
        secured.put("sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-512");
        secured.put(
                "listener.name.login.plain.sasl.jaas.config",
                "org.apache.kafka.common.security.plain.PlainLoginModule required user_twin=\"simple\";");
        secured.put(
                "listener.name.login.scram-sha-512.sasl.jaas.config",
                "org.apache.kafka.common.security.scram.ScramLoginModule required;");
        broker = EmbeddedBroker.start(folder.resolve("kafka"), port, secured);
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address()))) {
            ScramCredentialInfo scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
            admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion("twin", scram, AWKWARD_PASSWORD)))
                    .all()
                    .get();
            while (admin.describeUserScramCredentials().users().get().isEmpty()) {
                Thread.sleep(50);
            }
        }
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @Test
    void publishesWithAPlainLoginOverTls() throws IOException {
        assertPublishes(settings(SASL_PORT, "tls: {ca-file: broker.crt}, sasl: {user: twin, password: simple}"));
    }

    @Test
    void publishesWithScramAndAnAwkwardPasswordFromAFile() throws IOException {
        Files.writeString(folder.resolve("password"), AWKWARD_PASSWORD + "\n");
        KafkaSettings settings = settings(
                SASL_PORT,
                "tls: {ca-file: broker.crt}, sasl: {user: twin, password-file: password, mechanism: SCRAM-SHA-512}");
        assertPublishes(settings);
        assertThat(settings.toString()).doesNotContain("pa$$");
    }

    @Test
    void publishesWithAClientCertificate() throws IOException {
        KafkaSettings settings =
                settings(MUTUAL_PORT, "tls: {ca-file: broker.crt, cert-file: client.crt, key-file: client.key}");
        assertPublishes(settings);
        assertThat(settings.toString()).doesNotContain("PRIVATE KEY");
    }

    @Test
    void aWrongPasswordIsNamedAndNotShown() throws IOException {
        KafkaSettings settings =
                settings(SASL_PORT, "tls: {ca-file: broker.crt}, sasl: {user: twin, password: mistaken}");
        assertThatThrownBy(() -> open(settings))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("refused the login")
                .hasMessageNotContaining("mistaken");
    }

    @Test
    void aBrokerThatNoAuthorityVouchesForIsRefused() throws IOException {
        KafkaSettings settings = settings(SASL_PORT, "tls: true, sasl: {user: twin, password: simple}");
        assertThatThrownBy(() -> open(settings))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("TLS handshake");
    }

    @Test
    void aKeyFileOfAnotherFormSaysHowToConvertIt() {
        assertThatThrownBy(() -> settings(MUTUAL_PORT, "tls: {cert-file: client.crt, key-file: client.crt}"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("config.yaml:1", "key-file", "openssl pkcs8");
    }

    @Test
    void theNumberOfPartitionsCannotChangeUnderTheTwin() throws IOException {
        String keys =
                "topic-prefix: fixed, tls: {ca-file: broker.crt}, sasl: {user: twin, password: simple}, partitions: ";
        open(settings(SASL_PORT, keys + 1)).close();
        assertThatThrownBy(() -> open(settings(SASL_PORT, keys + 2)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("has 1 partitions, not 2", "kafka.topic-prefix");
    }

    @Test
    void topicsAreNotMadeWithFewerCopiesThanAreAskedFor() {
        assertThatThrownBy(
                        () -> open(
                                settings(
                                        SASL_PORT,
                                        "topic-prefix: copies, replicas: 3, tls: {ca-file: broker.crt}, sasl: {user: twin, password: simple}")))
                .hasMessageContaining("kafka.replicas is 3, but only 1");
    }

    private static void assertPublishes(KafkaSettings settings) {
        try (KafkaCluster cluster = open(settings);
                TelemetryPublisher publisher =
                        TelemetryPublisher.start(cluster, RunKey.live("secured"), FabricSettings.DEFAULT)) {
            Map<?, Long> before = cluster.endOffsets(Topic.TELEMETRY);
            publisher.put(Tick.regular("collector", 0, Tick.MIN_WINDOW_NS));
            publisher.flush();
            assertThat(cluster.endOffsets(Topic.TELEMETRY)).isNotEqualTo(before);
        }
    }

    private static KafkaCluster open(KafkaSettings settings) {
        return KafkaCluster.open(settings.connection(), settings);
    }

    private static KafkaSettings settings(int port, String keys) throws IOException {
        Path file = Files.writeString(
                folder.resolve("config.yaml"), "kafka: {address: '127.0.0.1:" + port + "', " + keys + "}");
        return Config.load(file, Map.of()).kafka();
    }

    private static void makeIdentity(String name) throws Exception {
        Path store = folder.resolve(name + ".p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-alias",
                        name,
                        "-dname",
                        "CN=" + name,
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-keystore",
                        store.toString(),
                        "-storepass",
                        "changeit")
                .start();
        assertThat(keytool.waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(store.toFile(), "changeit".toCharArray());
        writePem(name + ".crt", "CERTIFICATE", keys.getCertificate(name).getEncoded());
        writePem(
                name + ".key",
                "PRIVATE KEY",
                keys.getKey(name, "changeit".toCharArray()).getEncoded());
    }

    private static void writePem(String file, String label, byte[] der) throws IOException {
        Files.writeString(
                folder.resolve(file),
                "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                        .formatted(label, Base64.getMimeEncoder().encodeToString(der), label));
    }
}
