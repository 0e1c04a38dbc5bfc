package io.fabrictwin.schemas.catalogue;

import static io.fabrictwin.schemas.catalogue.Kind.BIN;
import static io.fabrictwin.schemas.catalogue.Kind.COLLECTIVE;
import static io.fabrictwin.schemas.catalogue.Kind.DEVICE;
import static io.fabrictwin.schemas.catalogue.Kind.FEC_BIN;
import static io.fabrictwin.schemas.catalogue.Kind.GPU;
import static io.fabrictwin.schemas.catalogue.Kind.HOST;
import static io.fabrictwin.schemas.catalogue.Kind.LINK;
import static io.fabrictwin.schemas.catalogue.Kind.NIC;
import static io.fabrictwin.schemas.catalogue.Kind.OPTIC;
import static io.fabrictwin.schemas.catalogue.Kind.PORT;
import static io.fabrictwin.schemas.catalogue.Kind.PROBE;
import static io.fabrictwin.schemas.catalogue.Kind.VOQ;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The metric catalogue. Every number but a decimal is an unsigned 64-bit integer. Ordinals are stored: append, never reorder. */
public enum Metric {
    /** {@code leaf} or {@code fabric}. */
    ROLE(Type.TEXT, DEVICE),
    UPTIME_S(Type.LEVEL, DEVICE),
    /** The other end, as {@code device|link}; of a port, as {@code host|NIC}. */
    PEER(Type.TEXT, PORT, LINK),
    UP(Type.FLAG, PORT, LINK, NIC),
    ISOLATED(Type.FLAG, LINK),
    /** On a link, the part that is usable for payload. */
    SPEED_BPS(Type.LEVEL, PORT, LINK),
    IN_BYTES(Type.COUNTER, PORT, LINK, NIC),
    OUT_BYTES(Type.COUNTER, PORT, LINK, VOQ, NIC),
    IN_CELLS(Type.COUNTER, LINK),
    OUT_CELLS(Type.COUNTER, LINK),
    PFC_IN_FRAMES(Type.COUNTER, PORT, NIC),
    PFC_OUT_FRAMES(Type.COUNTER, PORT, NIC),
    /** Times gone down. */
    FLAPS(Type.COUNTER, PORT, LINK, NIC),
    CRC_ERRORS(Type.COUNTER, PORT, LINK, NIC),
    FEC_CORRECTED(Type.COUNTER, PORT, LINK),
    FEC_UNCORRECTED(Type.COUNTER, PORT, LINK),
    DEPTH_BYTES(Type.LEVEL, VOQ),
    /**
     * The highest depth since this was last given, which may be less often than the counters. It is best given once each
     * time that the device reads its chip. The twin also takes one that is repeated until then, one that is the highest
     * since an earlier clearing, and one that is given only when it passed a threshold.
     */
    PEAK_BYTES(Type.LEVEL, VOQ),
    DROPPED_BYTES(Type.COUNTER, PORT, VOQ),
    WATCHDOG_DELETES(Type.COUNTER, VOQ),
    CREDIT_BYTES(Type.COUNTER, VOQ),
    /** By a port's egress queues, by a device's chips for any reason, or by a NIC as it received them. */
    DROPPED_PACKETS(Type.COUNTER, DEVICE, PORT, NIC),
    /** How long the device may take to notice that a link went down or came up. */
    STATUS_LAG_S(Type.LEVEL, LINK),
    /** 0 where it was shut on purpose. */
    ENABLED(Type.FLAG, PORT, LINK),
    /** The other names by which neighbours may call it, as {@link Aliases} joins them. */
    ALIASES(Type.TEXT, DEVICE, PORT, LINK, NIC),
    /** The other end by its LLDP identifiers, as {@code chassis|port}. Where they are known, it outranks {@link #PEER}. */
    PEER_ID(Type.TEXT, LINK),
    /**
     * The most that a port has held for all VOQs, since this was last given; the sum over its priority groups. It may come
     * as {@link #PEAK_BYTES} may.
     */
    INGRESS_PEAK_BYTES(Type.LEVEL, PORT),
    /** For how long the other end has kept it paused. */
    PFC_IN_NS(Type.COUNTER, PORT, NIC),
    /** For how long it has kept the other end paused. */
    PFC_OUT_NS(Type.COUNTER, PORT, NIC),
    /**
     * What a port holds before it pauses its host; the most, where that varies with the free buffer. A device's figure is
     * for those of its ports that give none.
     */
    PAUSE_THRESHOLD_BYTES(Type.LEVEL, DEVICE, PORT),
    /** Times that the PFC watchdog found one of a port's queues paused by its host for too long. */
    PFC_WATCHDOG_EVENTS(Type.COUNTER, PORT),
    /**
     * The longest latency, from ingress port to egress port, that the device timed for a packet that left by this port,
     * since this was last given. Of several queues, the highest. It may come as {@link #PEAK_BYTES} may.
     */
    PEAK_LATENCY_NS(Type.LEVEL, PORT),
    /** The packets that left by the port with a latency, timed as {@link #PEAK_LATENCY_NS} is, in this bin alone. */
    PACKETS(Type.COUNTER, BIN),
    /**
     * The device's word that the longest wait in a VOQ, since this was last given, was at least this. A device that only
     * compares waits with a limit gives the limit here when it was passed, and 0 when not. Never a stand-in for "too long".
     */
    WAIT_AT_LEAST_NS(Type.LEVEL, VOQ),
    /**
     * The device's word that no wait in a VOQ, since this was last given, was longer than this. It is left out where the
     * device's limit was passed. A device that times the wait gives the same figure here and as {@link #WAIT_AT_LEAST_NS}.
     */
    WAIT_AT_MOST_NS(Type.LEVEL, VOQ),
    /** The mean of the depths that the device sampled over about the last minute, empty samples included. */
    MEAN_DEPTH_BYTES(Type.LEVEL, VOQ),
    /** The highest of those samples. Unlike {@link #PEAK_BYTES}, it can miss a short burst. */
    SAMPLED_PEAK_BYTES(Type.LEVEL, VOQ),
    /** Its label on the box's front panel, where that is not its name. Links that share one share an optic and a cable. */
    FACEPLATE(Type.TEXT, PORT, LINK),
    /** {@link FixedPoint#DARK_DBM} where there is no light. */
    RX_POWER_DBM(Type.DECIMAL, OPTIC),
    TX_POWER_DBM(Type.DECIMAL, OPTIC),
    BIAS_MA(Type.DECIMAL, OPTIC),
    TEMPERATURE_C(Type.DECIMAL, OPTIC),
    /** This and the limits below are the optic's own warning thresholds. Its lanes share them, unless they give their own. */
    RX_POWER_LOW_DBM(Type.DECIMAL, OPTIC),
    RX_POWER_HIGH_DBM(Type.DECIMAL, OPTIC),
    TX_POWER_LOW_DBM(Type.DECIMAL, OPTIC),
    TX_POWER_HIGH_DBM(Type.DECIMAL, OPTIC),
    BIAS_LOW_MA(Type.DECIMAL, OPTIC),
    BIAS_HIGH_MA(Type.DECIMAL, OPTIC),
    TEMPERATURE_HIGH_C(Type.DECIMAL, OPTIC),
    SERIAL(Type.TEXT, OPTIC),
    /** The maker's part number. */
    PART(Type.TEXT, OPTIC),
    /** The codewords that were received with this bin's number of symbols to correct. */
    CODEWORDS(Type.COUNTER, FEC_BIN),
    /** What the operator wrote on a port, which often names its host. */
    DESCRIPTION(Type.TEXT, PORT),
    /** In Unix time. */
    BOOT_TIME_S(Type.LEVEL, HOST),
    /** RDMA packets that came out of order, as either end of a connection counts them. */
    SEQUENCE_ERRORS(Type.COUNTER, NIC),
    /** Times that a NIC waited in vain for an acknowledgement. */
    TIMEOUTS(Type.COUNTER, NIC),
    RETRANSMITS(Type.COUNTER, NIC),
    /** Of a GPU's streaming multiprocessors. */
    CLOCK_MHZ(Type.LEVEL, GPU),
    /** For how long heat or power has held its clock down. */
    THROTTLED_NS(Type.COUNTER, GPU),
    /** The number of the driver's last error; 0 where there was none. */
    XID(Type.LEVEL, GPU),
    /** The mean time that the rank spent in it, since this was last given. That includes waiting for late ranks. */
    DURATION_NS(Type.LEVEL, COLLECTIVE),
    /** Probes sent; or, under a name with a time, those that came back within it. */
    PROBES(Type.COUNTER, PROBE),
    FAILED_PROBES(Type.COUNTER, PROBE);

    /** How a metric's values are read. */
    public enum Type {
        /** Cumulative, and may reset. */
        COUNTER,
        LEVEL,
        /** 0 or 1. */
        FLAG,
        TEXT,
        /** A level with a sign and a fraction, held as {@link FixedPoint} says. */
        DECIMAL
    }

    /** Every metric, indexed by {@link #id()}. */
    public static final List<Metric> ALL = List.of(values());

    /** A longer {@link #STATUS_LAG_S} counts as this. */
    public static final int LONGEST_STATUS_LAG_S = 600;

    private static final Set<Metric> OPTIC_FACTS = EnumSet.range(RX_POWER_LOW_DBM, PART);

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
        return this == ROLE
                || this == PEER
                || this == SPEED_BPS
                || this == STATUS_LAG_S
                || this == ALIASES
                || this == PEER_ID
                || this == DESCRIPTION
                || this == FACEPLATE
                || OPTIC_FACTS.contains(this)
                || this == PAUSE_THRESHOLD_BYTES;
    }

    /** Of one of an optic's levels. */
    public @Nullable Metric lowLimit() {
        return switch (this) {
            case RX_POWER_DBM -> RX_POWER_LOW_DBM;
            case TX_POWER_DBM -> TX_POWER_LOW_DBM;
            case BIAS_MA -> BIAS_LOW_MA;
            default -> null;
        };
    }

    public @Nullable Metric highLimit() {
        return switch (this) {
            case RX_POWER_DBM -> RX_POWER_HIGH_DBM;
            case TX_POWER_DBM -> TX_POWER_HIGH_DBM;
            case BIAS_MA -> BIAS_HIGH_MA;
            case TEMPERATURE_C -> TEMPERATURE_HIGH_C;
            default -> null;
        };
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
