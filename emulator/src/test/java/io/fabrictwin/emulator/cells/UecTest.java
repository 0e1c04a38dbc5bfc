package io.fabrictwin.emulator.cells;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.input.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The comparison with htsim is in the benchmarks. */
class UecTest {
    private static final String FABRIC = "fabric: {link-speed: 100G}\ntransport: uec\n";
    private static final String INCAST = FABRIC + "jobs: [{workload: incast, size: 1MB, iterations: 1}]\n";
    private static final String PERMUTATION = FABRIC + "jobs: [{workload: permutation, size: 4MB, iterations: 1}]\n";

    @ParameterizedTest
    @ValueSource(strings = {"sender", "receiver", "both"})
    void eachControlKeepsAnIncastAtThePortsSpeedWithoutPauses(String control) {
        Outcome outcome = Runs.byCredit(INCAST + "ethernet: {uec-control: " + control + "}");

        assertThat(outcome.completionNs()).isCloseTo(31 * 80_000, withinPercentage(3));
        assertThat(outcome.pausedNs()).isZero();
        assertThat(outcome.latency().p99Ns()).isLessThan(20_000);
        // Uncontrolled, 30 of every 31 packets would be trimmed.
        assertThat(outcome.lostBytes()).isBetween(1L, outcome.deliveredBytes() / 2);
    }

    @Test
    void sprayingUsesEveryUplinkEvenly() {
        Runs.Recorded run = Runs.Recorded.of(PERMUTATION, Detail.CREDIT);

        assertThat(run.last("ncp-0", Kind.LINK, Metric.OUT_BYTES))
                .hasSize(8)
                .allSatisfy(bytes -> assertThat(bytes).isCloseTo(2_000_000, withinPercentage(25)));
        assertThat(run.outcome().completionNs()).isCloseTo(325_000, withinPercentage(3));
        assertThat(run.outcome().reorderedPackets()).isPositive();
    }

    @Test
    void sendersSteerAwayFromASlowLink() {
        Runs.Recorded run = Runs.Recorded.of("""
                fabric: {link-speed: 100G, remove-cables: [ncp-0|fab-0], add-cables: [{from: ncp-0|fab-0, to: ncf-0|fab-0, speed: 25G}]}
                transport: uec
                jobs: [{workload: permutation, size: 8MB, iterations: 1}]
                """, Detail.CREDIT);

        // An eighth of the leaf's bytes would keep that link busy for 1,280 us.
        assertThat(run.outcome().completionNs()).isLessThan(850_000);
    }

    @Test
    void aMessageWithinTheFirstWindowWaitsForNoCredit() {
        String ring = FABRIC
                + "jobs: [{workload: all-reduce, size: 320kB, ranks: 8, iterations: 1}]\nethernet: {uec-control: %s}";

        assertThat(Runs.byCredit(ring.formatted("receiver")).completionNs())
                .isCloseTo(Runs.byCredit(ring.formatted("sender")).completionNs(), withinPercentage(1));
    }

    @Test
    void trimmingSavesTheTimeout() {
        String burst = FABRIC
                + "jobs: [{workload: incast, size: 20kB, iterations: 1}]\nethernet: {timeout: 1ms, trimming: %s}";

        assertThat(Runs.byCredit(burst.formatted("on")).completionNs()).isLessThan(70_000);
        assertThat(Runs.byCredit(burst.formatted("off")).completionNs()).isGreaterThan(1_000_000);
    }

    @Test
    void queuesTooSmallForItsPacketsAreRefused() {
        assertThatThrownBy(() -> Runs.byCredit(INCAST + "ethernet: {queue-bytes: 5kB}"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("uec cannot carry packets of 4096 bytes");
    }
}
