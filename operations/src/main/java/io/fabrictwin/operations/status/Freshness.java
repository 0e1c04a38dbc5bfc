package io.fabrictwin.operations.status;

import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.operations.output.Format;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How old the newest result is, at the moment that a question is about.
 *
 * @param dataTime the end of the last window; null where there is none
 * @param stale whether the result is too old to say anything of that moment
 */
public record Freshness(
        @Nullable Instant dataTime, @Nullable Double ageS, boolean stale) {
    private static final int FRESH_WINDOWS = 3;
    /** For a window to pass through the pipeline, and for clocks to differ. */
    private static final long ALLOWANCE_NS = 10_000_000_000L;

    public static Freshness of(@Nullable Windowed<?> last, long atNs) {
        if (last == null) {
            return new Freshness(null, null, true);
        }
        long ageNs = atNs - last.endNs();
        return new Freshness(Instant.ofEpochSecond(0, last.endNs()), ageNs / 1e9, isStale(ageNs, last.windowNs()));
    }

    static boolean isStale(long ageNs, long windowNs) {
        return ageNs > FRESH_WINDOWS * windowNs + ALLOWANCE_NS;
    }

    /** Such as {@code the data ends at 2026-01-05T02:14:00.000Z, 3 min old}. */
    public String describe() {
        return dataTime == null || ageS == null
                ? "there is no data"
                : "the data ends at " + Format.time(dataTime) + ", " + Format.duration(Math.max(0, ageS) * 1e9)
                        + " old";
    }
}
