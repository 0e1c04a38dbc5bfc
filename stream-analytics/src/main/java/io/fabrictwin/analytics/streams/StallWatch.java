package io.fabrictwin.analytics.streams;

import java.time.Duration;

/** Says when to tell that the twin is not running. Streams itself waits for ever, and in silence. Thread-safe. */
final class StallWatch {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private long dueNs;

    StallWatch(long nowNs) {
        dueNs = nowNs + PATIENCE.toNanos();
    }

    /** True once for each {@link #PATIENCE} that passes without it running. */
    synchronized boolean isDue(boolean running, long nowNs) {
        if (!running && nowNs - dueNs < 0) {
            return false;
        }
        dueNs = nowNs + PATIENCE.toNanos();
        return !running;
    }
}
