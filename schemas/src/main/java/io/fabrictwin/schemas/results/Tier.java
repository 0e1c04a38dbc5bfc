package io.fabrictwin.schemas.results;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** What a latency estimate rests on, from the least that a leaf can report to the most. */
public enum Tier {
    /** The state and speed of ports and links. It gives only the longest wait that the hardware allows. */
    LINK_STATE,
    /** The bytes of each port. They give only a band. */
    COUNTERS,
    /** The bytes of each VOQ. They give a value where one port feeds another over links with room, and else a band. */
    VOQ_BYTES,
    /** For how long each port pauses its host. With the pause threshold, it gives a value wherever senders are paused. */
    PAUSE_TIME,
    /** Samples of each VOQ's depth, or their mean and highest. They give a value, with a wide band. */
    SAMPLED_DEPTHS,
    /** The peak of what each port held for all VOQs. It gives a value. */
    INGRESS_WATERMARKS,
    /** The peak of each VOQ. It gives a value. */
    WATERMARKS,
    /** Latency that the device timed itself. */
    MEASURED;

    public static final List<Tier> ALL = List.of(values());

    private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

    /** The best tier of a leaf that reports the metrics that the test accepts. */
    public static Tier of(BiPredicate<Kind, Metric> reports) {
        Tier best = LINK_STATE;
        for (Tier tier : ALL) {
            best = tier.isGivenBy(reports) ? tier : best;
        }
        return best;
    }

    public static @Nullable Tier byLabel(String label) {
        for (Tier tier : ALL) {
            if (tier.label.equals(label)) {
                return tier;
            }
        }
        return null;
    }

    public String label() {
        return label;
    }

    /** Whether it rests on a reading of the queues themselves, and not on traffic alone. */
    public boolean seesQueues() {
        return compareTo(PAUSE_TIME) >= 0;
    }

    /** The reading that would do most to narrow the band of a leaf that reports these; empty where it lacks none. */
    public static String narrowWith(BiPredicate<Kind, Metric> reports) {
        if (!COUNTERS.isGivenBy(reports) && !VOQ_BYTES.isGivenBy(reports)) {
            return "out_bytes of each port";
        }
        if (reports.test(Kind.BIN, Metric.PACKETS)) {
            return "";
        }
        if (!INGRESS_WATERMARKS.isGivenBy(reports) && !WATERMARKS.isGivenBy(reports)) {
            return "ingress_peak_bytes of each port, or peak_bytes of each VOQ";
        }
        if (!VOQ_BYTES.isGivenBy(reports)) {
            return "out_bytes of each VOQ";
        }
        if (!reports.test(Kind.PORT, Metric.PFC_IN_NS)) {
            return "pfc_in_ns of each port";
        }
        return WATERMARKS.isGivenBy(reports) ? "" : "peak_bytes of each VOQ";
    }

    private boolean isGivenBy(BiPredicate<Kind, Metric> reports) {
        return switch (this) {
            case LINK_STATE -> true;
            case COUNTERS -> reports.test(Kind.PORT, Metric.OUT_BYTES);
            case VOQ_BYTES -> reports.test(Kind.VOQ, Metric.OUT_BYTES);
            case PAUSE_TIME -> reports.test(Kind.PORT, Metric.PFC_OUT_NS) && reports.test(Kind.PORT, Metric.IN_BYTES);
            case SAMPLED_DEPTHS ->
                reports.test(Kind.VOQ, Metric.DEPTH_BYTES) || reports.test(Kind.VOQ, Metric.SAMPLED_PEAK_BYTES);
            case INGRESS_WATERMARKS -> reports.test(Kind.PORT, Metric.INGRESS_PEAK_BYTES);
            // A peak without bytes is the record of one congestion event, and says nothing of the other VOQs.
            case WATERMARKS -> reports.test(Kind.VOQ, Metric.PEAK_BYTES) && VOQ_BYTES.isGivenBy(reports);
            case MEASURED -> reports.test(Kind.BIN, Metric.PACKETS) || reports.test(Kind.PORT, Metric.PEAK_LATENCY_NS);
        };
    }
}
