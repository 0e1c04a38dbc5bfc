package io.fabrictwin.app.storage;

import io.fabrictwin.analytics.store.BatchWriter;
import io.fabrictwin.emulator.live.DemoScenario;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.twin.Twin;
import java.time.Instant;

/** The first minute of the demo on the small preset, on a virtual clock, through the twin and into the shared store. */
public final class DemoRun {
    public static final Instant START = Instant.parse("2020-03-01T02:00:00Z");
    public static final Scope SCOPE = SharedStore.newScope();

    static {
        BatchWriter writer = SharedStore.store().writer();
        try (VirtualRun run =
                new VirtualRun(DemoScenario.of(Preset.named("small")).withDuration(60_000_000_000L), START)) {
            writer.add(SCOPE, run.settings());
            Twin twin = new Twin(SCOPE, run.settings(), writer::add);
            for (Telemetry record = run.next(); record != null; record = run.next()) {
                writer.add(SCOPE, record);
                twin.accept(record);
            }
        }

        writer.flush();
    }

    private DemoRun() {}
}
