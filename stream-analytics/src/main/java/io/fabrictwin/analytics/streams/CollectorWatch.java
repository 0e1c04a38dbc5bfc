package io.fabrictwin.analytics.streams;

import io.fabrictwin.schemas.telemetry.Tick;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Decides when a live fabric's collector has fallen silent, and makes the ticks that say so.
 *
 * <p>The wall clock cannot tell: the twin may be behind, or Kafka away. So silence is measured by the times at which Kafka
 * logged the run's other records, and the same log always gives the same timeouts. Where nothing else is being logged,
 * the twin writes probes.
 */
final class CollectorWatch {
    private static final long MIN_TIMEOUT_MS = 15_000;
    private static final int TIMEOUT_WINDOWS = 3;

    /** A longer time between two records means that Kafka or the twin was away. */
    private static final long MAX_STEP_MS = 3_000;

    /** With no collector left, this many empty windows are closed, so that the twin reports the gap. */
    private static final int EMPTY_WINDOWS = 30;

    private static final class Watched {
        final Tick last;
        long silentMs;
        int timeouts;

        Watched(Tick last) {
            this.last = last;
        }

        long windowMs() {
            return last.windowNs() / 1_000_000;
        }

        long timeoutMs() {
            return Math.max(MIN_TIMEOUT_MS, TIMEOUT_WINDOWS * windowMs());
        }
    }

    private final Map<String, Watched> collectors = new TreeMap<>();
    private long loggedMs;

    void heard(Tick tick) {
        if (tick.type() == Tick.Type.REGULAR) {
            collectors.put(tick.collector(), new Watched(tick));
        } else {
            collectors.remove(tick.collector());
        }
    }

    /** Whether a collector's tick is overdue, if nothing has been logged for so long since the last record. */
    boolean wantsProbe(long idleMs) {
        return collectors.values().stream().anyMatch(each -> each.silentMs + idleMs > each.windowMs() + 1000);
    }

    /** Takes the time at which Kafka logged any record of the run. Returns the timeouts that are due before it. */
    List<Tick> logged(long atMs) {
        long stepMs = Math.min(MAX_STEP_MS, Math.max(0, atMs - loggedMs));
        loggedMs = atMs;
        if (stepMs == 0) {
            return List.of();
        }
        collectors.values().forEach(each -> each.silentMs += stepMs);
        boolean anyRuns = collectors.values().stream().anyMatch(each -> each.silentMs < each.timeoutMs());
        List<Tick> ticks = new ArrayList<>();
        for (Watched each : collectors.values()) {
            // These ticks trail the collector's own clock by the timeout, so that it is never late once it is back.
            while (each.timeouts < EMPTY_WINDOWS
                    && each.silentMs >= each.timeoutMs() + each.timeouts * each.windowMs()) {
                Tick last = each.last;
                long arrivalNs = last.arrivalNs() + ++each.timeouts * last.windowNs();
                ticks.add(new Tick(last.collector(), arrivalNs, last.windowNs(), Tick.Type.TIMEOUT));
            }
        }
        collectors.values().removeIf(each -> each.timeouts >= (anyRuns ? 1 : EMPTY_WINDOWS));
        return ticks;
    }
}
