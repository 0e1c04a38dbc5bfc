package io.fabrictwin.twin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.Results;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Whatever a collector sends, the twin goes on, and says what it left out. */
class BadTelemetryTest {
    private static final long SECOND = 1_000_000_000L;
    private final List<Telemetry> records = new ToyFabric(4, 3, 1, 1)
            .with(ToyFabric.Trouble.DOWN, "l0|f0", 103, 155)
            .run(200);

    @Test
    void aFrameThatTheEngineFailsOnCostsThatFrameAlone() {
        long nowNs = ToyFabric.nanos(55);
        Frame broken = new FrameBuilder("l2")
                .put(Kind.LINK, "f0", nowNs, Metric.PEER, null)
                .build("main", nowNs);
        records.add(records.indexOf(Tick.regular("main", ToyFabric.nanos(60), 10 * SECOND)), broken);
        assertThat(overviews(records))
                .hasSize(20)
                .filteredOn(window -> window.getDropped() > 0)
                .singleElement()
                .satisfies(window -> assertThat(window.getWarnings(0)).contains("failed on a sample of l2"));
        assertThat(ToyFabric.faults(records))
                .extracting(Incident::getKind, Incident::getSubject, Incident::hasEndNs)
                .containsExactly(tuple(IncidentKind.LINK_DOWN, "l0|f0", true));
    }

    @Test
    void aClockThatWentAnHourAheadAndCameBackIsNamedAndLaterFaultsAreSeen() {
        records.replaceAll(
                record -> record.arrivalNs() < ToyFabric.nanos(40) || record.arrivalNs() >= ToyFabric.nanos(50)
                        ? record
                        : record instanceof Frame frame
                                ? frame.arrivedAt("main", frame.arrivalNs() + 3600 * SECOND)
                                : Tick.regular("main", record.arrivalNs() + 3600 * SECOND, 10 * SECOND));
        assertThat(ToyFabric.results(records))
                .anyMatch(results -> results.getWindowEndNs() == ToyFabric.nanos(70)
                        && results.getOverview().getDevicesReporting() == 7
                        && results.getOverview().getWarnings(0).contains("clock of collector main went back"));
        assertThat(ToyFabric.faults(records))
                .filteredOn(incident -> incident.getKind() == IncidentKind.LINK_DOWN)
                .singleElement()
                .matches(Incident::hasEndNs);
    }

    @Test
    void framesPastWhatOneWindowHoldsAreCounted() {
        FrameBuilder builder = new FrameBuilder("l0");
        records.clear();
        records.add(Tick.regular("main", 0, SECOND));
        records.addAll(Collections.nCopies(500_101, builder.build("main", 1)));
        records.add(Tick.regular("main", SECOND, SECOND));
        assertThat(overviews(records)).singleElement().satisfies(window -> {
            assertThat(window.getDropped()).isEqualTo(100);
            assertThat(window.getWarnings(0)).contains("samples were dropped");
        });
    }

    private static List<FabricWindow> overviews(List<Telemetry> records) {
        return ToyFabric.results(records).stream()
                .filter(Results::hasOverview)
                .map(Results::getOverview)
                .toList();
    }
}
