package io.fabrictwin.app.storage;

import io.fabrictwin.analytics.store.BatchWriter;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.twin.Twin;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A scenario played through the twin into the shared store, as far as a test asks, on a virtual clock. */
public final class StoredScenario {
    /** Every port of {@code small} in one ring: losing an element slows it, and losing one link does not. */
    public static final String BUSY_RING = """
            fabric: small
            telemetry: {period: 1s}
            jobs:
              - {name: ring, workload: all-reduce, size: 400MB, compute: 150ms}
            """;

    public final Scope scope = SharedStore.newScope();
    public final Instant start;

    private final VirtualRun source;
    private final BatchWriter writer = SharedStore.store().writer();
    private final Twin twin;

    /** The scenario began so many seconds ago. */
    public StoredScenario(String yaml, int secondsAgo) {
        start = Instant.now().truncatedTo(ChronoUnit.SECONDS).minusSeconds(secondsAgo);
        source = new VirtualRun(ScenarioFile.parse("scenario.yaml", yaml).withDuration(3_600_000_000_000L), start);
        twin = new Twin(scope, source.settings(), writer::add);
    }

    public StoredScenario playUntil(int second) {
        Telemetry next;
        do {
            next = source.next();
            writer.add(scope, next);
            twin.accept(next);
        } while (!(next instanceof Tick) || next.arrivalNs() < source.startNs() + second * 1_000_000_000L);
        writer.flush();
        return this;
    }

    public Instant at(int second) {
        return start.plusSeconds(second);
    }
}
