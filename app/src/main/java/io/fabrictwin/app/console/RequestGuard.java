package io.fabrictwin.app.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.schemas.input.Secret;
import io.javalin.http.Context;
import java.security.MessageDigest;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** Keeps other sites' pages, and anyone without the token, away from the console. */
final class RequestGuard {
    private static final Pattern IP_ADDRESS = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}|\\[[\\p{XDigit}:.]+]");

    private final ConsoleSettings settings;

    RequestGuard(ConsoleSettings settings) {
        this.settings = settings;
    }

    /** A page that points its own name at this address (DNS rebinding) still sends that name as its Host. */
    void checkHostAndOrigin(Context request) {
        String authority = header(request, "Host").toLowerCase(Locale.ROOT);
        String host = authority.replaceFirst(":\\d+$", "");
        if (!host.equals("localhost")
                && !IP_ADDRESS.matcher(host).matches()
                && !settings.allowedHosts().contains(host)) {
            throw new Refusal(403, "this host name is not listed in console.allowed-hosts");
        }
        String origin = header(request, "Origin").toLowerCase(Locale.ROOT);
        if (!origin.isEmpty() && !origin.equals("http://" + authority) && !origin.equals("https://" + authority)) {
            throw new Refusal(403, "requests from other sites are refused");
        }
    }

    void checkToken(Context request) {
        if ("cross-site".equals(request.header("Sec-Fetch-Site"))) {
            throw new Refusal(403, "requests from other sites are refused");
        }
        Secret token = settings.token();
        if (token != null
                && !MessageDigest.isEqual(
                        ("Bearer " + token.reveal()).getBytes(UTF_8),
                        header(request, "Authorization").getBytes(UTF_8))) {
            request.header("WWW-Authenticate", "Bearer");
            throw new Refusal(401, "The console's token is missing or wrong");
        }
    }

    private static String header(Context request, String name) {
        return Objects.requireNonNullElse(request.header(name), "");
    }
}
