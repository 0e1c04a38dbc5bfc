package io.fabrictwin.emulator.scenario;

import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Tick;
import java.util.Locale;

/**
 * How much the devices report, and how well.
 *
 * @param synchronised whether all devices are read at the same instant; otherwise each has a phase of its own
 * @param jitterNs each sample is taken up to this much late
 * @param clockSkewNs each device's clock is wrong by up to this much, either way
 * @param refreshNs how often a device refreshes its counters; 0 where they are always fresh
 * @param lossRate the share of samples that never arrive
 */
public record TelemetryQuality(
        long periodNs,
        Tier tier,
        boolean synchronised,
        long jitterNs,
        long clockSkewNs,
        long refreshNs,
        double lossRate) {

    public static final TelemetryQuality CLEAN = new TelemetryQuality(1_000_000_000L, Tier.FULL, true, 0, 0, 0, 0);

    /** Each tier adds to the one before. */
    public enum Tier {
        /** Roles, peers, speeds, uptime and the state of links and ports. */
        LINK_STATE,
        /** The counters of ports and links. */
        COUNTERS,
        /** Each VOQ's bytes, drops and watchdog deletes. */
        VOQ_BYTES,
        /** Each VOQ's watermark and depth, and each port's ingress watermark and pause times. */
        WATERMARKS,
        /** Each VOQ's credits, which no box that we know of exports. */
        FULL;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        public boolean reports(Kind kind, Metric metric) {
            return compareTo(lowestWith(kind, metric)) >= 0;
        }

        private static Tier lowestWith(Kind kind, Metric metric) {
            if (metric == Metric.INGRESS_PEAK_BYTES || metric == Metric.PFC_IN_NS || metric == Metric.PFC_OUT_NS) {
                return WATERMARKS;
            }
            if (metric.type() != Metric.Type.COUNTER) {
                return kind == Kind.VOQ ? WATERMARKS : LINK_STATE;
            }
            if (kind != Kind.VOQ) {
                return COUNTERS;
            }
            return metric == Metric.CREDIT_BYTES ? FULL : VOQ_BYTES;
        }
    }

    public TelemetryQuality {
        if (periodNs < Tick.MIN_WINDOW_NS) {
            throw new BadInputException("the sample period must be 100ms or more");
        }
        if (jitterNs > periodNs / 2) {
            throw new BadInputException("the jitter can be at most half of the sample period");
        }
    }

    public TelemetryQuality withPeriod(long newPeriodNs) {
        return new TelemetryQuality(newPeriodNs, tier, synchronised, jitterNs, clockSkewNs, refreshNs, lossRate);
    }

    public TelemetryQuality withTier(Tier newTier) {
        return new TelemetryQuality(periodNs, newTier, synchronised, jitterNs, clockSkewNs, refreshNs, lossRate);
    }

    static TelemetryQuality read(YamlSection yaml) {
        long periodNs = Units.nanos(yaml, "period", CLEAN.periodNs);
        Tier tier = yaml.choice("tier", CLEAN.tier);
        boolean synchronised = yaml.flag("synchronised", true);
        long jitterNs = Units.nanos(yaml, "jitter", 0);
        long skewNs = Units.nanos(yaml, "clock-skew", 0);
        long refreshNs = Units.nanos(yaml, "refresh", 0);
        double lossRate = yaml.number("loss", 0, 0, 1);
        try {
            return new TelemetryQuality(periodNs, tier, synchronised, jitterNs, skewNs, refreshNs, lossRate);
        } catch (BadInputException e) {
            throw yaml.error(String.valueOf(e.getMessage()));
        }
    }
}
