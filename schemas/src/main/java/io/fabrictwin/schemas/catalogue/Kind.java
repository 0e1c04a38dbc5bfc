package io.fabrictwin.schemas.catalogue;

import static io.fabrictwin.schemas.catalogue.Kind.COLLECTIVE;
import static io.fabrictwin.schemas.catalogue.Kind.GPU;
import static io.fabrictwin.schemas.catalogue.Kind.HOST;
import static io.fabrictwin.schemas.catalogue.Kind.NIC;
import static io.fabrictwin.schemas.catalogue.Kind.PROBE;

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
    VOQ,
    /** One bin of the latency histogram that a device keeps for an egress port, named as {@link BinName} says. */
    BIN,
    /** A transceiver, or one of its lanes, named as {@link LaneName} says. */
    OPTIC,
    /** One bin of a port's or link's FEC histogram, named {@code port|symbols corrected}. */
    FEC_BIN,
    /** A host itself. Its name is empty. In this kind and the next four, a frame's device is the host. */
    HOST,
    /** A host's NIC, by its interface's name or its RDMA device's. */
    NIC,
    /** A host's GPU, by its index. */
    GPU,
    /** One collective, of one size, as one rank of a host runs it again and again. */
    COLLECTIVE,
    /** RDMA probes between two leaves, as {@code from|to}; or those back within a time, as {@code from|to|ns}. */
    PROBE;

    private static final Kind[] ALL = values();

    private final String label = name().toLowerCase(Locale.ROOT);

    /** Whether a host reports it, and no box of the fabric. */
    public boolean isOfHost() {
        return this == HOST || this == NIC || this == GPU || this == COLLECTIVE || this == PROBE;
    }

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
