package io.fabrictwin.analytics.streams;

import io.fabrictwin.analytics.kafka.TelemetryEntry;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.pipeline.Envelope;
import java.time.Duration;

/** One run in the task that holds it: its state, and when to save that. */
final class HostedRun {
    /** A snapshot is due once the records since the last one took this many times as long as it did. */
    private static final int WORK_PER_SNAPSHOT = 25;

    private static final long LEAST_WORK_NS = Duration.ofMillis(500).toNanos();
    private static final long LONGEST_UNSAVED_MS = Duration.ofMinutes(5).toMillis();

    private final SavedRun saved;
    private final RunState state;
    private long workNs;
    private long snapshotNs;
    private long savedMs;
    private long heardMs;
    private boolean probeIsOut;

    HostedRun(SavedRun saved, RunState state, long nowMs) {
        this.saved = saved;
        this.state = state;
        savedMs = nowMs;
        heardMs = nowMs;
    }

    /** A snapshot is taken at a tick, when few frames wait. A collector's last is saved, so that no expiry can touch it. */
    void accept(TelemetryEntry entry, long offset, long nowMs, RunState.Output output) {
        long startNs = System.nanoTime();
        state.accept(entry, output);
        workNs += System.nanoTime() - startNs;
        heardMs = nowMs;
        Envelope envelope = entry.envelope();
        probeIsOut &= envelope == null || !envelope.hasProbe();
        if (envelope != null && envelope.hasSettings()) {
            saved.putSettings(envelope);
        }
        saved.putProgress(offset, nowMs);
        if (entry.telemetry() instanceof Tick tick
                && (tick.type() == Tick.Type.END ? entry.run().isLive() : isDue(nowMs))) {
            save(offset + 1, nowMs);
        }
    }

    void save(long nextOffset, long nowMs) {
        long startNs = System.nanoTime();
        saved.put(Snapshot.of(state), nextOffset);
        snapshotNs = System.nanoTime() - startNs;
        workNs = 0;
        savedMs = nowMs;
    }

    /** Whether to write a probe now. One is out at a time. */
    boolean takeProbe(long nowMs) {
        boolean wanted = !probeIsOut && state.wantsProbe(nowMs - heardMs);
        probeIsOut |= wanted;
        return wanted;
    }

    private boolean isDue(long nowMs) {
        return workNs > Math.max(LEAST_WORK_NS, WORK_PER_SNAPSHOT * snapshotNs) || nowMs - savedMs > LONGEST_UNSAVED_MS;
    }
}
