package io.fabrictwin.twin;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A box that looks at its links' status three times more slowly than it refreshes their counters, every 10 s. */
class LaggingStatusTest {
    private static final long SECOND = 1_000_000_000;
    private static final long START = 1_800_000_000 * SECOND;
    private static final int DEAD_FROM_REFRESH = 12;
    private static final int NEVER = Integer.MAX_VALUE;

    @ParameterizedTest
    @CsvSource({
        "2, false, true",
        "2, true, true",
        "5, true, true",
        "10, true, true",
        "2, false, false",
        "10, true, false"
    })
    void theErrorsOfADeadLineAreAWarningOnlyWhereItsStatusNeverFollows(int periodS, boolean saysLag, boolean busy) {
        Box box = new Box(periodS, saysLag, busy);

        assertThat(box.incidents(DEAD_FROM_REFRESH + 4, NEVER)).containsExactly(IncidentKind.LINK_DOWN);
        assertThat(box.incidents(NEVER, NEVER)).containsExactly(IncidentKind.LINK_DEGRADED);
    }

    @Test
    void theyAreNotHeldAgainstItAfterItsRepair() {
        assertThat(new Box(10, true, false).incidents(DEAD_FROM_REFRESH + 4, DEAD_FROM_REFRESH + 8))
                .containsExactly(IncidentKind.LINK_DOWN);
    }

    private record Box(int periodS, boolean saysLag, boolean busy) {
        List<IncidentKind> incidents(int downFromRefresh, int repairedAtRefresh) {
            RunTotals totals = new RunTotals();
            Twin twin = new Twin(new Scope("test", "test"), FabricSettings.DEFAULT, totals);
            for (int second = 0; second < 300; second += periodS) {
                twin.accept(Tick.regular("test", START + second * SECOND, periodS * SECOND));
                long atNs = START + second * SECOND + SECOND / 2;
                int refresh = second / 10;
                FrameBuilder frame = new FrameBuilder("ncp-0").put(Kind.DEVICE, "", atNs, Metric.ROLE, "leaf");
                int dead = Math.max(0, Math.min(refresh, repairedAtRefresh) - DEAD_FROM_REFRESH);
                put(frame, "fab-0", atNs, refresh, dead, refresh < downFromRefresh || refresh > repairedAtRefresh);
                put(frame, "fab-1", atNs, refresh, 0, true);
                put(frame, "fab-2", atNs, refresh, 0, true);
                twin.accept(frame.build("test", atNs));
            }
            twin.accept(new Tick("test", START + 300 * SECOND, periodS * SECOND, Tick.Type.END));
            return totals.incidents().stream().map(Incident::getKind).toList();
        }

        private void put(FrameBuilder frame, String link, long atNs, int refreshes, int dead, boolean up) {
            long cells = busy ? (refreshes - dead) * 1_000_000L : 0;
            frame.put(Kind.LINK, link, atNs, Metric.UP, up ? 1 : 0)
                    .put(Kind.LINK, link, atNs, Metric.IN_CELLS, cells)
                    .put(Kind.LINK, link, atNs, Metric.OUT_CELLS, cells)
                    .put(Kind.LINK, link, atNs, Metric.FEC_CORRECTED, refreshes - dead)
                    // A stray error may come at any time.
                    .put(Kind.LINK, link, atNs, Metric.FEC_UNCORRECTED, dead * 500L + (refreshes > 22 ? 1 : 0));
            if (saysLag) {
                frame.put(Kind.LINK, link, atNs, Metric.STATUS_LAG_S, 30);
            }
        }
    }
}
