package io.fabrictwin.analytics.testing;

import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.emulator.live.DemoScenario;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.topology.Preset;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.Twin;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The first minute of the demo on the small preset, on a virtual clock, through the twin and into the shared store. */
public final class DemoRun {
    public static final Instant START = Instant.parse("2020-03-01T02:00:00Z");
    public static final Scope SCOPE = SharedStore.newScope();

    public static final List<Results> RESULTS = new ArrayList<>();

    static {
        BatchWriter writer = SharedStore.store().writer();
        try (VirtualRun run =
                new VirtualRun(DemoScenario.of(Preset.named("small")).withDuration(60_000_000_000L), START)) {
            writer.add(SCOPE, run.settings());
            Twin twin = new Twin(SCOPE, run.settings(), RESULTS::add);
            for (Telemetry record = run.next(); record != null; record = run.next()) {
                writer.add(SCOPE, record);
                twin.accept(record);
            }
        }

        RESULTS.forEach(writer::add);
        writer.flush();
    }

    private DemoRun() {}
}
