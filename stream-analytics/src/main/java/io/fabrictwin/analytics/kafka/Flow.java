package io.fabrictwin.analytics.kafka;

import io.fabrictwin.schemas.telemetry.Scope;
import java.util.UUID;

/**
 * One passage of a run's data through the stages, which keep their state by it. Each sending of an import is an attempt
 * of its own, so a sending that was cut short cannot disturb the next. Both write the same rows.
 *
 * @param attempt empty for live data
 */
public record Flow(Scope scope, String attempt) {

    public static Flow live(String fabric) {
        return new Flow(Scope.live(fabric), "");
    }

    public static Flow newAttempt(Scope scope) {
        return new Flow(scope, UUID.randomUUID().toString().substring(24));
    }

    public boolean isLive() {
        return attempt.isEmpty();
    }

    @Override
    public String toString() {
        return scope.fabric() + "/" + scope.run() + (isLive() ? "" : "/" + attempt);
    }
}
