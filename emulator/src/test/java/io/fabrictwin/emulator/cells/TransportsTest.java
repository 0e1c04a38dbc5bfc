package io.fabrictwin.emulator.cells;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TransportsTest {
    private static final String PERMUTATION = "jobs: [{workload: permutation, size: 8MB, iterations: 1}]\n";
    private static final String INCAST = "transport: ecmp\njobs: [{workload: incast, size: 2MB, iterations: 1}]\n";

    /** Ports of 100G, and links of 57.25G: with k flows on the worst link, it takes k x 100/57.25 times the ideal. */
    @Test
    void withoutRateControlEcmpIsNoFasterThanItsWorstLink() {
        Runs.Recorded run = Runs.Recorded.of(PERMUTATION + "transport: ecmp\nethernet: {ecn: off}", Detail.CELL);
        long worstBytes = IntStream.range(0, 8)
                .mapToObj(leaf -> "ncp-" + leaf)
                .flatMapToLong(leaf -> LongStream.concat(
                        run.last(leaf, Kind.LINK, Metric.OUT_BYTES), run.last(leaf, Kind.LINK, Metric.IN_BYTES)))
                .max()
                .orElseThrow();

        assertThat(worstBytes).isGreaterThanOrEqualTo(16_000_000);
        assertThat((double) run.outcome().completionNs()).isBetween(worstBytes * 8 / 57.25, worstBytes * 10 / 57.25);
    }

    @Test
    void adaptiveRoutingReachesThePortsSpeedButReorders() {
        Outcome outcome = Runs.byCell(PERMUTATION + "transport: adaptive\nbackground: {load: 0.01}");

        assertThat(outcome.completionNs()).isCloseTo(650_000, withinPercentage(3));
        assertThat(outcome.reorderedPackets()).isPositive();
    }

    /** The threshold is so low that one packet in and one out pause a link and resume it, within nanoseconds. */
    @Test
    void aResumeNeverOvertakesItsPause() {
        String yaml = """
     seed: 2
     transport: ecmp
     fabric: {link-speed: 32G}
     hardware: {pause-threshold-bytes: 10kB}
     jobs: [{workload: all-to-all, size: 4MB, order: rotating, iterations: 1, jitter: 5us}]
     """;

        assertThat(Runs.byCredit(yaml).deliveredBytes()).isEqualTo(31 * 4_000_000);
    }

    @Test
    void pfcKeepsAnIncastLosslessAndEcnKeepsItsQueuesShort() {
        Outcome pfc = Runs.byCell(INCAST + "ethernet: {ecn: off}");
        Outcome both = Runs.byCell(INCAST);
        Outcome neither = Runs.byCell(INCAST + "ethernet: {ecn: off, pfc: off}");

        assertThat(pfc.lostBytes()).isZero();
        assertThat(pfc.completionNs()).isCloseTo(31 * 160_000, withinPercentage(1));
        assertThat(both.pausedNs()).isLessThan(pfc.pausedNs());
        assertThat(both.latency().p50Ns()).isLessThan(pfc.latency().p50Ns());
        assertThat(neither.lostBytes()).isPositive();
    }
}
