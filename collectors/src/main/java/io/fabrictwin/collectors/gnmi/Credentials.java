package io.fabrictwin.collectors.gnmi;

import io.fabrictwin.collectors.session.Address;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Secret;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.Metadata;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.shaded.io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How a connection is secured, and who logs in. The keys are gnmic's.
 *
 * @param insecure plain text, with no TLS
 * @param skipVerify TLS that takes any certificate
 */
public record Credentials(
        boolean insecure,
        boolean skipVerify,
        @Nullable Path ca,
        @Nullable Path certificate,
        @Nullable Path key,
        String serverName,
        String username,
        @Nullable Secret password,
        @Nullable Secret token) {
    static final Credentials DEFAULT = new Credentials(false, false, null, null, null, "", "", null, null);

    static Credentials read(YamlSection section, Credentials defaults) {
        Credentials read = new Credentials(
                section.flag("insecure", defaults.insecure()),
                section.flag("skip-verify", defaults.skipVerify()),
                file(section, "tls-ca", defaults.ca()),
                file(section, "tls-cert", defaults.certificate()),
                file(section, "tls-key", defaults.key()),
                section.value(
                        "tls-server-name",
                        defaults.serverName(),
                        name -> Address.parse(name, 1).host()),
                section.value("username", defaults.username(), Credentials::headerValue),
                secret(section, "password", defaults.password()),
                secret(section, "token", defaults.token()));
        if ((read.certificate() == null) != (read.key() == null)) {
            throw section.error("tls-cert and tls-key go together; give both or neither");
        }
        if (read.insecure() && (section.has("tls-ca") || section.has("tls-cert"))) {
            throw section.error("insecure means no TLS, so the certificates would not be used; set insecure: false");
        }
        return read;
    }

    /** Reads the files anew, so that a renewed certificate is used from the next connection on. */
    ChannelCredentials forChannel() throws IOException {
        if (insecure) {
            return InsecureChannelCredentials.create();
        }
        TlsChannelCredentials.Builder tls = TlsChannelCredentials.newBuilder();
        if (skipVerify) {
            tls.trustManager(InsecureTrustManagerFactory.INSTANCE.getTrustManagers());
        } else if (ca != null) {
            tls.trustManager(ca.toFile());
        }
        if (certificate != null && key != null) {
            tls.keyManager(certificate.toFile(), key.toFile());
        }
        return tls.build();
    }

    /** Whether a refused login may count towards locking an account. */
    boolean namesAnAccount() {
        return !username.isEmpty() || password != null || token != null;
    }

    Metadata headers() {
        Metadata headers = new Metadata();
        if (!username.isEmpty()) {
            headers.put(header("username"), username);
        }
        if (password != null) {
            headers.put(header("password"), password.reveal());
        }
        if (token != null) {
            headers.put(header("authorization"), "Bearer " + token.reveal());
        }
        return headers;
    }

    /** A device's error may quote what it was sent. */
    String redact(String text) {
        String redacted = text;
        for (Secret secret : new Secret[] {password, token}) {
            if (secret != null && !secret.reveal().isEmpty()) {
                redacted = redacted.replace(secret.reveal(), secret.toString());
            }
        }
        return redacted;
    }

    private static Metadata.Key<String> header(String name) {
        return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
    }

    private static @Nullable Path file(YamlSection section, String key, @Nullable Path fallback) {
        Path file = section.path(key);
        if (file != null && !Files.isReadable(file)) {
            throw section.error(key, "cannot read " + file);
        }
        return file == null ? fallback : file;
    }

    private static @Nullable Secret secret(YamlSection section, String key, @Nullable Secret fallback) {
        Secret secret = section.secret(key);
        if (secret != null && !isHeaderValue(secret.reveal())) {
            throw section.error(key, "gRPC can carry only printable ASCII here");
        }
        return secret == null ? fallback : secret;
    }

    private static String headerValue(String text) {
        if (!isHeaderValue(text)) {
            throw new BadInputException("gRPC can carry only printable ASCII here");
        }
        return text;
    }

    private static boolean isHeaderValue(String text) {
        return text.chars().allMatch(c -> c >= ' ' && c <= '~');
    }
}
