package io.fabrictwin.twin;

import static io.fabrictwin.twin.ToyFabric.NEVER;
import static io.fabrictwin.twin.ToyFabric.faults;
import static io.fabrictwin.twin.ToyFabric.nanos;
import static io.fabrictwin.twin.ToyFabric.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.ToyFabric.Trouble;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class NonFaultsTest {
    private static final long WINDOW_NS = 10_000_000_000L;

    private final ToyFabric fabric = new ToyFabric(4, 3, 2, 2);

    private static List<Results> overviews(List<Telemetry> records) {
        return ToyFabric.results(records).stream().filter(Results::hasOverview).toList();
    }

    private static Results last(List<Telemetry> records) {
        List<Results> all = overviews(records);
        return all.get(all.size() - 1);
    }

    @Test
    void clearedCountersAreNoFault() {
        assertThat(faults(fabric.withoutStatus()
                        .with(Trouble.CLEARED, "l1", 100, 101)
                        .run(200)))
                .isEmpty();
    }

    @Test
    void aJobThatGoesIdleIsNoFaultEvenWithoutStatus() {
        fabric.load = (leaf, time) -> time > 100 && time < 180 && leaf < 2 ? 0 : 0.4;

        assertThat(faults(fabric.withoutStatus().run(260))).isEmpty();
    }

    @Test
    void aClockThatIsYearsWrongMovesNothingElse() {
        List<Results> right = ToyFabric.results(new ToyFabric(4, 3, 2, 2).run(100));
        fabric.skews.put("l1", 3e8);
        fabric.skews.put("e1", -3e8);

        assertThat(ToyFabric.results(fabric.run(100))).isEqualTo(right);
    }

    @Test
    void aPortThatHasNeverBeenUpIsNoFault() {
        List<Telemetry> records = fabric.with(Trouble.DOWN, "l0|p0", 0, NEVER).run(100);
        records.removeIf(record -> record instanceof Frame && seconds(record.arrivalNs()) == 0);
        assertThat(ToyFabric.incidents(records)).isEmpty();
        assertThat(last(records).getOverview().getLinksUp()).isEqualTo(24);
    }

    @Test
    void aJobWhoseCycleBeatsAgainstTheSamplingIsNoLossOnLoneLinks() {
        for (int seed = 0; seed < 4; seed++) {
            ToyFabric lone = new ToyFabric(3, 3, 1, seed);
            double cycle = 9.8 + 0.13 * seed;
            lone.jitter = 0;
            lone.load = (leaf, time) -> 0.3 + 0.15 * Math.sin(2 * Math.PI * time / cycle + leaf / 20);
            assertThat(faults(lone.run(600))).isEmpty();
        }
    }

    @Test
    void countersThatRefreshSlowlyLookLikeNoDeadLink() {
        fabric.period = 2;
        fabric.refresh = 9;

        assertThat(faults(fabric.withoutStatus().run(200))).isEmpty();
    }

    @Test
    void slowerTargetsAreNotSilentUntilTheyMissTheirOwnSamples() {
        fabric.period = 2;
        fabric.periods.put("e0", 15.0);
        fabric.periods.put("l1", 7.0);
        fabric.with(Trouble.SILENT, "e0", 120, NEVER);

        assertThat(faults(fabric.run(200))).singleElement().satisfies(gap -> {
            assertThat(gap.getKind()).isEqualTo(IncidentKind.TELEMETRY_GAP);
            assertThat(seconds(gap.getDetectedNs())).isBetween(150.0, 195.0);
        });
    }

    @Test
    void aCollectorThatIsRestartedRaisesNothingAndItsPauseHasNoWindows() {
        List<Telemetry> records = fabric.run(400);
        records.removeIf(record -> seconds(record.arrivalNs()) > 104 && seconds(record.arrivalNs()) < 307);
        int pause = (int) records.stream()
                .filter(record -> seconds(record.arrivalNs()) <= 104)
                .count();
        records.add(pause, new Tick("main", nanos(104.5), WINDOW_NS, Tick.Type.END));
        records.add(pause + 1, Tick.regular("main", nanos(307), WINDOW_NS));

        assertThat(faults(records)).isEmpty();
        assertThat(overviews(records))
                .extracting(window -> seconds(window.getWindowEndNs()))
                .containsSequence(100.0, 110.0, 310.0, 320.0);
    }

    @Test
    void lateFramesAreCountedAndRaiseNothing() {
        List<Telemetry> records = new ArrayList<>(fabric.run(200));
        int late = 0;
        for (int i = 20; i < records.size() - 1; i++) {
            if (records.get(i) instanceof Tick) {
                Collections.swap(records, i - 1, i);
                late++;
            }
        }

        assertThat(faults(records)).isEmpty();
        assertThat(overviews(records).stream()
                        .mapToLong(window -> window.getOverview().getLateFrames())
                        .sum())
                .isEqualTo(late);
    }

    @Test
    void aTargetThatIsRemovedBecomesUnmonitored() {
        List<Telemetry> records = fabric.with(Trouble.SILENT, "e0", 100, NEVER).run(200);
        int at = (int) records.stream()
                .filter(record -> seconds(record.arrivalNs()) <= 102)
                .count();
        records.add(
                at,
                new TargetStatus(
                        "main",
                        nanos(102),
                        "e0",
                        "gnmi",
                        TargetStatus.State.REMOVED,
                        null,
                        null,
                        TargetStatus.Counts.NONE,
                        ""));

        assertThat(faults(records)).isEmpty();
        assertThat(last(records).getDevices(0).getState()).isEqualTo(DeviceWindow.State.UNMONITORED);
    }

    @Test
    void aFabricThatHasFallenSilentIsNeverShownAsHealthy() {
        List<Telemetry> records = fabric.run(200);
        records.removeIf(record -> record instanceof Frame && seconds(record.arrivalNs()) > 100);

        assertThat(last(records).getOverview().getHealth()).isEqualTo(FabricWindow.Health.UNKNOWN);
        assertThat(last(records).getOverview().getLinksUp()).isZero();
    }
}
