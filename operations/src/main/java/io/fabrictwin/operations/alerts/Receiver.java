package io.fabrictwin.operations.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.schemas.input.Secret;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A place that alerts are posted to. It prints as its host alone, since the rest of a URL may be a secret. */
record Receiver(Protocol protocol, URI url, @Nullable Secret token) {
    static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** The receiver works, and objects to this one body. */
    static final class Rejection extends IOException {
        private static final long serialVersionUID = 1;

        Rejection(int status) {
            super("it rejected an alert with HTTP " + status);
        }
    }

    enum Protocol {
        ALERTMANAGER("alertmanager"),
        WEBHOOK("webhook");

        final String label;

        Protocol(String label) {
            this.label = label;
        }
    }

    /** Names it in the store without giving its URL away. A changed password leaves it the same. */
    String id() {
        String place = url.getHost() + ":" + url.getPort() + url.getRawPath() + "?" + url.getRawQuery();
        return protocol.label + "-" + UUID.nameUUIDFromBytes(place.getBytes(UTF_8));
    }

    /** Throws unless the receiver accepted them. */
    void post(HttpClient client, List<Alert> alerts) throws IOException, InterruptedException {
        boolean toAlertmanager = protocol == Protocol.ALERTMANAGER;
        String base = url.getRawPath().replaceFirst("(/api/v2/alerts)?/*$", "");
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        toAlertmanager ? url.resolve(base + "/api/v2/alerts") : url)
                .timeout(TIMEOUT)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(
                        toAlertmanager ? AlertJson.forAlertmanager(alerts) : AlertJson.forWebhook(alerts)));
        if (token != null) {
            request.header("Authorization", "Bearer " + token.reveal());
        } else if (url.getUserInfo() != null) {
            request.header(
                    "Authorization",
                    "Basic "
                            + Base64.getEncoder()
                                    .encodeToString(url.getUserInfo().getBytes(UTF_8)));
        }
        int status = client.send(request.build(), HttpResponse.BodyHandlers.discarding())
                .statusCode();
        if (status == 400 || status == 413 || status == 422) {
            throw new Rejection(status);
        }
        if (status / 100 != 2) {
            throw new IOException("it answered HTTP " + status);
        }
    }

    @Override
    public String toString() {
        return protocol.label + " at " + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
    }
}
