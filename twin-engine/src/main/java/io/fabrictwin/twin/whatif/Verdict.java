package io.fabrictwin.twin.whatif;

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
}
