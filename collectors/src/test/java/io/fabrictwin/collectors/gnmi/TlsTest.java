package io.fabrictwin.collectors.gnmi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.collectors.gnmi.decode.Notes;
import io.fabrictwin.schemas.telemetry.Frame;
import io.grpc.TlsServerCredentials;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
    private static final String STORE_PASSWORD = "only-for-tests";

    @TempDir
    static Path folder;

    /** One self-signed certificate serves as the box's, as the client's, and as the authority of both. */
    @BeforeAll
    static void makeCertificate() throws IOException, InterruptedException, GeneralSecurityException {
        Path store = folder.resolve("store.p12");
        List<String> keytool = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", store.toString()));
        keytool.addAll(List.of(
                ("-J-XX:TieredStopAtLevel=1 -genkeypair -alias box -keyalg EC -dname CN=box -ext san=dns:box.test -storepass "
                                + STORE_PASSWORD)
                        .split(" ")));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(store.toFile(), STORE_PASSWORD.toCharArray());
        pem("cert.pem", "CERTIFICATE", keys.getCertificate("box").getEncoded());
        pem(
                "key.pem",
                "PRIVATE KEY",
                keys.getKey("box", STORE_PASSWORD.toCharArray()).getEncoded());
    }

    @Test
    void certificatesAreVerifiedByDefault() throws IOException {
        try (ScriptedBox box = box(TlsServerCredentials.ClientAuth.NONE)) {
            assertThatThrownBy(() -> probe(box, ""))
                    .hasMessageContaining("not trusted (no known authority signed it); give tls-ca");
            assertThatThrownBy(() -> probe(box, "tls-ca: $/cert.pem")).hasMessageContaining("not trusted");
            assertThatThrownBy(() -> probe(box, "insecure: true")).hasMessageContaining("insecure");
            assertThat(box.headers)
                    .as("nothing was sent to a box that is not trusted")
                    .isEmpty();
            assertThat(probe(box, "tls-ca: $/cert.pem, tls-server-name: box.test"))
                    .isNotEmpty();
            assertThat(probe(box, "skip-verify: true")).isNotEmpty();
        }
    }

    @Test
    void mutualTlsAndAPasswordWork() throws IOException {
        try (ScriptedBox box = box(TlsServerCredentials.ClientAuth.REQUIRE)) {
            box.password = "pa$$word";
            String login = "tls-ca: $/cert.pem, tls-server-name: box.test, username: ops, password: pa$$word";
            assertThatThrownBy(() -> probe(box, login)).hasMessageContaining("tls-cert");
            assertThatThrownBy(() -> probe(box, login + ", tls-cert: $/cert.pem, tls-key: $/cert.pem"))
                    .hasMessageContaining("PKCS #8");
            assertThat(probe(box, login + ", tls-cert: $/cert.pem, tls-key: $/key.pem"))
                    .isNotEmpty();
        }
    }

    private static List<Frame> probe(ScriptedBox box, String keys) {
        return box.source(keys.replace("$/", folder + "/")).probe("box").frames();
    }

    private static ScriptedBox box(TlsServerCredentials.ClientAuth clientAuth) throws IOException {
        return new ScriptedBox(
                TlsServerCredentials.newBuilder()
                        .keyManager(
                                folder.resolve("cert.pem").toFile(),
                                folder.resolve("key.pem").toFile())
                        .trustManager(folder.resolve("cert.pem").toFile())
                        .clientAuth(clientAuth)
                        .build(),
                stream -> stream.send(Notes.inBytes(Notes.T0, "e1", 7)).sync());
    }

    private static void pem(String file, String label, byte[] bytes) throws IOException {
        Files.writeString(
                folder.resolve(file),
                "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                        .formatted(label, Base64.getMimeEncoder().encodeToString(bytes), label));
    }
}
