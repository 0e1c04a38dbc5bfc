package io.fabrictwin.emulator.cells;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NcclTest {
    private static final String JOB =
            "jobs: [{workload: %s, size: 8MB, ranks: %d, iterations: 1, placement: %s, nccl: {%s}}]\n";
    private static final double BUFFER_NS = 640_000;

    /** Each time is the bytes that the busiest port must send, in buffers, and a little to fill the pipeline. */
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            all-reduce; 8; channels: 2; 1.75; 1
            all-gather; 8; channels: 3, queue-pairs: 3; 0.875; 3
            reduce-scatter; 8; queue-pairs: 2, split-data: on, chunk-bytes: 100kB; 0.875; 2
            all-reduce; 16; gpus-per-host: 4; 0.46875; 10
            all-to-all; 16; gpus-per-host: 4; 0.75; 2
            all-reduce; 8; algorithm: tree; 2; 15
            all-reduce; 7; algorithm: tree; 2; 15
            broadcast; 8; channels: 1; 1; 20
            permutation; 8; channels: 2; 1; 1
            """)
    void collectivesRunAtThePortsSpeed(String workload, int ranks, String nccl, double buffers, double percent) {
        Outcome outcome = Runs.byCredit(JOB.formatted(workload, ranks, "spread", nccl));

        assertThat((double) outcome.completionNs())
                .isBetween(buffers * BUFFER_NS, buffers * BUFFER_NS * (1 + percent / 100));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 5, 6, 12, 13})
    void bothTreesSpanEveryRankAndNoPortSendsMoreThanTwoBuffers(int ranks) {
        Runs.Recorded run = Runs.Recorded.of(
                "fabric: {leaves: 1, ports-per-leaf: 13}\n"
                        + JOB.formatted("all-reduce", ranks, "packed", "algorithm: tree"),
                Detail.CREDIT);

        assertThat(run.outcome().sentBytes()).isCloseTo((ranks - 1) * 16_000_000L, withinPercentage(0.1));
        assertThat(run.last("ncp-0", Kind.PORT, Metric.IN_BYTES).limit(ranks))
                .allSatisfy(bytes -> assertThat(bytes).isBetween(7_990_000L, 16_010_000L));
    }

    @Test
    void aSmallAllReducePaysForEveryRoundOfARingAndOnlyForTheDepthOfATree() {
        String yaml = "jobs: [{workload: all-reduce, size: 32, ranks: 8, iterations: 1, nccl: {algorithm: %s}}]";
        double hopNs = 2 * 600 + 2 * 400 + 2 * 800 + 2000;

        assertThat((double) Runs.byCredit(yaml.formatted("ring")).completionNs())
                .isCloseTo(14 * hopNs - 2000, withinPercentage(2));
        assertThat((double) Runs.byCredit(yaml.formatted("tree")).completionNs())
                .isCloseTo(6 * hopNs - 2000, withinPercentage(2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"all-reduce", "all-to-all", "broadcast"})
    void hostsOnTheSameRailLeavesNeverCrossTheFabric(String workload) {
        Outcome rail = Runs.byCredit(JOB.formatted(workload, 16, "rail", "gpus-per-host: 4"));
        Outcome spread = Runs.byCredit(JOB.formatted(workload, 16, "spread", "gpus-per-host: 4"));

        assertThat(rail.cells()).isZero();
        assertThat(spread.cells()).isCloseTo(spread.sentBytes() / 256, withinPercentage(1));
        assertThat(rail.sentBytes()).isEqualTo(spread.sentBytes());
    }

    @Test
    void aStalledRankStopsAChainOnceItsBuffersAreFull() {
        Runs.Recorded run = Runs.Recorded.of(
                JOB.formatted("broadcast", 4, "spread", "channels: 1, chunk-bytes: 400kB")
                        + "duration: 2ms\nfaults: [{kind: stalled-receiver, part: ncp-3|eth-0}]",
                Detail.CREDIT);

        // Three connections of eight slices each.
        assertThat(run.last("ncp-0", Kind.PORT, Metric.IN_BYTES).sum()).isEqualTo(3 * 8 * 100_000);
    }

    @Test
    void aCollectiveWithinAHostUsesOnlyNvlink() {
        Outcome outcome = Runs.byCredit(JOB.formatted("all-reduce", 4, "rail", "gpus-per-host: 4, nvlink-speed: 1T"));

        assertThat(outcome.sentBytes()).isZero();
        assertThat((double) outcome.completionNs()).isCloseTo(1.5 * BUFFER_NS / 10, withinPercentage(3));
    }

    @ParameterizedTest
    @CsvSource({"channels: 1, 1", "'channels: 1, queue-pairs: 64, split-data: on', 8", "channels: 64, 8"})
    void ecmpHashesEveryQueuePairApart(String nccl, long linksUsed) {
        Runs.Recorded run =
                Runs.Recorded.of(JOB.formatted("all-gather", 2, "spread", nccl) + "transport: ecmp", Detail.CREDIT);

        assertThat(run.last("ncp-0", Kind.LINK, Metric.OUT_BYTES)
                        .filter(bytes -> bytes > 0)
                        .count())
                .isEqualTo(linksUsed);
    }
}
