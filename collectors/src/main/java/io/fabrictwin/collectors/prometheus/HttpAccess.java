package io.fabrictwin.collectors.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.formats.file.InputFile;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Secret;
import io.fabrictwin.schemas.input.UnavailableException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** How an exporter or a server is reached. It follows no redirect, so that a password goes nowhere else. */
public record HttpAccess(
        Duration timeout,
        String username,
        @Nullable Secret password,
        @Nullable Secret token,
        @Nullable Path ca) {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

    public static HttpAccess read(YamlSection section) {
        HttpAccess access = new HttpAccess(
                section.duration("timeout", DEFAULT_TIMEOUT),
                section.text("username", ""),
                section.secret("password"),
                section.secret("token"),
                section.path("tls-ca"));
        if (access.timeout.isZero() || access.timeout.toHours() > 0) {
            throw section.error("timeout", "must be above 0 and under 1h");
        }
        if (access.token != null && !access.token.reveal().matches("[!-~]+")) {
            throw section.error("token", "must be printable ASCII, without spaces");
        }
        try {
            access.tls();
        } catch (BadInputException e) {
            throw section.error("tls-ca", String.valueOf(e.getMessage()));
        }
        return access;
    }

    /** Throws {@link BadInputException}, whose message does not quote the text: it may hold a password. */
    public static URI url(String text) {
        try {
            URI url = new URI(text);
            if (url.getRawAuthority() != null && url.getRawAuthority().contains("@")) {
                throw new BadInputException("give the login as username and password, not in the URL");
            }
            if (url.getHost() != null
                    && url.getPort() <= 65_535
                    && List.of("http", "https").contains(String.valueOf(url.getScheme()))) {
                return url;
            }
        } catch (URISyntaxException e) {
            // Refused below.
        }
        throw new BadInputException("is not a URL such as http://host:9100/metrics");
    }

    public HttpClient.Builder client() {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(timeout)
                .sslContext(tls());
    }

    /** The whole body of a 200 answer, within the timeout and the size. {@link #reason} words a failure. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public CompletableFuture<InputStream> get(HttpClient client, URI url, int limitMib) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(url).header("Accept", "text/plain;version=0.0.4,*/*;q=0.1");
        if (token != null) {
            request.header("Authorization", "Bearer " + token.reveal());
        } else if (password != null) {
            request.header(
                    "Authorization",
                    "Basic "
                            + Base64.getEncoder().encodeToString((username + ":" + password.reveal()).getBytes(UTF_8)));
        }
        CompletableFuture<HttpResponse<InputStream>> exchange =
                client.sendAsync(request.build(), head -> new LimitedBody(limitMib));
        CompletableFuture<InputStream> body =
                exchange.thenApply(HttpAccess::body).orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS);
        body.whenComplete((unused, failure) -> exchange.cancel(true));
        return body;
    }

    /** As above, on this thread. Throws {@link UnavailableException}. */
    public InputStream await(HttpClient client, URI url, int limitMib) {
        try {
            return get(client, url, limitMib).get();
        } catch (ExecutionException e) {
            throw new UnavailableException(reason(e), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnavailableException("was stopped", e);
        }
    }

    String reason(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof TimeoutException || cause instanceof HttpTimeoutException) {
                return "gave no whole answer within " + timeout.toMillis() + " ms";
            } else if (cause instanceof SSLException) {
                return "has no certificate that is trusted for its name, or speaks no TLS; see tls-ca";
            } else if (cause instanceof ConnectException) {
                return cause.getCause() instanceof UnresolvedAddressException
                        ? "has a name that does not resolve"
                        : "takes no connection";
            } else if (cause instanceof BadInputException) {
                return String.valueOf(cause.getMessage());
            }
        }
        return "broke off its answer";
    }

    private static InputStream body(HttpResponse<InputStream> response) {
        int status = response.statusCode();
        if (status != 200) {
            throw new BadInputException("answered with HTTP " + status
                    + (status == 401 || status == 403
                            ? "; check username and password, or token"
                            : status == 400 || status == 422
                                    ? "; check the selector, and the server's limit on samples"
                                    : "; check the URL"));
        }
        return response.body();
    }

    private SSLContext tls() {
        try {
            if (ca == null) {
                return SSLContext.getDefault();
            }
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate certificate : CertificateFactory.getInstance("X.509")
                    .generateCertificates(
                            new ByteArrayInputStream(InputFile.readText(ca, 1).getBytes(UTF_8)))) {
                trusted.setCertificateEntry("ca-" + trusted.size(), certificate);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new BadInputException(ca + " holds no PEM certificate", e);
        }
    }
}
