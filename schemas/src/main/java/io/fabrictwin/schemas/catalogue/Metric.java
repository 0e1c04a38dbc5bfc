package io.fabrictwin.schemas.catalogue;

import static io.fabrictwin.schemas.catalogue.Kind.DEVICE;
import static io.fabrictwin.schemas.catalogue.Kind.LINK;
import static io.fabrictwin.schemas.catalogue.Kind.PORT;
import static io.fabrictwin.schemas.catalogue.Kind.VOQ;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The metric catalogue. Every number is an unsigned 64-bit integer. Ordinals are stored: append, never reorder. */
public enum Metric {
    /** {@code leaf} or {@code fabric}. */
    ROLE(Type.TEXT, DEVICE),
    UPTIME_S(Type.LEVEL, DEVICE),
    /** The other end, as {@code device|link}. */
    PEER(Type.TEXT, LINK),
    UP(Type.FLAG, PORT, LINK),
    ISOLATED(Type.FLAG, LINK),
    /** On a link, the part that is usable for payload. */
    SPEED_BPS(Type.LEVEL, PORT, LINK),
    IN_BYTES(Type.COUNTER, PORT, LINK),
    OUT_BYTES(Type.COUNTER, PORT, LINK, VOQ),
    IN_CELLS(Type.COUNTER, LINK),
    OUT_CELLS(Type.COUNTER, LINK),
    PFC_IN_FRAMES(Type.COUNTER, PORT),
    PFC_OUT_FRAMES(Type.COUNTER, PORT),
    /** Times gone down. */
    FLAPS(Type.COUNTER, PORT, LINK),
    CRC_ERRORS(Type.COUNTER, PORT, LINK),
    FEC_CORRECTED(Type.COUNTER, PORT, LINK),
    FEC_UNCORRECTED(Type.COUNTER, PORT, LINK),
    DEPTH_BYTES(Type.LEVEL, VOQ),
    /** The highest depth since the last sample. */
    PEAK_BYTES(Type.LEVEL, VOQ),
    DROPPED_BYTES(Type.COUNTER, PORT, VOQ),
    WATCHDOG_DELETES(Type.COUNTER, VOQ),
    CREDIT_BYTES(Type.COUNTER, VOQ),
    /** By a port's egress queues, or by a device's chips for any reason. */
    DROPPED_PACKETS(Type.COUNTER, DEVICE, PORT),
    /** How long the device may take to notice that a link went down or came up. */
    STATUS_LAG_S(Type.LEVEL, LINK);

    /** How a metric's values are read. */
    public enum Type {
        /** Cumulative, and may reset. */
        COUNTER,
        LEVEL,
        /** 0 or 1. */
        FLAG,
        TEXT
    }

    /** Every metric, indexed by {@link #id()}. */
    public static final List<Metric> ALL = List.of(values());

    /** A longer {@link #STATUS_LAG_S} counts as this. */
    public static final int LONGEST_STATUS_LAG_S = 600;

    private static final Map<String, Metric> BY_LABEL =
            ALL.stream().collect(Collectors.toUnmodifiableMap(Metric::label, metric -> metric));

    private final Type type;
    private final int kindBits;
    private final String label = name().toLowerCase(Locale.ROOT);

    Metric(Type type, Kind... kinds) {
        this.type = type;
        this.kindBits = Arrays.stream(kinds).mapToInt(kind -> 1 << kind.id()).sum();
    }

    public Type type() {
        return type;
    }

    public String label() {
        return label;
    }

    @SuppressWarnings("EnumOrdinal")
    public int id() {
        return ordinal();
    }

    public boolean appliesTo(Kind kind) {
        return (kindBits & (1 << kind.id())) != 0;
    }

    /** Whether a source may give it once, to hold until it is given again. */
    public boolean isFact() {
        return this == ROLE || this == PEER || this == SPEED_BPS || this == STATUS_LAG_S;
    }

    public static List<Metric> of(Kind kind) {
        return ALL.stream().filter(metric -> metric.appliesTo(kind)).toList();
    }

    public static @Nullable Metric byId(int id) {
        return id >= 0 && id < ALL.size() ? ALL.get(id) : null;
    }

    public static @Nullable Metric byLabel(String label) {
        return BY_LABEL.get(label);
    }
}
