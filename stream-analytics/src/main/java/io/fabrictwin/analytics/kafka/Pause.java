package io.fabrictwin.analytics.kafka;

import io.fabrictwin.schemas.input.UnavailableException;
import java.time.Duration;

/** A sleep between two looks at a server. An interrupt ends the task that was waiting. */
public final class Pause {
    private Pause() {}

    public static void of(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnavailableException("interrupted", e);
        }
    }
}
