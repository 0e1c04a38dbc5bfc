package io.fabrictwin.collectors.session;

import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a device listens. */
public record Address(String host, int port) {
    private static final Pattern HOST_AND_PORT =
            Pattern.compile("(?:\\[([\\da-fA-F:.]+(?:%\\w+)?)]|([\\w.-]{1,253}))(?::(\\d{1,5}))?");

    /** Reads {@code host}, {@code host:port} or {@code [::1]:port}. */
    public static Address parse(String text, int defaultPort) {
        Matcher parts = HOST_AND_PORT.matcher(text.strip());
        if (!parts.matches()) {
            throw new BadInputException(
                    Text.quote(text) + " is not an address; write it as host:port, or [2001:db8::1]:port");
        }
        int port = parts.group(3) == null ? defaultPort : Integer.parseInt(parts.group(3));
        if (port < 1 || port > 65_535) {
            throw new BadInputException("the port of " + Text.quote(text) + " is not between 1 and 65535");
        }
        return new Address(parts.group(1) == null ? parts.group(2) : parts.group(1), port);
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
