package io.fabrictwin.analytics.streams;

import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TelemetryCodec;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.twin.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Decides when a live fabric's collector has fallen silent, and makes the ticks that say so.
 *
 * <p>The wall clock alone cannot tell: the twin may be behind, or Kafka away. So while a collector is overdue, the watch
 * writes probes to the log that the collector writes to, one at a time. Silence is only the time between probes that
 * were read back with no tick among them.
 */
final class CollectorWatch {
    private static final long MIN_TIMEOUT_MS = 15_000;
    private static final int TIMEOUT_WINDOWS = 3;
    /** A longer time between two probes means that Kafka or the twin was away. */
    private static final long MAX_PROBE_STEP_MS = 3_000;
    /** With no collector left, this many empty windows are closed, so that the twin reports the gap. */
    private static final int EMPTY_WINDOWS = 30;

    private static final class Watched {
        final Tick last;
        final long heardMs;
        long silentMs;
        long probedMs = -1;
        int timeouts;

        Watched(Tick last, long heardMs) {
            this.last = last;
            this.heardMs = heardMs;
        }

        long windowMs() {
            return last.windowNs() / 1_000_000;
        }

        long timeoutMs() {
            return Math.max(MIN_TIMEOUT_MS, TIMEOUT_WINDOWS * windowMs());
        }
    }

    private final Scope scope;
    private final Stage.Store store;
    private final Map<String, Watched> collectors = new TreeMap<>();
    private boolean probeIsOut;

    /** Takes up the collectors that were saved in the store under their names. */
    CollectorWatch(Scope scope, Stage.Store store, List<String> saved, long nowMs) {
        this.scope = scope;
        this.store = store;
        for (String name : saved) {
            Tick last = (Tick) TelemetryCodec.decode(Objects.requireNonNull(store.get(name)))
                    .telemetry();
            collectors.put(name, new Watched(last, nowMs));
        }
    }

    void heard(Tick tick, long nowMs) {
        if (tick.type() == Tick.Type.REGULAR) {
            collectors.put(tick.collector(), new Watched(tick, nowMs));
            store.put(tick.collector(), TelemetryCodec.encode(scope, tick));
        } else if (tick.type() == Tick.Type.END) {
            forget(tick.collector());
        }
    }

    /** Whether to write a probe now. */
    boolean takeProbe(long nowMs) {
        if (probeIsOut) {
            return false;
        }
        probeIsOut = collectors.values().stream().anyMatch(each -> nowMs - each.heardMs > each.windowMs() + 1000);
        return probeIsOut;
    }

    /** Takes a probe that was read back, with the time at which Kafka logged it. Returns the ticks to write. */
    List<Tick> probed(long loggedMs) {
        probeIsOut = false;
        for (Watched each : collectors.values()) {
            each.silentMs += each.probedMs < 0 ? 0 : Math.min(MAX_PROBE_STEP_MS, Math.max(0, loggedMs - each.probedMs));
            each.probedMs = loggedMs;
        }
        boolean anyRuns = collectors.values().stream().anyMatch(each -> each.silentMs < each.timeoutMs());
        List<Tick> ticks = new ArrayList<>();
        for (Watched each : List.copyOf(collectors.values())) {
            // These ticks trail the collector's own clock by the timeout, so that it is never late once it is back.
            while (each.timeouts < EMPTY_WINDOWS
                    && each.silentMs >= each.timeoutMs() + each.timeouts * each.windowMs()) {
                Tick last = each.last;
                long arrivalNs = last.arrivalNs() + ++each.timeouts * last.windowNs();
                ticks.add(new Tick(last.collector(), arrivalNs, last.windowNs(), Tick.Type.TIMEOUT));
            }
            if (each.timeouts >= (anyRuns ? 1 : EMPTY_WINDOWS)) {
                forget(each.last.collector());
            }
        }
        return ticks;
    }

    private void forget(String collector) {
        collectors.remove(collector);
        store.delete(collector);
    }
}
