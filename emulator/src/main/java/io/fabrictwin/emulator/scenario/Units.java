package io.fabrictwin.emulator.scenario;

import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.input.Quantities;
import java.time.Duration;

/** Reads a scenario's times, sizes and speeds, within limits that keep the engines' arithmetic exact. */
final class Units {
    private static final Duration LONGEST = Duration.ofDays(30);
    private static final long SLOWEST_BPS = 1_000;
    private static final long FASTEST_BPS = 10_000_000_000_000L;

    private Units() {}

    static long nanos(YamlSection yaml, String key, long fallbackNs) {
        if (!yaml.has(key)) {
            return fallbackNs;
        }
        Duration duration = yaml.duration(key, Duration.ZERO);
        if (duration.compareTo(LONGEST) > 0) {
            throw yaml.error(key, "is longer than the limit of " + LONGEST.toDays() + " days");
        }
        return duration.toNanos();
    }

    static long positiveNanos(YamlSection yaml, String key, long fallbackNs) {
        long nanos = nanos(yaml, key, fallbackNs);
        if (nanos == 0 && yaml.has(key)) {
            throw yaml.error(key, "must be longer than zero");
        }
        return nanos;
    }

    static long bytes(YamlSection yaml, String key, long fallback) {
        long bytes = yaml.bytes(key, fallback);
        if (bytes < 1 || bytes > Step.MAX_BYTES) {
            throw yaml.error(key, "must be between 1 byte and 1TiB");
        }
        return bytes;
    }

    static long speed(YamlSection yaml, String key, long fallbackBps) {
        long speed = yaml.value(key, fallbackBps, Quantities::bitsPerSecond);
        if (speed < SLOWEST_BPS || speed > FASTEST_BPS) {
            throw yaml.error(key, "must be between 1k and 10T bits a second");
        }
        return speed;
    }
}
