package io.fabrictwin.operations.hosts;

import io.fabrictwin.schemas.names.Spelling;
import java.util.List;
import java.util.Locale;

/**
 * The host on a port.
 *
 * @param port as {@code device|port}
 * @param nics the names of the host's NIC on that port; none where the source gives none
 */
public record HostPort(String port, String host, List<String> nics, Source source) {
    /** How it is known, the most trusted first. */
    public enum Source {
        FILE,
        LLDP,
        DESCRIPTION
    }

    /** Whether one of a NIC's names is one of these. A MAC may be spelt with any punctuation. */
    public boolean isNic(List<String> names) {
        return names.stream()
                .map(HostPort::plain)
                .anyMatch(nics.stream().map(HostPort::plain).toList()::contains);
    }

    private static String plain(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return Spelling.isMac(name) ? lower.replaceAll("[^\\da-f]", "") : lower;
    }
}
