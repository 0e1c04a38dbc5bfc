package io.fabrictwin.analytics.store.client;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/**
 * A span of Unix nanoseconds. It holds the telemetry that arrived in {@code [fromNs, toNs)}, and so the windows that
 * end in {@code (fromNs, toNs]}. Times are clamped to the years 1970 to 2099.
 */
public record TimeRange(long fromNs, long toNs) {
    private static final long LAST_NS = 4_102_444_800_000_000_000L;

    public static final TimeRange ALL = new TimeRange(0, LAST_NS);

    public TimeRange {
        fromNs = Math.max(0, Math.min(LAST_NS, fromNs));
        toNs = Math.max(fromNs, Math.min(LAST_NS, toNs));
    }

    public static TimeRange between(Instant from, Instant to) {
        return new TimeRange(unixNs(from), unixNs(to));
    }

    /** A time beyond the range of a long becomes its nearer end. */
    public static long unixNs(Instant time) {
        return TimeUnit.NANOSECONDS.convert(Duration.between(Instant.EPOCH, time));
    }

    public static TimeRange since(long fromNs) {
        return new TimeRange(fromNs, LAST_NS);
    }

    public static TimeRange until(long toNs) {
        return new TimeRange(0, toNs);
    }
}
