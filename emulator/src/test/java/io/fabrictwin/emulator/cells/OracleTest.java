package io.fabrictwin.emulator.cells;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.emulator.truth.JobOutcome;
import io.fabrictwin.emulator.truth.Latency;
import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the engine to results that come from mathematics, not from any simulator. */
class OracleTest {
    private static final String NO_DELAY = "hardware: {leaf-delay: 0, hop-delay: 0, pause-threshold-bytes: 1GB}\n";

    /** The waits are those of Erlang's formula for M/D/1, in service times. */
    @ParameterizedTest
    @CsvSource({"0.5, 0.5, 1.5157, 3.3363, 5.1684", "0.8, 2.0, 5.0115, 10.3559, 15.7003"})
    void poissonInputWaitsAsInMD1(double load, double mean, double p90, double p99, double p999) {
        Latency latency = Runs.byCell("""
                        fabric: {leaves: 1, ports-per-leaf: 256, port-speed: 1G}
                        background: {load: %s, size: 250}
                        duration: 20ms
                        """.formatted(load)).latency();
        double serviceNs = 2000;
        double idleNs = 2 * 600 + 2 * 800 + serviceNs;

        assertThat((latency.meanNs() - idleNs) / serviceNs).isCloseTo(mean, withinPercentage(3));
        assertThat((latency.p90Ns() - idleNs) / serviceNs).isCloseTo(p90, withinPercentage(3));
        assertThat((latency.p99Ns() - idleNs) / serviceNs).isCloseTo(p99, withinPercentage(4));
        assertThat((latency.p999Ns() - idleNs) / serviceNs).isCloseTo(p999, withinPercentage(6));
    }

    /** N senders of S bytes drain in NS/C, and their waits are uniform up to (N-1)S/C. */
    @ParameterizedTest
    @CsvSource({"8, 167772, 146801", "32, 671089, 650117"})
    void anIncastDrainsAtThePortsSpeedWithUniformWaits(int senders, long drainNs, long longestWaitNs) {
        Outcome outcome = Runs.byCell(NO_DELAY + """
                fabric: {leaves: %d, ports-per-leaf: 1, port-speed: 400G}
                jobs: [{workload: incast, size: 1MiB, iterations: 1}]
                """.formatted(senders + 1));

        assertThat(outcome.completionNs()).isCloseTo(drainNs, withinPercentage(1));
        assertThat(outcome.latency().p50Ns()).isCloseTo(longestWaitNs / 2, withinPercentage(2));
        assertThat(outcome.latency().p99Ns()).isCloseTo(Math.round(0.99 * longestWaitNs), withinPercentage(1));
    }

    /** Time is factor x S/B + steps x a, where a is the latency of an idle path. */
    @ParameterizedTest
    @CsvSource({"all-reduce, 1.75, 14", "all-gather, 0.875, 7", "reduce-scatter, 0.875, 7", "all-to-all, 0.875, 1"})
    void collectivesTakeTheirTextbookTime(String workload, double factor, int steps) {
        String yaml = "jobs: [{workload: %s, size: 8MiB, ranks: 8, iterations: 1}]".formatted(workload);
        double idleNs = 2 * 600 + 2 * 400 + 2 * 800 + 4096 * 8 / 100.0 + 3 * 256 * 8 / 57.25;
        double expectedNs = factor * (8 << 20) * 8 / 100 + steps * idleNs;

        JobOutcome.Collectives measured =
                Runs.byCell(yaml).jobs().get(0).steps().get(0);

        assertThat(measured.meanNs()).isCloseTo(expectedNs, withinPercentage(0.5));
        assertThat(measured.busBandwidthBps()).isCloseTo(factor * (8 << 20) * 8e9 / expectedNs, withinPercentage(0.5));
    }

    /** The exact expectations for m flows hashed onto n links. */
    @ParameterizedTest
    @CsvSource({"8, 8, 2.5972, 0.6564", "64, 20, 6.9348, 0.9625"})
    void ecmpsWorstLinkIsThatOfBallsInBins(int flows, int links, double worst, double shareUsed) {
        int leaves = 300;
        Runs.Recorded run = Runs.Recorded.of("""
                fabric: {leaves: %d, ports-per-leaf: %d, elements: %d, links-per-pair: 1}
                transport: ecmp
                jobs: [{workload: permutation, size: 1, iterations: 1}]
                """.formatted(leaves, flows, links), Detail.CELL);
        List<long[]> loads = IntStream.range(0, leaves)
                .mapToObj(leaf ->
                        run.last("ncp-" + leaf, Kind.LINK, Metric.OUT_BYTES).toArray())
                .toList();

        assertThat(loads.stream()
                                .mapToLong(leaf -> Arrays.stream(leaf).max().orElseThrow())
                                .sum()
                        / (double) leaves)
                .isCloseTo(worst, withinPercentage(4));
        assertThat(loads.stream()
                        .flatMapToLong(Arrays::stream)
                        .filter(load -> load > 0)
                        .count())
                .isCloseTo(Math.round(shareUsed * leaves * links), withinPercentage(3));
    }

    /** Two lost links on different elements leave a pair of leaves six links, as a lost element does. */
    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "[]; 1930000",
                "[{kind: device-down, part: ncf-1}]; 2250000",
                "[{kind: link-down, part: ncp-2|fab-0}, {kind: link-down, part: ncp-3|fab-2}]; 2250000"
            })
    void aPermutationIsAsFastAsItsNarrowestCut(String faults, long expectedNs) {
        Outcome outcome = Runs.byCell("jobs: [{workload: permutation, size: 24MB, iterations: 1}]\nfaults: " + faults);

        assertThat(outcome.completionNs()).isCloseTo(expectedNs, withinPercentage(1));
        assertThat(outcome.cells()).isEqualTo(32 * 24_000_000L / 256);
        assertThat(outcome.cellsLost()).isZero();
    }
}
