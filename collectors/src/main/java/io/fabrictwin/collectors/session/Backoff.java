package io.fabrictwin.collectors.session;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** How long to wait before the next attempt: doubling up to a cap, and jittered so that targets do not move in step. */
public final class Backoff {
    /** Five refusals in a quarter of an hour is a common rule for locking an account. This stays under it. */
    public static final Duration AFTER_REFUSED_LOGIN = Duration.ofMinutes(5);

    private static final Duration FIRST = Duration.ofMillis(250);
    private static final int MAX_DOUBLINGS = 20;

    private final Duration cap;
    private int failures;

    public Backoff(Duration cap) {
        this.cap = cap;
    }

    /** Between half and all of the current step. */
    public Duration next() {
        long stepNs = Math.min(cap.toNanos(), FIRST.toNanos() << failures);
        failures = Math.min(failures + 1, MAX_DOUBLINGS);
        return Duration.ofNanos(stepNs - ThreadLocalRandom.current().nextLong(stepNs / 2 + 1));
    }

    public void reset() {
        failures = 0;
    }
}
