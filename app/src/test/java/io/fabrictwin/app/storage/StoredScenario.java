package io.fabrictwin.app.storage;

import io.fabrictwin.analytics.store.BatchWriter;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.twin.Twin;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.UnaryOperator;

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
    private UnaryOperator<Frame> rename = frame -> frame;

    /** The scenario began so many seconds ago. */
    public StoredScenario(String yaml, int secondsAgo) {
        start = Instant.now().truncatedTo(ChronoUnit.SECONDS).minusSeconds(secondsAgo);
        source = new VirtualRun(ScenarioFile.parse("scenario.yaml", yaml).withDuration(3_600_000_000_000L), start);
        twin = new Twin(scope, source.settings(), writer::add);
        writer.add(scope, source.settings());
    }

    /** Gives a fabric element another name, also where its peers name it. */
    public StoredScenario renaming(String element, String name) {
        rename = frame -> {
            FrameBuilder renamed = new FrameBuilder(frame.device().equals(element) ? name : frame.device());
            for (Readings table : frame.tables()) {
                for (int row = 0; row < table.rows(); row++) {
                    for (Metric metric : Metric.ALL) {
                        if (table.has(row, metric) && metric.type() == Metric.Type.TEXT) {
                            renamed.put(
                                    table.kind(),
                                    table.name(row),
                                    table.timeNs(row),
                                    metric,
                                    table.text(row, metric).replace(element + "|", name + "|"));
                        } else if (table.has(row, metric)) {
                            renamed.put(
                                    table.kind(),
                                    table.name(row),
                                    table.timeNs(row),
                                    metric,
                                    table.number(row, metric));
                        }
                    }
                }
            }
            return renamed.build(frame.collector(), frame.arrivalNs());
        };
        return this;
    }

    public StoredScenario playUntil(int second) {
        Telemetry next;
        do {
            next = source.next();
            if (next instanceof Frame frame) {
                next = rename.apply(frame);
            }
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
