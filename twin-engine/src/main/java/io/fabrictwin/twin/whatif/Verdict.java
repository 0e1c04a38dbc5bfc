package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.wire.results.Estimate;
import java.util.List;

/** The answer in one word, from the least harm to the most. */
public enum Verdict {
    /** The top of the slowdown's band is at most {@link #SAFE_SLOWDOWN}, and nothing casts doubt on the data. */
    SAFE,
    /** The data is thin or stale, or the band lies on both sides of the limit with its value below. */
    UNKNOWN,
    DEGRADED,
    /** Ports that talk to each other no longer can, or a leaf is cut off. */
    PARTITIONED;

    public static final double SAFE_SLOWDOWN = 1.05;

    /** Why a slowdown gets this verdict, as the end of a sentence. */
    public String reason(Estimate slowdown, List<String> doubts) {
        return Wording.reason(this, slowdown, doubts);
    }

    /** Of traffic that still has a way. */
    public static Verdict of(Estimate slowdown, boolean doubted) {
        if (slowdown.getValue() > SAFE_SLOWDOWN) {
            return DEGRADED;
        }
        return !doubted && slowdown.hasHigh() && slowdown.getHigh() <= SAFE_SLOWDOWN ? SAFE : UNKNOWN;
    }
}
