package io.fabrictwin.twin.senders;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.twin.rates.DeviceView;
import io.fabrictwin.twin.rates.EntityTable;
import io.fabrictwin.twin.watermarks.Span;
import io.fabrictwin.twin.watermarks.TrafficChanges;
import io.fabrictwin.twin.watermarks.WatermarkClock;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The watermarks of a leaf's VOQs, held from one reading to the next. */
final class VoqWatermarks {
    private final WatermarkClock clock = new WatermarkClock();
    private boolean countedBefore;

    /** Called for each window in which the device reported. */
    void advance(DeviceView view, boolean idle) {
        EntityTable voqs = view.voqs();
        if (!voqs.has(Metric.PEAK_BYTES)) {
            return;
        }
        boolean counted = IntStream.range(0, voqs.size()).anyMatch(row -> voqs.delta(row, Metric.OUT_BYTES) > 0);
        // Steady traffic leaves the same watermarks. They are a repeat only on a device that repeats its VOQs' bytes
        // too.
        boolean isNew =
                voqs.hasChanged(Metric.PEAK_BYTES) || (counted && countedBefore) || idle || !voqs.has(Metric.OUT_BYTES);
        countedBefore = counted;
        clock.advance(
                view,
                !voqs.wasGiven(Metric.PEAK_BYTES)
                        ? WatermarkClock.Reading.ABSENT
                        : isNew ? WatermarkClock.Reading.NEW : WatermarkClock.Reading.SAME);
    }

    @Nullable
    Span span() {
        return clock.span();
    }

    long intervalNs() {
        return clock.intervalNs();
    }

    /**
     * Each VOQ's watermark, or NaN where none stands. One that is given without bytes is the record of an event, and is
     * not held. One that a second reader has cleared can be below the depth.
     */
    double[] peaks(EntityTable voqs, TrafficChanges links, double floorBytes) {
        Span span = clock.span();
        boolean holds = span != null && voqs.has(Metric.OUT_BYTES);
        double[] peaks = new double[voqs.size()];
        for (int row = 0; row < peaks.length; row++) {
            double peak = voqs.highest(row, Metric.PEAK_BYTES);
            if (holds && Double.isNaN(peak) && !clock.isExpired(voqs.arrivalNs(row, Metric.PEAK_BYTES))) {
                peak = voqs.level(row, Metric.PEAK_BYTES);
            }
            double depth = voqs.highest(row, Metric.DEPTH_BYTES);
            peaks[row] =
                    span == null || !links.keep(span, peak > floorBytes) ? Double.NaN : depth > peak ? depth : peak;
        }
        return peaks;
    }
}
