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
    private static final long QUIET_MS = 200;

    private volatile boolean behind;
    private volatile long workedMs;

    /** Takes the time at which Kafka logged a telemetry record that has just been read. */
    void read(long loggedMs, long nowMs) {
        behind = nowMs - loggedMs > BEHIND_MS;
    }

    /** Notes that any stage has just finished with a record. */
    void worked(long nowMs) {
        workedMs = nowMs;
    }

    /** A twin that has run out of records is behind no longer, however old the last one was. */
    boolean keepsUp(long nowMs) {
        return !behind || nowMs - workedMs > QUIET_MS;
    }
}
