package io.fabrictwin.schemas.catalogue;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a reading is about. Ordinals are stored: append, never reorder. */
public enum Kind {
    /** The device itself. Its name is empty. */
    DEVICE,
    /** A port to a host. */
    PORT,
    /** One end of a fabric link. */
    LINK,
    /** A virtual output queue on its ingress device, named as {@link VoqName} says. */
    VOQ;

    private static final Kind[] ALL = values();

    private final String label = name().toLowerCase(Locale.ROOT);

    public String label() {
        return label;
    }

    @SuppressWarnings("EnumOrdinal")
    public int id() {
        return ordinal();
    }

    public static @Nullable Kind byId(int id) {
        return id >= 0 && id < ALL.length ? ALL[id] : null;
    }

    public static @Nullable Kind byLabel(String label) {
        for (Kind kind : ALL) {
            if (kind.label.equals(label)) {
                return kind;
            }
        }
        return null;
    }
}
