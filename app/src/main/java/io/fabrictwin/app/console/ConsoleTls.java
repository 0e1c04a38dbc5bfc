package io.fabrictwin.app.console;

import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.BadInputException;
import io.grpc.util.AdvancedTlsX509KeyManager;
import io.grpc.util.CertificateUtils;
import io.javalin.config.JavalinConfig;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;

/** The console's certificate chain and key, as PEM files. A renewed pair is taken up within a minute. */
public record ConsoleTls(Path certificate, Path key) {
    /** Returns null where the section names neither. */
    static @Nullable ConsoleTls read(YamlSection section) {
        Path certificate = section.path("tls-cert");
        Path key = section.path("tls-key");
        if ((certificate == null) != (key == null)) {
            throw section.error("give both tls-cert and tls-key, or neither");
        }
        return certificate == null || key == null ? null : new ConsoleTls(certificate, key);
    }

    /** Makes HTTPS the server's only protocol. */
    void serve(JavalinConfig config, String host, int port) {
        checkPair();
        ScheduledExecutorService renewals = Executors.newSingleThreadScheduledExecutor(task -> {
            Thread thread = new Thread(task, "console-tls");
            thread.setDaemon(true);
            return thread;
        });
        SslContextFactory.Server tls = new SslContextFactory.Server();
        try {
            AdvancedTlsX509KeyManager keys = new AdvancedTlsX509KeyManager();
            keys.updateIdentityCredentials(certificate.toFile(), key.toFile(), 1, TimeUnit.MINUTES, renewals);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[] {keys}, null, null);
            tls.setSslContext(context);
        } catch (IOException | GeneralSecurityException e) {
            renewals.shutdownNow();
            throw new BadInputException("console.tls-cert and console.tls-key cannot be used: " + e.getMessage(), e);
        }
        config.events.serverStopped(renewals::shutdownNow);
        config.events.serverStartFailed(renewals::shutdownNow);
        config.jetty.addConnector((server, http) -> {
            // RequestGuard checks the host's name, and probes come by address.
            http.addCustomizer(new SecureRequestCustomizer(false));
            ServerConnector connector = new ServerConnector(server, tls, new HttpConnectionFactory(http));
            connector.setHost(host);
            connector.setPort(port);
            return connector;
        });
    }

    /** Otherwise the server would start, and fail every handshake. */
    private void checkPair() {
        X509Certificate[] chain;
        try (InputStream in = Files.newInputStream(certificate)) {
            chain = CertificateUtils.getX509Certificates(in);
        } catch (IOException | GeneralSecurityException e) {
            throw new BadInputException("console.tls-cert: " + certificate + " cannot be read as a PEM certificate", e);
        }
        try (InputStream in = Files.newInputStream(key)) {
            PrivateKey secret = CertificateUtils.getPrivateKey(in);
            if (chain.length == 0 || !isKeyOf(secret, chain[0])) {
                throw new BadInputException(
                        "console.tls-key: " + key + " is not the key of the first certificate in " + certificate);
            }
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new BadInputException(
                    "console.tls-key: " + key + " cannot be read as an unencrypted RSA or EC key in PKCS #8;"
                            + " 'openssl pkcs8 -topk8 -nocrypt' converts one",
                    e);
        }
    }

    private static boolean isKeyOf(PrivateKey secret, X509Certificate leaf) throws GeneralSecurityException {
        if (!secret.getAlgorithm().equals(leaf.getPublicKey().getAlgorithm())) {
            return false;
        }
        Signature signature =
                Signature.getInstance(secret.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
        signature.initSign(secret);
        byte[] signed = signature.sign();
        signature.initVerify(leaf.getPublicKey());
        return signature.verify(signed);
    }
}
