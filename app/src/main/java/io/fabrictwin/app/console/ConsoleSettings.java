package io.fabrictwin.app.console;

import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Secret;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.input.YamlSection;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code console} section of the config.
 *
 * @param listen null for the usual port on loopback, or a free one where that is busy
 * @param allowedHosts the names by which browsers may reach it, beside localhost and IP addresses
 */
public record ConsoleSettings(
        @Nullable InetSocketAddress listen, @Nullable Secret token, List<String> allowedHosts) {

    private static final int SHORTEST_TOKEN = 16;
    private static final Pattern ADDRESS = Pattern.compile("(?:\\[([\\p{XDigit}:.]+)]|([\\w.-]+)):(\\d{1,5})");

    public static ConsoleSettings read(YamlSection section) {
        InetSocketAddress listen = section.has("listen") ? section.value("listen", ConsoleSettings::address) : null;
        Secret token = section.secret("token");
        if (token != null && !token.reveal().matches("\\p{Graph}{" + SHORTEST_TOKEN + ",}")) {
            throw section.error(
                    "token",
                    "needs " + SHORTEST_TOKEN + " or more visible ASCII characters; try 'openssl rand -hex 16'");
        }
        List<String> hosts = section.texts("allowed-hosts").stream()
                .map(host -> host.toLowerCase(Locale.ROOT))
                .toList();
        if (hosts.stream().anyMatch(host -> !host.matches("[\\w.-]+"))) {
            throw section.error("allowed-hosts", "lists host names alone, with no scheme, port or wildcard");
        }
        return new ConsoleSettings(listen, token, hosts);
    }

    private static InetSocketAddress address(String text) {
        Matcher parts = ADDRESS.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(3)) > 65_535) {
            throw new BadInputException(Text.quote(text) + " is not HOST:PORT, such as 127.0.0.1:8470");
        }
        return InetSocketAddress.createUnresolved(
                parts.group(1) != null ? parts.group(1) : parts.group(2), Integer.parseInt(parts.group(3)));
    }
}
