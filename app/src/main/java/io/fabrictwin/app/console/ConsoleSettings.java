package io.fabrictwin.app.console;

import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Secret;
import io.fabrictwin.schemas.input.Text;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code console} section of the config.
 *
 * @param listen null for the usual port on loopback, or a free one where that is busy
 * @param token what a change needs; with none, nothing can be changed
 * @param openToRead whether the token was generated, and so is not needed for reading
 * @param allowedHosts the names by which browsers may reach it, beside localhost and IP addresses
 * @param insecure whether plain HTTP may be served beyond loopback
 * @param url where people reach it, with no slash at the end
 */
public record ConsoleSettings(
        @Nullable InetSocketAddress listen,
        @Nullable Secret token,
        boolean openToRead,
        List<String> allowedHosts,
        @Nullable ConsoleTls tls,
        boolean insecure,
        @Nullable URI url) {
    private static final int SHORTEST_TOKEN = 16;
    private static final Pattern ADDRESS = Pattern.compile("(?:\\[([\\p{XDigit}:.]+)]|([\\w.-]+)):(\\d{1,5})");
    private static final Pattern URL =
            Pattern.compile("(?i)(https?://(?:\\[[\\p{XDigit}:.]+]|[a-z\\d.-]+)(?::\\d{1,5})?)/?");

    public static ConsoleSettings read(YamlSection section) {
        InetSocketAddress listen = section.has("listen") ? section.value("listen", ConsoleSettings::address) : null;
        Secret token = section.secret("token");
        if (token != null && !token.reveal().matches("\\p{Graph}{" + SHORTEST_TOKEN + ",}")) {
            throw section.error(
                    "token",
                    "needs " + SHORTEST_TOKEN + " or more visible ASCII characters; try 'openssl rand -hex 16'");
        }
        List<String> hosts = new ArrayList<>(section.texts("allowed-hosts"));
        hosts.replaceAll(host -> host.toLowerCase(Locale.ROOT));
        if (hosts.stream().anyMatch(host -> !host.matches("[\\w.-]+"))) {
            throw section.error("allowed-hosts", "lists host names alone, with no scheme, port or wildcard");
        }
        URI url = section.has("url") ? section.value("url", ConsoleSettings::url) : null;
        if (url != null) {
            hosts.add(url.getHost());
        }
        return new ConsoleSettings(
                listen,
                token,
                token == null,
                List.copyOf(hosts),
                ConsoleTls.read(section),
                section.flag("insecure", false),
                url);
    }

    /** For a config that names no token. */
    public ConsoleSettings withGeneratedToken(Secret generated) {
        return new ConsoleSettings(listen, generated, true, allowedHosts, tls, insecure, url);
    }

    /** Refuses to serve the API where others could read it, or read the token on its way. */
    void checkSafeOn(InetAddress address) {
        if (address.isLoopbackAddress()) {
            return;
        }
        String exposed = "console.listen: " + address.getHostAddress() + " can be reached from other machines, so set ";
        if (openToRead) {
            throw new BadInputException(exposed + "console.token or console.token-file");
        }
        if (tls == null && !insecure) {
            throw new BadInputException(
                    exposed + "console.tls-cert and console.tls-key, to keep the token out of plain text."
                            + " Behind a proxy that adds TLS, set console.insecure: true");
        }
    }

    private static InetSocketAddress address(String text) {
        Matcher parts = ADDRESS.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(3)) > 65_535) {
            throw new BadInputException(Text.quote(text) + " is not HOST:PORT, such as 127.0.0.1:8470");
        }
        return InetSocketAddress.createUnresolved(
                parts.group(1) != null ? parts.group(1) : parts.group(2), Integer.parseInt(parts.group(3)));
    }

    /** The text is never quoted back, since it may hold a token. */
    private static URI url(String text) {
        Matcher parts = URL.matcher(text);
        try {
            if (parts.matches()) {
                return new URI(parts.group(1).toLowerCase(Locale.ROOT)).parseServerAuthority();
            }
        } catch (URISyntaxException e) {
            throw new BadInputException("its host is not a valid name or address", e);
        }
        throw new BadInputException("give a scheme, a host and perhaps a port, such as https://twin.example.net:8470");
    }
}
