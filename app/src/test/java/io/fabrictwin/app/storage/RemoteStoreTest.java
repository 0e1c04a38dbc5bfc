package io.fabrictwin.app.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.formats.yaml.YamlFile;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Tick;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server named in the config: the real one, behind a front that speaks TLS and asks for a client certificate. */
class RemoteStoreTest {
    private static final char[] PASSWORD = "keystore".toCharArray();
    private static final String MUTUAL = "tls-ca: cert.pem, tls-cert: cert.pem, tls-key: key.pem";

    @TempDir
    static Path folder;

    private static SSLServerSocket front;

    @BeforeAll
    static void startTheFront() throws Exception {
        Path file = folder.resolve("keys.p12");
        assertThat(new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "keytool")
                                        .toString(),
                                "-genkeypair",
                                "-alias",
                                "a",
                                "-keyalg",
                                "RSA",
                                "-dname",
                                "CN=test",
                                "-ext",
                                "san=ip:127.0.0.1",
                                "-keystore",
                                file.toString(),
                                "-storepass",
                                new String(PASSWORD))
                        .start()
                        .waitFor())
                .isZero();
        KeyStore keys = KeyStore.getInstance(file.toFile(), PASSWORD);
        pem("cert.pem", "CERTIFICATE", keys.getCertificate("a").getEncoded());
        pem("key.pem", "PRIVATE KEY", keys.getKey("a", PASSWORD).getEncoded());
        KeyManagerFactory own = KeyManagerFactory.getInstance("PKIX");
        own.init(keys, PASSWORD);
        TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
        trusted.init(keys);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
        front = (SSLServerSocket)
                context.getServerSocketFactory().createServerSocket(0, 10, InetAddress.getLoopbackAddress());
        front.setNeedClientAuth(true);
        int port = SharedStore.readerSettings().url().getPort();
        inBackground(() -> {
            while (true) {
                Socket client = front.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
                inBackground(() -> pass(client, server));
                inBackground(() -> pass(server, client));
            }
        });
    }

    @AfterAll
    static void stopTheFront() throws IOException {
        front.close();
    }

    @Test
    void itIsWrittenAndReadOverMutualTls() throws IOException {
        Scope scope = SharedStore.newScope();
        try (OpenStore open = open("https://127.0.0.1:" + front.getLocalPort(), writerPassword() + ", " + MUTUAL)) {
            BatchWriter writer = open.store().writer();
            writer.add(scope, Tick.regular("c", 1_000_000_000L, 1_000_000_000L));
            writer.flush();

            assertThat(SharedStore.lines(
                            open.store(), "SELECT collector FROM ticks WHERE fabric = '" + scope.fabric() + "'"))
                    .containsExactly("c");
        }
    }

    @Test
    void aCertificateThatIsUntrustedOrForAnotherHostIsRefused() {
        assertThatThrownBy(() -> open(
                        "https://127.0.0.1:" + front.getLocalPort(),
                        writerPassword() + ", tls-cert: cert.pem, tls-key: key.pem"))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("no TLS session");
        assertThatThrownBy(() -> open("https://localhost:" + front.getLocalPort(), writerPassword() + ", " + MUTUAL))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("no TLS session");
    }

    @Test
    void aWrongPasswordIsNamedAndNotShown() {
        assertThatThrownBy(() -> open(SharedStore.readerSettings().url().toString(), "password: hunter2"))
                .hasMessageContaining("refused the user 'writer'")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aServerThatIsNotThereIsNamed() throws IOException {
        try (Socket bound = new Socket()) {
            bound.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String url = "http://127.0.0.1:" + bound.getLocalPort();

            assertThatThrownBy(() -> open(url, "password: x"))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("cannot reach ClickHouse at " + url);
        }
    }

    private static String writerPassword() {
        return "password-file: '" + DataDirectory.at(SharedStore.dataDir()).secretFile("clickhouse-writer") + "'";
    }

    private static OpenStore open(String url, String keys) throws IOException {
        Path file = Files.writeString(
                folder.resolve("config.yaml"), "clickhouse: {url: '" + url + "', username: writer, " + keys + "}");
        return OpenStore.serve(StoreConfig.read(YamlFile.read(file)), DataDirectory.at(folder));
    }

    private static void pem(String name, String type, byte[] der) throws IOException {
        Files.writeString(
                folder.resolve(name),
                "-----BEGIN " + type + "-----\n" + Base64.getMimeEncoder().encodeToString(der) + "\n-----END " + type
                        + "-----\n");
    }

    private static long pass(Socket from, Socket to) throws IOException {
        try (from;
                to) {
            return from.getInputStream().transferTo(to.getOutputStream());
        }
    }

    /** The task ends when a socket of its own is closed. */
    private static void inBackground(Callable<?> task) {
        Thread thread = new Thread(new FutureTask<>(task));
        thread.setDaemon(true);
        thread.start();
    }
}
