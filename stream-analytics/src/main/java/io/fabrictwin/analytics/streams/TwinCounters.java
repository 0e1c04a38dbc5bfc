package io.fabrictwin.analytics.streams;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** What all of one process's tasks count together. Thread-safe. */
final class TwinCounters {
    private static final long WARN_EVERY_MS = 600_000;

    final LongAdder records = new LongAdder();
    final LongAdder deadLetters = new LongAdder();

    private final Map<String, Long> warnedMs = new ConcurrentHashMap<>();

    /** Whether it is time to warn of this subject again. */
    boolean takeWarning(String subject, long nowMs) {
        warnedMs.values().removeIf(thenMs -> nowMs - thenMs > WARN_EVERY_MS);
        return warnedMs.putIfAbsent(subject, nowMs) == null;
    }
}
