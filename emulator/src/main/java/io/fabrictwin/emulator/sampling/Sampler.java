package io.fabrictwin.emulator.sampling;

import io.fabrictwin.emulator.scenario.TelemetryQuality;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Readings;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One device's flaws as a source of telemetry: when it is read, what it leaves out, how wrong its clock is, and how
 * stale its counters. Not thread-safe.
 */
public final class Sampler {
    private final TelemetryQuality quality;
    private final long seed;
    private final long phaseNs;
    private final long skewNs;
    private final long refreshPhaseNs;
    private final Map<Series, Held> held = new HashMap<>();

    private record Series(Kind kind, String name, Metric metric) {}

    private static final class Held {
        long refresh = Long.MIN_VALUE;
        long value;
        long unreportedPeak;
    }

    public Sampler(TelemetryQuality quality, long scenarioSeed, int device) {
        this.quality = quality;
        SplittableRandom random = new SplittableRandom(new SplittableRandom(scenarioSeed).nextLong() + device);
        seed = random.nextLong();
        long phase = random.nextLong(quality.periodNs() - quality.jitterNs());
        phaseNs = quality.synchronised() ? 0 : phase;
        skewNs = random.nextLong(-quality.clockSkewNs(), quality.clockSkewNs() + 1);
        refreshPhaseNs = random.nextLong(Math.max(1, quality.refreshNs()));
    }

    /** When to take a sample, from the start of the run. Sample {@code n} falls within period {@code n}. */
    public long timeNs(long sample) {
        long jitterNs = quality.jitterNs() == 0 ? 0 : new SplittableRandom(seed + sample).nextLong(quality.jitterNs());
        return sample * quality.periodNs() + phaseNs + jitterNs;
    }

    /**
     * What a collector would get in place of a clean frame, or null where the sample is lost, and its watermarks with
     * it. Frames must come in order; those of one arrival time are lost together.
     */
    public @Nullable Frame degrade(Frame clean) {
        boolean flawless = quality.tier() == TelemetryQuality.Tier.FULL && skewNs == 0 && quality.refreshNs() == 0;
        Frame frame = flawless ? clean : rewrite(clean);
        boolean lost = quality.lossRate() > 0
                && new SplittableRandom(seed ^ clean.arrivalNs()).nextDouble() < quality.lossRate();
        return lost || frame.tables().isEmpty() ? null : frame;
    }

    private Frame rewrite(Frame clean) {
        FrameBuilder builder = new FrameBuilder(clean.device());
        for (Readings table : clean.tables()) {
            Kind kind = table.kind();
            Metric[] metrics = Metric.of(kind).stream()
                    .filter(metric -> table.has(metric) && quality.tier().reports(kind, metric))
                    .toArray(Metric[]::new);
            if (kind != Kind.VOQ || quality.tier().reports(kind, Metric.OUT_BYTES)) {
                table.gone().forEach(name -> builder.gone(kind, name));
            }
            for (int row = 0; row < table.rows(); row++) {
                for (Metric metric : metrics) {
                    if (table.has(row, metric)) {
                        copy(table, row, metric, builder);
                    }
                }
            }
        }
        return builder.build(clean.collector(), clean.arrivalNs());
    }

    private void copy(Readings table, int row, Metric metric, FrameBuilder builder) {
        long timeNs = table.timeNs(row) + skewNs;
        if (metric.type() == Metric.Type.TEXT) {
            builder.put(table.kind(), table.name(row), timeNs, metric, table.text(row, metric));
        } else {
            builder.put(table.kind(), table.name(row), timeNs, metric, reported(table, row, metric));
        }
    }

    /** Between refreshes a device repeats its last figures under a new time. State is never stale. */
    private long reported(Readings table, int row, Metric metric) {
        long value = table.number(row, metric);
        boolean peak = metric == Metric.PEAK_BYTES || metric == Metric.INGRESS_PEAK_BYTES;
        if (quality.refreshNs() == 0 || (metric.type() != Metric.Type.COUNTER && table.kind() != Kind.VOQ && !peak)) {
            return value;
        }
        Held last = held.computeIfAbsent(new Series(table.kind(), table.name(row), metric), unused -> new Held());
        if (peak) {
            last.unreportedPeak = Math.max(last.unreportedPeak, value);
        }
        long refresh = Math.floorDiv(table.timeNs(row) + refreshPhaseNs, quality.refreshNs());
        if (refresh != last.refresh) {
            last.refresh = refresh;
            last.value = Math.max(value, last.unreportedPeak);
            last.unreportedPeak = 0;
        }
        return last.value;
    }
}
