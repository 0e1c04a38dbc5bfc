package io.fabrictwin.analytics.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.testing.DemoRun;
import io.fabrictwin.analytics.testing.SharedStore;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.RunTotals;
import io.fabrictwin.twin.Twin;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class StoredReplayTest {
    private final StoredRun run = SharedStore.store().run(DemoRun.SCOPE);

    @Test
    void theWholeRunReplaysToTheIncidentsThatWereStored() throws IOException {
        RunTotals replayed = replay(TimeRange.ALL);

        assertThat(replayed.incidents())
                .extracting(Incident::getKind)
                .contains(IncidentKind.LINK_DOWN, IncidentKind.DEVICE_DOWN);
        assertThat(run.incidents(TimeRange.ALL)).containsExactlyInAnyOrderElementsOf(replayed.incidents());
        assertThat(run.totals(TimeRange.ALL).values()).isEqualTo(replayed.values());
        assertThat(run.latency(TimeRange.ALL).quantile(0.99).getValue())
                .isCloseTo(replayed.latency().quantile(0.99).getValue(), withinPercentage(0.1));
    }

    @Test
    void aLaterRangeReplaysToItsOwnFaultAlone() throws IOException {
        RunTotals replayed = replay(TimeRange.since(TimeUnit.SECONDS.toNanos(DemoRun.START.getEpochSecond() + 27)));

        assertThat(replayed.incidents())
                .filteredOn(incident -> incident.getKind().name().matches("(LINK|DEVICE|TELEMETRY)_.*"))
                .extracting(Incident::getKind, Incident::getSubject)
                .containsExactly(tuple(IncidentKind.DEVICE_DOWN, "ncf-3"));
    }

    private RunTotals replay(TimeRange range) throws IOException {
        RunTotals totals = new RunTotals();
        try (TelemetrySource source = run.telemetry(range)) {
            Twin twin = new Twin(DemoRun.SCOPE, source.settings(), totals);
            for (Telemetry record = source.next(); record != null; record = source.next()) {
                twin.accept(record);
            }
        }
        return totals;
    }
}
