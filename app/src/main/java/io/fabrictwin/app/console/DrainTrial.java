package io.fabrictwin.app.console;

import io.fabrictwin.analytics.store.StoredRun;
import io.fabrictwin.analytics.store.TimeRange;
import io.fabrictwin.analytics.store.Windowed;
import io.fabrictwin.app.status.Freshness;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.twin.load.RecordedLoad;
import io.fabrictwin.twin.whatif.Answer;
import io.fabrictwin.twin.whatif.Changes;
import io.fabrictwin.twin.whatif.WhatIf;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;

/** The console's what-if: one at a time, over a bounded stretch of the store. Thread-safe. */
final class DrainTrial {
    static final int MAX_PARTS = 64;

    private static final int MAX_WINDOWS = 120;
    private static final int MIN_WINDOWS = 12;

    /** A large fabric gets fewer windows, so that an answer takes seconds. */
    private static final long VALUES_BUDGET = 10_000_000;

    private final Semaphore turn = new Semaphore(1);

    Answer drain(List<String> parts, StoredRun run, Windowed<FabricWindow> last, long atNs) {
        if (!turn.tryAcquire()) {
            throw new Refusal(429, "Another what-if is being worked; try again in a moment");
        }
        long windows = Math.max(
                MIN_WINDOWS,
                Math.min(MAX_WINDOWS, VALUES_BUDGET / Math.max(1, last.value().getValues())));
        try (TelemetrySource source =
                run.telemetry(new TimeRange(last.endNs() - windows * last.windowNs(), last.endNs()))) {
            RecordedLoad load = RecordedLoad.read(
                    source, Objects.requireNonNullElse(source.settings(), FabricSettings.DEFAULT), done -> {});
            Freshness freshness = Freshness.of(last, atNs);
            return new WhatIf(freshness.stale() ? load.doubting(freshness.describe()) : load)
                    .answer(new Changes(List.of(), parts, List.of(), 0, List.of(), 1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            turn.release();
        }
    }
}
