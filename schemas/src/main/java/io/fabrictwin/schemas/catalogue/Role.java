package io.fabrictwin.schemas.catalogue;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a device does in the fabric: the values of {@link Metric#ROLE}. */
public enum Role {
    LEAF,
    FABRIC;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static @Nullable Role byLabel(String label) {
        return switch (label) {
            case "leaf" -> LEAF;
            case "fabric" -> FABRIC;
            default -> null;
        };
    }
}
