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

/** A box that refreshes its counters every five samples, and its links' status three times more slowly. */
class LaggingStatusTest {
    private static final long SECOND = 1_000_000_000;
    private static final long START = 1_800_000_000 * SECOND;
    private static final int SILENT_FROM_REFRESH = 12;

    @Test
    void theErrorsOfADeadLineAreNoWarningBeforeItsStatusFollows() {
        assertThat(incidents(SILENT_FROM_REFRESH + 4)).containsExactly(IncidentKind.LINK_DOWN);
    }

    @Test
    void theyAreOneWhereTheStatusNeverFollows() {
        assertThat(incidents(Integer.MAX_VALUE)).containsExactly(IncidentKind.LINK_DEGRADED);
    }

    private static List<IncidentKind> incidents(int downFromRefresh) {
        RunTotals totals = new RunTotals();
        Twin twin = new Twin(new Scope("test", "test"), FabricSettings.DEFAULT, 1, totals);
        for (int sample = 0; sample < 130; sample++) {
            twin.accept(Tick.regular("test", START + sample * SECOND, SECOND));
            long atNs = START + sample * SECOND + SECOND / 2;
            int refresh = sample / 5;
            FrameBuilder frame = new FrameBuilder("ncp-0").put(Kind.DEVICE, "", atNs, Metric.ROLE, "leaf");
            for (int link = 0; link < 3; link++) {
                long working = link == 0 ? Math.min(refresh, SILENT_FROM_REFRESH) : refresh;
                frame.put(Kind.LINK, "fab-" + link, atNs, Metric.UP, link == 0 && refresh >= downFromRefresh ? 0 : 1)
                        .put(Kind.LINK, "fab-" + link, atNs, Metric.IN_CELLS, working * 1_000_000)
                        .put(Kind.LINK, "fab-" + link, atNs, Metric.OUT_CELLS, working * 1_000_000)
                        .put(Kind.LINK, "fab-" + link, atNs, Metric.FEC_UNCORRECTED, (refresh - working) * 500);
            }
            twin.accept(frame.build("test", atNs));
        }
        twin.accept(new Tick("test", START + 130 * SECOND, SECOND, Tick.Type.END));
        return totals.incidents().stream().map(Incident::getKind).toList();
    }
}
