package io.fabrictwin.app.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.schemas.input.Secret;
import io.javalin.http.Context;
import java.security.MessageDigest;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps other sites' pages, and anyone without the token, away from the console. */
final class RequestGuard {
    private static final Pattern IP_ADDRESS = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}|\\[[\\p{XDigit}:.]+]");

    private static final Pattern BEARER = Pattern.compile("(?i)bearer +(\\S+) *");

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

    /** For a request that only reads. */
    void checkToken(Context request) {
        checkSite(request);
        if (!settings.openToRead()) {
            requireToken(request);
        }
    }

    /** A change needs the token wherever it comes from. No cookie holds it, so no other page can have a browser send it. */
    void checkChange(Context request) {
        checkSite(request);
        if (settings.token() == null) {
            throw new Refusal(403, "This console has no token, so it can change nothing: set console.token");
        }
        requireToken(request);
    }

    void checkSite(Context request) {
        if (Set.of("cross-site", "same-site").contains(header(request, "Sec-Fetch-Site"))) {
            throw new Refusal(403, "requests from other sites are refused");
        }
    }

    boolean isOpenToRead() {
        return settings.openToRead();
    }

    boolean hasToken(Context request) {
        Secret token = settings.token();
        Matcher bearer = BEARER.matcher(header(request, "Authorization"));
        return token != null
                && bearer.matches()
                && MessageDigest.isEqual(
                        token.reveal().getBytes(UTF_8), bearer.group(1).getBytes(UTF_8));
    }

    private void requireToken(Context request) {
        if (!hasToken(request)) {
            request.header("WWW-Authenticate", "Bearer");
            throw new Refusal(401, "The console's token is missing or wrong");
        }
    }

    private static String header(Context request, String name) {
        return Objects.requireNonNullElse(request.header(name), "");
    }
}
