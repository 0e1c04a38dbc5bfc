package io.fabrictwin.emulator.cells;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.input.BadInputException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FaultsTest {
    private static final String PERMUTATION = "jobs: [{workload: permutation, size: 4MB, iterations: 1}]\n";

    private static final String SLOW_FABRIC = """
            fabric: {leaves: 4, port-speed: 100M, link-speed: 57.25M}
            telemetry: {period: 100ms}
            jobs: [{workload: permutation, size: 200kB, compute: 10ms}]
            duration: 1s
            """;

    @ParameterizedTest
    @ValueSource(ints = {50, 150})
    void cellsAreLostUntilTheLastSenderHearsOfADeadLink(int remoteUs) {
        Outcome outcome = Runs.byCell(PERMUTATION + """
                hardware: {remote-detection: %dus}
                faults: [{kind: link-down, part: ncp-1|fab-0, at: 100us}, {kind: link-down, part: ncp-1|fab-1, at: 100us}]
                """.formatted(remoteUs));

        // The sender puts a quarter of its cells on that element, and the destination credits it for six links' worth.
        double cellsPerUs = 6 * 57.25e3 / 8 / 256 / 4;
        assertThat((double) outcome.cellsLost()).isCloseTo(remoteUs * cellsPerUs, withinPercentage(15));
        assertThat(outcome.deliveredBytes()).isEqualTo(32 * 4_000_000L);
    }

    @Test
    void aLinkWithATwinLosesOnlyWhatPassesBeforeItsEndsNotice() {
        Outcome outcome = Runs.byCell(PERMUTATION + "faults: [{kind: link-down, part: ncp-1|fab-0, at: 100us}]");

        assertThat(outcome.cellsLost()).isBetween(40L, 100L);
    }

    @Test
    void isolationLosesNothing() {
        Outcome outcome = Runs.byCell(
                PERMUTATION
                        + "faults: [{kind: isolation, part: ncp-1|fab-0, at: 50us}, {kind: isolation, part: ncp-1|fab-1, at: 50us}]");

        assertThat(outcome.lostBytes()).isZero();
        assertThat(outcome.completionNs())
                .isGreaterThan(Runs.byCell(PERMUTATION).completionNs());
    }

    @Test
    void errorsGetALinkIsolatedUntilItHasBeenCleanForEightPolls() {
        Runs.Recorded run = Runs.Recorded.of(SLOW_FABRIC + """
                hardware: {isolation-poll: 50ms, isolation-error-rate: 0.02}
                faults: [{kind: decay, part: ncp-1|fab-0, at: 100ms, for: 300ms, over: 200ms, rate: 0.1}]
                """, Detail.CELL);

        assertThat(run.outcome().faults())
                .contains(new Outcome.FaultEvent("isolation", "ncp-1|fab-0", 300_000_000, 750_000_000L));
        assertThat(run.series("ncp-1", Kind.LINK, "fab-0", Metric.ISOLATED)).containsSubsequence(0L, 1L, 0L);
        assertThat(run.last("ncp-1", Kind.LINK, Metric.CRC_ERRORS).sum())
                .isPositive()
                .isEqualTo(run.outcome().cellsLost());
    }

    @Test
    void silentLossShowsOnlyBetweenTheTwoEndsCounters() {
        Runs.Recorded run = Runs.Recorded.of(
                PERMUTATION + "faults: [{kind: silent-loss, part: ncp-0|fab-0, rate: 0.01}]", Detail.CELL);

        long sent = run.series("ncf-0", Kind.LINK, "fab-0", Metric.OUT_CELLS).get(1);
        long received = run.series("ncp-0", Kind.LINK, "fab-0", Metric.IN_CELLS).get(1);
        assertThat(sent - received).isEqualTo(run.outcome().cellsLost()).isCloseTo(sent / 100, withinPercentage(35));
        assertThat(run.last("ncp-0", Kind.LINK, Metric.CRC_ERRORS).sum()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"stalled-receiver, true", "credit-stall, false"})
    void theWatchdogDeletesTheQueueOfAStalledPort(String kind, boolean hostPauses) {
        Runs.Recorded run = Runs.Recorded.of(
                SLOW_FABRIC + "faults: [{kind: " + kind + ", part: ncp-1|eth-0, at: 100ms}]", Detail.CREDIT);

        assertThat(run.series("ncp-0", Kind.VOQ, "ncp-1|eth-0|0", Metric.WATCHDOG_DELETES))
                .containsExactly(0L, 0L, 0L, 0L, 0L, 0L, 0L, 1L, 1L, 1L, 1L);
        assertThat(run.last("ncp-0", Kind.VOQ, Metric.DROPPED_BYTES).sum()).isPositive();
        assertThat(run.last("ncp-1", Kind.PORT, Metric.PFC_IN_FRAMES).sum() > 0).isEqualTo(hostPauses);
    }

    @Test
    void aSlowReceiverStretchesTheCollectiveAndPausesItsSender() {
        Outcome outcome = Runs.byCredit(PERMUTATION + "faults: [{kind: slow-receiver, part: ncp-1|eth-0, rate: 0.25}]");

        assertThat(outcome.completionNs()).isCloseTo(4 * 320_000, withinPercentage(1));
        assertThat(outcome.latency().maxNs()).isCloseTo(4 * 80_000, withinPercentage(3));
        assertThat(outcome.pausedNs()).isPositive();
    }

    @Test
    void aFullBufferDrops() {
        Outcome outcome = Runs.byCredit(
                "hardware: {buffer-bytes: 500kB}\njobs: [{workload: incast, size: 300kB, iterations: 1}]");

        assertThat(outcome.lostBytes()).isPositive();
        assertThat(outcome.deliveredBytes()).isEqualTo(31 * 300_000);
    }

    @Test
    void aRebootSilencesADeviceAndRestartsItsCounters() {
        Runs.Recorded run = Runs.Recorded.of(
                SLOW_FABRIC + "faults: [{kind: reboot, part: ncf-0, at: 650ms, for: 200ms}]", Detail.CREDIT);

        List<Long> cells = run.series("ncf-0", Kind.LINK, "fab-0", Metric.IN_CELLS);
        assertThat(cells).hasSize(9);
        assertThat(cells.get(7)).isLessThan(cells.get(6));
        assertThat(run.series("ncf-0", Kind.DEVICE, "", Metric.UPTIME_S)).endsWith(86_400L, 0L, 0L);
        assertThat(run.series("ncp-0", Kind.LINK, "fab-0", Metric.UP)).endsWith(1L, 0L, 0L, 1L, 1L);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "faults: [{kind: device-down, part: ncp-3}]; its port ncp-3|eth-0 is down",
                "faults: [{kind: stalled-receiver, part: ncp-1|eth-0}]; ncp-1|eth-0 takes nothing",
                "fabric: {elements: 1, links-per-pair: 1, remove-cables: [ncp-1|fab-0]}; no path leads from ncp-0 to ncp-1",
                "faults: [{kind: link-down, part: ncp-1|eth-0, at: 10us}]; not finishing under these faults"
            })
    void aJobThatCannotFinishIsRefusedWithTheCause(String setting, String cause) {
        assertThatThrownBy(() -> Runs.byCredit(PERMUTATION + setting))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }
}
