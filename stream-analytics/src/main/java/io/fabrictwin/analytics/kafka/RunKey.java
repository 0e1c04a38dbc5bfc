package io.fabrictwin.analytics.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.schemas.telemetry.Scope;
import java.util.UUID;
import org.apache.kafka.common.utils.Utils;

/**
 * What a twin is kept by. Each sending of an import is an attempt with a twin of its own, so a sending that was cut
 * short cannot disturb the next. Both write the same rows.
 *
 * @param attempt empty for live data
 */
public record RunKey(Scope scope, String attempt) {
    public static RunKey live(String fabric) {
        return new RunKey(Scope.live(fabric), "");
    }

    public static RunKey newAttempt(Scope scope) {
        return new RunKey(scope, UUID.randomUUID().toString().substring(24));
    }

    public boolean isLive() {
        return attempt.isEmpty();
    }

    /** The key of its records. */
    public String recordKey() {
        return scope.fabric() + "/" + scope.run();
    }

    /** A fabric's other runs take the partition after that of its live data, and so do not hold it up. */
    public static int partition(Scope scope, int partitions) {
        return (Utils.toPositive(Utils.murmur2(scope.fabric().getBytes(UTF_8))) % partitions + (scope.isLive() ? 0 : 1))
                % partitions;
    }

    @Override
    public String toString() {
        return recordKey() + (isLive() ? "" : "/" + attempt);
    }
}
