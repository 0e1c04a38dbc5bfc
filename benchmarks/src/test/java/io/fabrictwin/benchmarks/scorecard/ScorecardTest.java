package io.fabrictwin.benchmarks.scorecard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.emulator.cells.Detail;
import io.fabrictwin.emulator.cells.Simulation;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.TelemetryQuality.Tier;
import io.fabrictwin.emulator.truth.Latency;
import io.fabrictwin.emulator.truth.TruthWindow;
import io.fabrictwin.schemas.wire.results.VoqWindow;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ScorecardTest {
    private static final Trial INCAST = new Trial("incast", """
            duration: 1s
            fabric: {leaves: 5, ports-per-leaf: 1, port-speed: 1G, link-speed: 250M}
            telemetry: {period: 100ms, tier: watermarks}
            jobs: [{workload: incast, size: 500kB, compute: 30ms}]
            """);

    @TempDir
    static Path folder;

    /** The scorecard's truth comes from the credit mode, so that must hold on the scorecard's own fabrics. */
    @ParameterizedTest
    @EnumSource
    void theCreditModeAgreesWithTheCellModeOn(Family family) {
        Scenario whole = Trial.of(family, 0).scenario();
        Scenario start = whole.withDuration(whole.durationNs() / (family == Family.LONG_BURSTS ? 5 : 20));

        long byCell = Simulation.of(start, Detail.CELL).run().latency().p99Ns();

        assertThat(Simulation.of(start, Detail.CREDIT).run().latency().p99Ns()).isCloseTo(byCell, withinPercentage(5));
    }

    @Test
    void summedWatermarksAreExactForAnEvenIncastAndMd1IsNot() throws IOException {
        Answers answers = new TruthCache(folder).answers(INCAST);

        assertThat(answers.summedWatermarksNs()).isCloseTo((double) answers.p99Ns(), withinPercentage(3));
        assertThat(answers.md1Ns()).isLessThan(answers.p99Ns() / 20.0);
    }

    /** Erlang's formula gives a p99 wait of 10.3559 service times at this load. */
    @Test
    void theMd1BaselineIsErlangs() {
        Scenario scenario = INCAST.scenario();
        TruthWindow window = new TruthWindow(
                0,
                new Latency(0, 0, 0, 0, 0, 0, 0),
                List.of(),
                List.of(new TruthWindow.VoqTruth("ncp-0", "ncp-1|eth-0|0", 0, 0, 0.8e9, 1)));

        assertThat(Baselines.md1WaitNs(scenario, List.of(window)) / (4096 * 8)).isCloseTo(10.3559, within(0.01));
    }

    @Test
    void theTrueSlowdownIsThatOfTheCapacityLeft() throws IOException {
        TruthCache cache = new TruthCache(folder);

        assertThat(cache.slowdown(INCAST, List.of("ncf-0"))).isCloseTo(1, within(0.01));
        assertThat(cache.slowdown(INCAST, List.of("ncf-0", "ncf-1", "ncf-2"))).isCloseTo(2, within(0.03));
    }

    @Test
    void aLowerTierHidesTheVoqsFromTheTwin() throws IOException {
        TruthCache cache = new TruthCache(folder);
        Answers answers = cache.answers(INCAST);

        Replayed rich = Replayed.of(cache.recording(INCAST, Tier.WATERMARKS));
        Replayed poor = Replayed.of(cache.recording(INCAST, Tier.COUNTERS));

        assertThat(rich.voqError(answers, VoqWindow::getDepthBytes, Answers.Queue::peakBytes))
                .isLessThan(0.01);
        assertThat(poor.voqError(answers, VoqWindow::getDepthBytes, Answers.Queue::peakBytes))
                .isNaN();
    }

    @ParameterizedTest
    @EnumSource(names = {"FBOSS", "SONIC", "EOS"})
    void anIncastsTailSurvivesEachVendorsDialectAndCollector(Dialect dialect) throws IOException {
        Trial longer = new Trial("longer", INCAST.yaml().replace("duration: 1s", "duration: 2400ms"));
        TruthCache cache = new TruthCache(folder);

        assertThat(cache.replayed(longer, dialect).p99Ns().getValue())
                .isCloseTo((double) cache.answers(longer).p99Ns(), withinPercentage(12));
    }

    @Test
    void givingNoValueCannotImproveTheMedian() {
        List<Guess> guesses = List.of(new Guess(10, 10, 9, 11), new Guess(10, Double.NaN, 1, 100));

        assertThat(Figures.of(guesses, Guess::error).median()).isInfinite();
    }
}
