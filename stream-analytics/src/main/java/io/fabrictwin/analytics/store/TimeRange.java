package io.fabrictwin.analytics.store;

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

    public static TimeRange since(long fromNs) {
        return new TimeRange(fromNs, LAST_NS);
    }

    public static TimeRange until(long toNs) {
        return new TimeRange(0, toNs);
    }
}
