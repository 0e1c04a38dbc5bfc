package io.fabrictwin.app.record;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.formats.recording.RecordingWriter;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.function.Predicate;

/** Copies telemetry from the store into a recording. */
public final class Recorder {
    private static final Duration LOOK_EVERY = Duration.ofSeconds(2);
    private static final int LOOKS_OF_PATIENCE = 15;

    /** What the recording holds. */
    public record Summary(
            String file, long bytes, Instant from, Instant to, int devices, long values, List<String> warnings) {}

    private final RecordingWriter writer;
    private final Set<String> devices = new HashSet<>();
    private final List<String> warnings = new ArrayList<>();
    private long values;
    private long firstNs = Long.MAX_VALUE;
    private long lastNs;

    public Recorder(RecordingWriter writer) {
        this.writer = writer;
    }

    public void copy(TelemetrySource source, DoubleConsumer progress) throws IOException {
        for (Telemetry next = source.next(); next != null; next = source.next()) {
            write(next);
            progress.accept(source.progress());
        }
    }

    /**
     * Copies each window as it reaches the store, and ends a block each time, so that a crash costs only the last look.
     *
     * @param fromNs the end of a window
     * @param stopped waits for up to the given time, and says whether to stop
     */
    public void follow(StoredRun run, long fromNs, long untilNs, Predicate<Duration> stopped) throws IOException {
        long reachedNs = fromNs;
        int vainLooks = 0;
        boolean stopping = false;
        while (!stopping && reachedNs < untilNs) {
            stopping = stopped.test(LOOK_EVERY);
            Windowed<FabricWindow> newest = run.latestFabric(TimeRange.since(reachedNs));
            boolean patient = ++vainLooks < LOOKS_OF_PATIENCE;
            if (newest == null) {
                stopping |= !patient && System.currentTimeMillis() > untilNs / 1_000_000;
                continue;
            }
            long windowNs = newest.windowNs();
            TimeRange range = new TimeRange(
                    reachedNs,
                    newest.endNs() <= untilNs ? newest.endNs() : (untilNs + windowNs - 1) / windowNs * windowNs);
            if (!holdsAllReadings(run, range)) {
                if (patient) {
                    continue;
                }
                warnings.add(
                        "the store lacked readings up to " + Format.time(range.toNs()) + ", so the recording does too");
            }
            append(run, range);
            reachedNs = range.toNs();
            vainLooks = 0;
        }
    }

    public Summary summary(String file, long bytes) {
        return new Summary(
                file,
                bytes,
                Instant.ofEpochSecond(0, Math.min(firstNs, lastNs)),
                Instant.ofEpochSecond(0, lastNs),
                devices.size(),
                values,
                warnings);
    }

    /** Readings and results are stored apart, so a window's result can be there before all of its readings. */
    private static boolean holdsAllReadings(StoredRun run, TimeRange range) throws IOException {
        long stored = 0;
        boolean closed = false;
        try (TelemetrySource source = run.telemetry(range)) {
            for (Telemetry next = source.next(); next != null; next = source.next()) {
                stored += next instanceof Frame frame ? frame.valueCount() : 0;
                closed |= next.arrivalNs() >= range.toNs();
            }
        }
        return closed && stored >= run.totals(range).values();
    }

    /** A range ends its collectors where it ends; here they go on. */
    private void append(StoredRun run, TimeRange range) throws IOException {
        try (TelemetrySource source = run.telemetry(range)) {
            for (Telemetry next = source.next(); next != null; next = source.next()) {
                if (next.arrivalNs() < range.toNs() || (next instanceof Tick tick && tick.type() != Tick.Type.END)) {
                    write(next);
                }
            }
        }
        writer.flush();
    }

    private void write(Telemetry telemetry) throws IOException {
        writer.write(telemetry);
        firstNs = Math.min(firstNs, telemetry.arrivalNs());
        lastNs = Math.max(lastNs, telemetry.arrivalNs());
        if (telemetry instanceof Frame frame) {
            devices.add(frame.device());
            values += frame.valueCount();
        }
    }
}
