package io.fabrictwin.emulator.cells;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.schemas.input.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** RoCE without PFC. */
class LossyTest {
    private static final String FABRIC = "fabric: {link-speed: 200G}\ntransport: ecmp-lossy\n";

    /** 16 MB between two leaves, which takes 1,280 us at the port's speed. */
    private static final String PAIR = FABRIC + "jobs: [{workload: incast, size: 16MB, ranks: 2, iterations: 1}]\n";

    private static final String INCAST = "jobs: [{workload: incast, size: 2MB, ranks: 9, iterations: 1}]\n";

    @Test
    void withoutDropsItIsTheSameAsLosslessEcmp() {
        String light = "jobs: [{workload: all-to-all, size: 500kB, iterations: 1}]\ntransport: ";

        assertThat(Runs.byCredit(light + "ecmp-lossy")).isEqualTo(Runs.byCredit(light + "ecmp"));
    }

    @Test
    void selectiveRepeatResendsOnlyWhatWasLost() {
        Outcome outcome = Runs.byCredit(PAIR + "faults: [{kind: link-down, part: ncp-0|eth-0, at: 100us, for: 20us}]");

        assertThat(outcome.lostBytes()).isCloseTo(250_000, within(8192L));
        assertThat(outcome.completionNs()).isCloseTo(1_303_000, withinPercentage(0.5));
    }

    /** Each loss wastes what is sent until its NACK is back: the round trip of 100 us at 100 Gb/s. */
    @Test
    void goBackNResendsARoundTripForEachLoss() {
        Outcome outcome = Runs.byCredit(PAIR + """
                ethernet: {recovery: go-back-n}
                hardware: {hop-delay: 25us, leaf-delay: 0}
                faults: [{kind: link-down, part: ncp-1|eth-0, at: 100us, for: 1us}]
                """);

        assertThat(outcome.lostBytes()).isCloseTo(1_250_000, withinPercentage(3));
        assertThat(outcome.reorderedPackets()).isPositive();
        assertThat(outcome.deliveredBytes()).isEqualTo(16_000_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"selective", "go-back-n"})
    void theLossOfAMessagesEndWaitsForTheTimeout(String recovery) {
        Outcome outcome = Runs.byCredit(PAIR + """
                ethernet: {recovery: %s, timeout: 5ms}
                faults: [{kind: link-down, part: ncp-0|eth-0, at: 1279us, for: 10us}]
                """.formatted(recovery));

        assertThat(outcome.completionNs()).isCloseTo(6_280_000, within(10_000L));
    }

    @Test
    void inAnIncastGoBackNLosesToPfcAndSelectiveRepeatKeepsUp() {
        Outcome pfc = Runs.byCredit(INCAST + "transport: ecmp\nethernet: {ecn: off}");
        Outcome selective = Runs.byCredit(FABRIC + INCAST + "ethernet: {ecn: off}");
        Outcome goBackN = Runs.byCredit(FABRIC + INCAST + "ethernet: {ecn: off, recovery: go-back-n}");

        assertThat(selective.pausedNs()).isZero();
        assertThat(selective.lostBytes()).isPositive();
        assertThat(selective.completionNs()).isCloseTo(pfc.completionNs(), withinPercentage(25));
        assertThat(goBackN.completionNs()).isGreaterThan(2 * pfc.completionNs());
    }

    @Test
    void pausesSpreadAStalledReceiverToAnotherJobAndDropsDoNot() {
        String yaml = """
                fabric: {leaves: 2, elements: 1, links-per-pair: 1, link-speed: 400G}
                ethernet: {ecn: off}
                duration: 2ms
                faults: [{kind: stalled-receiver, part: ncp-1|eth-0}]
                jobs:
                  - {workload: incast, size: 8MB, ports: [ncp-1|eth-1, ncp-0|eth-1], iterations: 1}
                  - {workload: incast, size: 8MB, ports: [ncp-1|eth-0, ncp-0|eth-0], iterations: 1}
                """;

        assertThat(Runs.byCredit(yaml + "transport: ecmp").jobs().get(0).completionNs())
                .isNull();
        assertThat(Runs.byCredit(yaml + "transport: ecmp-lossy").jobs().get(0).completionNs())
                .isCloseTo(643_000, withinPercentage(1));
    }

    @Test
    void aWorkloadUnderWhichItCollapsesIsRefused() {
        String yaml = """
                fabric: {ports-per-leaf: 32}
                transport: ecmp-lossy
                ethernet: {ecn: off, recovery: go-back-n, timeout: 10us}
                jobs: [{workload: incast, size: 100kB, iterations: 1}]
                """;

        assertThatThrownBy(() -> Runs.byCredit(yaml))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("ecmp-lossy cannot carry this workload");
    }
}
