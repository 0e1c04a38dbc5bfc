package io.fabrictwin.schemas.catalogue;

import org.jspecify.annotations.Nullable;

/** A port, or one end of a link, written {@code device|name}. */
public record Endpoint(String device, String name) implements Comparable<Endpoint> {

    /** Returns null where either part is missing. */
    public static @Nullable Endpoint parse(String text) {
        int bar = text.indexOf('|');
        if (bar <= 0 || bar == text.length() - 1) {
            return null;
        }
        return new Endpoint(text.substring(0, bar), text.substring(bar + 1));
    }

    @Override
    public int compareTo(Endpoint other) {
        int byDevice = device.compareTo(other.device);
        return byDevice != 0 ? byDevice : name.compareTo(other.name);
    }

    @Override
    public String toString() {
        return device + '|' + name;
    }
}
