package io.fabrictwin.analytics.testing;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for a real server, with room for a loaded machine. */
public final class Waiting {
    /** Shorten it with {@code -Dtest.patience=SECONDS} while a test is failing. */
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("test.patience", 240));

    private Waiting() {}

    public static void await(String what, Callable<Boolean> condition) {
        long deadlineNs = System.nanoTime() + PATIENCE.toNanos();
        try {
            while (!condition.call()) {
                if (System.nanoTime() - deadlineNs > 0) {
                    throw new AssertionError("gave up waiting for " + what);
                }
                Thread.sleep(100);
            }
        } catch (Exception e) {
            throw new AssertionError("failed while waiting for " + what, e);
        }
    }
}
