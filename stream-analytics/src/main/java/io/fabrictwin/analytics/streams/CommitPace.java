package io.fabrictwin.analytics.streams;

import java.time.Duration;

/**
 * Says when output is worth a commit of its own. A result crosses three commits, so a twin that keeps up commits at once.
 * One that is behind leaves it to Streams' long interval: on a busy machine, many commits would take the time that it
 * needs to catch up. Thread-safe.
 */
final class CommitPace {
    static final Duration LOOK_EVERY = Duration.ofMillis(50);

    private static final long BEHIND_MS = 1000;
    private static final long QUIET_MS = 300;

    private volatile long behindAtMs;

    /** Takes the time at which Kafka logged a telemetry record that is being read now. */
    void read(long loggedMs, long nowMs) {
        if (nowMs - loggedMs > BEHIND_MS) {
            behindAtMs = nowMs;
        }
    }

    boolean keepsUp(long nowMs) {
        return nowMs - behindAtMs > QUIET_MS;
    }
}
