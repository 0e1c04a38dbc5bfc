package io.fabrictwin.analytics.testing;

import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.emulator.live.HostState;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.scenario.ScenarioFile;
import io.fabrictwin.emulator.serve.ExporterPage;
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
public final class PlayedScenario {
    /** Every port of {@code small} in one ring: losing an element slows it, and losing one link does not. */
    public static final String BUSY_RING = """
            fabric: small
            telemetry: {period: 1s}
            jobs:
              - {name: ring, workload: all-reduce, size: 400MB, compute: 150ms}
            """;

    public final Scope scope;
    public final Instant start;

    private final VirtualRun source;
    private final BatchWriter writer = SharedStore.store().writer();
    private final Twin twin;
    private UnaryOperator<Frame> rename = frame -> frame;

    /** The scenario began so many seconds ago. */
    public PlayedScenario(String yaml, int secondsAgo) {
        this(SharedStore.newScope(), yaml, secondsAgo);
    }

    public PlayedScenario(Scope scope, String yaml, int secondsAgo) {
        this.scope = scope;
        start = Instant.now().truncatedTo(ChronoUnit.SECONDS).minusSeconds(secondsAgo);
        source = new VirtualRun(ScenarioFile.parse("scenario.yaml", yaml).withDuration(3_600_000_000_000L), start);
        twin = new Twin(scope, source.settings(), writer::add);
        writer.add(scope, source.settings());
    }

    /** Gives a fabric element another name, also where its peers name it. */
    public PlayedScenario renaming(String element, String name) {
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

    /** A host's page, as of the last second played; empty while it is down. */
    public String page(int host) {
        HostState state = source.readHost(host);
        return state == null ? "" : ExporterPage.of(state);
    }

    public PlayedScenario playUntil(int second) {
        runUntil(second);
        writer.flush();
        return this;
    }

    /** Stores nothing until the next {@link #playUntil}. */
    public void runUntil(int second) {
        Telemetry next;
        do {
            next = source.next();
            if (next instanceof Frame frame) {
                next = rename.apply(frame);
            }
            writer.add(scope, next);
            twin.accept(next);
        } while (!(next instanceof Tick) || next.arrivalNs() < source.startNs() + second * 1_000_000_000L);
    }

    public Instant at(int second) {
        return start.plusSeconds(second);
    }
}
