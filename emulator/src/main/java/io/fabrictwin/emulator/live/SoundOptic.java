package io.fabrictwin.emulator.live;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** The readings of an optic with no fault. The figures are our own, of the size that 400G single-mode optics have. */
public final class SoundOptic {
    public static final int LANES = 4;
    public static final String PART = "EMULATED-DR4";
    public static final List<Metric> OF_LANES = List.of(Metric.RX_POWER_DBM, Metric.TX_POWER_DBM, Metric.BIAS_MA);

    /** Its warning thresholds. */
    public static final Map<Metric, Double> LIMITS = Collections.unmodifiableMap(new EnumMap<>(Map.of(
            Metric.RX_POWER_LOW_DBM, -7.9,
            Metric.RX_POWER_HIGH_DBM, 4.5,
            Metric.TX_POWER_LOW_DBM, -3.9,
            Metric.TX_POWER_HIGH_DBM, 4.5,
            Metric.BIAS_LOW_MA, 20.0,
            Metric.BIAS_HIGH_MA, 100.0,
            Metric.TEMPERATURE_HIGH_C, 70.0)));

    private static final long NOISE_EVERY_NS = 10_000_000_000L;

    private SoundOptic() {}

    /** Each lane has a level of its own, and a little noise about it. */
    public static double level(Metric metric, Endpoint end, int lane, long timeNs) {
        long seed = new SplittableRandom(31L * end.toString().hashCode() + lane).nextLong() + metric.id();
        double off = new SplittableRandom(seed).nextDouble(-1, 1)
                + 0.05 * new SplittableRandom(seed + 1 + timeNs / NOISE_EVERY_NS).nextGaussian();
        double level = switch (metric) {
            case RX_POWER_DBM -> off;
            case TX_POWER_DBM -> 2 + off / 2;
            case BIAS_MA -> 60 + 8 * off;
            default -> 48 + 6 * off;
        };
        return (double) Math.round(100 * level) / 100;
    }

    public static String serial(Endpoint end) {
        return "EMU%08X".formatted(end.toString().hashCode());
    }
}
