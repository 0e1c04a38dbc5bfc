package io.fabrictwin.twin.watermarks;

import io.fabrictwin.twin.rates.DeviceView;
import org.jspecify.annotations.Nullable;

/**
 * Follows one device's readings of one kind of watermark. A device reads its chip about once a minute, and either gives
 * each reading once or repeats it with every sample. Not thread-safe.
 */
public final class WatermarkClock {
    /** No device reads its chip less often, so a figure that is repeated for this long was read again. */
    private static final long LONGEST_REPEAT_NS = 65_000_000_000L;

    /** A watermark outlives one lost reading, and no more. */
    private static final double HELD_INTERVALS = 2.5;

    /** What is taken for the samples between two readings, until there have been two. */
    private static final int USUAL_SAMPLES = 6;

    private static final double LATE_PERIODS = 1.5;

    private long nowNs;
    private long periodNs;
    private long givenNs;
    private long startNs;
    private long endNs;
    private long intervalNs;

    /** What one sample of a device says of its watermarks. */
    public enum Reading {
        ABSENT,
        /** The same figures as last time. */
        SAME,
        /** Some rose and none fell, as where a device keeps the highest since a clearing. */
        RISEN,
        NEW
    }

    /** Called for each window in which the device reported. */
    public void advance(DeviceView view, Reading reading) {
        nowNs = view.window().endNs();
        periodNs = view.periodNs();
        if (reading == Reading.ABSENT) {
            return;
        }
        boolean repeats = nowNs - givenNs <= LATE_PERIODS * periodNs;
        givenNs = nowNs;
        if (reading != Reading.SAME || !repeats || startNs == 0 || nowNs - endNs >= LONGEST_REPEAT_NS) {
            intervalNs = endNs == 0 ? 0 : nowNs - endNs;
            boolean accumulates =
                    reading == Reading.RISEN && repeats && intervalNs > LATE_PERIODS * periodNs && startNs > 0;
            startNs = accumulates ? Math.max(startNs, endNs - intervalNs) : endNs;
            endNs = nowNs;
        }
    }

    /** Null where the last reading is too old, or is the first and was not repeated, and so may be of a time without traffic. */
    public @Nullable Span span() {
        boolean isNew = endNs == nowNs;
        if (startNs == 0) {
            return isNew ? new Span(nowNs - periodNs, nowNs, true, false) : null;
        }
        return isExpired(endNs)
                ? null
                : new Span(startNs, endNs, isNew, !isNew || intervalNs > LATE_PERIODS * periodNs);
    }

    /** Whether a reading that arrived then no longer stands. */
    public boolean isExpired(long arrivalNs) {
        return nowNs - arrivalNs > HELD_INTERVALS * Math.max(intervalNs, LONGEST_REPEAT_NS);
    }

    /** The time between readings, and no less than a few samples. */
    public long intervalNs() {
        return Math.max(Math.min(intervalNs, 2 * LONGEST_REPEAT_NS), USUAL_SAMPLES * periodNs);
    }
}
