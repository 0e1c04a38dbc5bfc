package io.fabrictwin.emulator.cells;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.truth.Prediction;
import io.fabrictwin.schemas.fabric.Transport;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchTest {
    private static final String RING =
            "jobs: [{workload: all-reduce, size: 40MB, ranks: 8, iterations: 1, compute: 1ms%s}]\n";

    @Test
    void givesWhatEachRunAloneGivesAndKeepsARefusalToItsDesign() {
        Scenario scenario = Runs.scenario(
                "ethernet: {queue-bytes: 5kB}\njobs: [{workload: all-to-all, size: 200kB, iterations: 1}]");
        List<Scenario> designs = Stream.of(Transport.ECMP, Transport.UEC, Transport.SCHEDULED)
                .map(scenario::withTransport)
                .toList();

        List<Prediction> predictions = Batch.of(designs, Detail.CELL).run(done -> {});

        assertThat(((Prediction.Timed) predictions.get(0)).run())
                .isEqualTo(Simulation.of(designs.get(0), Detail.CELL).run());
        assertThat(((Prediction.Refused) predictions.get(1)).refused()).startsWith("uec cannot carry");
        assertThat(((Prediction.Timed) predictions.get(2)).run())
                .isEqualTo(Simulation.of(designs.get(2), Detail.CELL).run());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", nccl: {chunk-bytes: 256kB}", ", nccl: {algorithm: tree}", ", jitter: 1ms"})
    void anExtrapolatedTimeIsCloseToTheWholeRuns(String setting) {
        Scenario scenario = Runs.scenario(RING.formatted(setting));
        Batch batch = Batch.of(List.of(scenario), Detail.CREDIT);
        Duration budget = batch.expectedCpuTime().dividedBy(3);

        Prediction.Timed timed =
                (Prediction.Timed) batch.within(budget).run(done -> {}).get(0);

        double wholeNs = (double) Simulation.of(scenario, Detail.CREDIT).run().completionNs();
        assertThat(timed.simulatedShare()).isBetween(0.1, 0.34);
        assertThat(timed.longestJob().ns()).isCloseTo(wholeNs, withinPercentage(5));
        assertThat(wholeNs)
                .isBetween(timed.longestJob().lowNs(), timed.longestJob().highNs());
    }

    @Test
    void aHugeCollectiveFitsASmallBudget() {
        Scenario scenario =
                Runs.scenario("jobs: [{workload: all-gather, size: 1TB, ranks: 8, iterations: 1, nccl: on}]");
        Batch batch = Batch.of(List.of(scenario), Detail.CREDIT).within(Duration.ofMillis(50));

        Prediction.Timed timed = (Prediction.Timed) batch.run(done -> {}).get(0);

        assertThat(batch.expectedCpuTime()).isLessThanOrEqualTo(Duration.ofMillis(50));
        assertThat(timed.longestJob().ns()).isCloseTo(0.875 * 80e9, withinPercentage(1));
    }

    @Test
    void aScenarioWithATimetableIsNotShortened() {
        Scenario scenario =
                Runs.scenario(RING.formatted("") + "faults: [{kind: link-down, part: ncp-0|fab-0, at: 2ms}]");

        assertThat(Batch.of(List.of(scenario), Detail.CELL)
                        .within(Duration.ofMillis(1))
                        .run(done -> {}))
                .singleElement()
                .satisfies(prediction -> assertThat(((Prediction.Refused) prediction).refused())
                        .contains("faults that last throughout"));
    }

    @Test
    void anInterruptStopsTheRuns() {
        Batch endless =
                Batch.of(List.of(Runs.scenario("jobs: [{workload: incast, size: 1TB, iterations: 1}]")), Detail.CELL);

        assertThatThrownBy(() -> endless.run(done -> Thread.currentThread().interrupt()))
                .isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
    }
}
