package io.fabrictwin.emulator.live;

import static io.fabrictwin.schemas.catalogue.Kind.DEVICE;
import static io.fabrictwin.schemas.catalogue.Kind.LINK;
import static io.fabrictwin.schemas.catalogue.Kind.PORT;
import static io.fabrictwin.schemas.catalogue.Kind.VOQ;
import static io.fabrictwin.schemas.catalogue.Metric.CRC_ERRORS;
import static io.fabrictwin.schemas.catalogue.Metric.DROPPED_BYTES;
import static io.fabrictwin.schemas.catalogue.Metric.FEC_CORRECTED;
import static io.fabrictwin.schemas.catalogue.Metric.FLAPS;
import static io.fabrictwin.schemas.catalogue.Metric.IN_CELLS;
import static io.fabrictwin.schemas.catalogue.Metric.ISOLATED;
import static io.fabrictwin.schemas.catalogue.Metric.OUT_BYTES;
import static io.fabrictwin.schemas.catalogue.Metric.OUT_CELLS;
import static io.fabrictwin.schemas.catalogue.Metric.PEAK_BYTES;
import static io.fabrictwin.schemas.catalogue.Metric.PFC_IN_FRAMES;
import static io.fabrictwin.schemas.catalogue.Metric.PFC_OUT_FRAMES;
import static io.fabrictwin.schemas.catalogue.Metric.UP;
import static io.fabrictwin.schemas.catalogue.Metric.UPTIME_S;
import static io.fabrictwin.schemas.catalogue.Metric.WATCHDOG_DELETES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptedFaultsTest {
    private static final String LINK_END = "ncp-1|fab-0";
    private static final String FAR_END = "ncf-0|fab-2";
    private static final String RECEIVER = "ncp-1|eth-0";
    private static final String ITS_VOQ = "ncp-0|ncp-1|eth-0|0";

    private static Recorded with(String fault) {
        return new Recorded("""
                fabric: small
                duration: 10s
                jobs: [{workload: permutation, size: 24MB, compute: 3ms}]
                faults: [{%s}]
                """.formatted(fault));
    }

    @Test
    void aDeadLinksTrafficMovesToItsSiblings() {
        Recorded run = with("kind: link-down, part: 'ncp-1|fab-0', at: 2500ms, for: 4s");

        assertThat(run.at(3, LINK, LINK_END, UP) + run.at(3, LINK, FAR_END, UP)).isZero();
        assertThat(run.rise(3, 6, LINK, LINK_END, OUT_BYTES)).isZero();
        assertThat((double) run.rise(3, 6, LINK, "ncp-1|fab-1", OUT_BYTES) / 3)
                .isCloseTo(run.rise(0, 2, LINK, "ncp-1|fab-1", OUT_BYTES) / 2.0 * 8 / 7, withinPercentage(1));
        assertThat(run.at(7, LINK, LINK_END, UP)).isOne();
        assertThat(run.at(7, LINK, FAR_END, FLAPS)).isOne();
    }

    @Test
    void flapsBetweenSamplesShowOnlyInTheirCounter() {
        Recorded run = with("kind: flap, part: 'ncp-1|fab-0', at: 1200ms, every: 2s, down: 100ms");

        assertThat(run.at(2, LINK, LINK_END, UP)).isOne();
        assertThat(run.at(10, LINK, LINK_END, FLAPS)).isEqualTo(5);
    }

    @Test
    void aDecayingLinkCountsEverMoreErrorsUntilItIsIsolated() {
        Recorded run = with("kind: decay, part: 'ncp-1|fab-0', at: 1s, over: 8s, rate: 0.000001");

        assertThat(run.rise(5, 6, LINK, LINK_END, FEC_CORRECTED))
                .isGreaterThan(5 * run.rise(2, 3, LINK, LINK_END, FEC_CORRECTED));
        assertThat(run.at(5, LINK, LINK_END, ISOLATED)).isZero();
        assertThat(run.at(6, LINK, LINK_END, ISOLATED)).isOne();
        assertThat(run.at(6, LINK, LINK_END, UP)).isOne();
        assertThat(run.rise(6, 10, LINK, FAR_END, OUT_BYTES)).isZero();
    }

    @Test
    void silentLossShowsOnlyBetweenTheTwoEnds() {
        Recorded run = with("kind: silent-loss, part: 'ncp-1|fab-0', rate: 0.01");

        assertThat((double) run.at(10, LINK, LINK_END, IN_CELLS))
                .isCloseTo(0.99 * run.at(10, LINK, FAR_END, OUT_CELLS), withinPercentage(0.01));
        assertThat(run.at(10, LINK, LINK_END, CRC_ERRORS)).isZero();
    }

    @Test
    void aRebootedElementIsSilentAndStartsFromZero() {
        Recorded run = with("kind: reboot, part: ncf-0, at: 4500ms, for: 3s");

        assertThat(run.reported(5, "ncf-0")).isFalse();
        assertThat(run.at(5, LINK, LINK_END, UP)).isZero();
        assertThat(run.at(8, DEVICE, "ncf-0", UPTIME_S)).isOne();
        assertThat(run.at(8, LINK, FAR_END, OUT_BYTES)).isBetween(1L, run.at(1, LINK, FAR_END, OUT_BYTES));
    }

    @Test
    void aDeviceWithoutTelemetryGoesOnForwarding() {
        Recorded run = with("kind: telemetry-outage, part: ncf-0, at: 2500ms, for: 3s");

        assertThat(run.reported(4, "ncf-0")).isFalse();
        assertThat(run.rise(3, 5, LINK, LINK_END, IN_CELLS)).isPositive();
        assertThat(run.at(6, LINK, FAR_END, OUT_CELLS)).isEqualTo(run.at(6, LINK, LINK_END, IN_CELLS));
    }

    @Test
    void clearedCountersLeaveTheUptimeAlone() {
        Recorded run = with("kind: counters-cleared, part: ncp-1, at: 4500ms");

        assertThat(run.rise(4, 5, LINK, LINK_END, OUT_BYTES)).isNegative();
        assertThat(run.rise(4, 5, DEVICE, "ncp-1", UPTIME_S)).isOne();
    }

    @Test
    void aSlowReceiverFillsItsVoqAndPausesItsSender() {
        Recorded run = with("kind: slow-receiver, part: 'ncp-1|eth-0', at: 3s, rate: 0.5");

        assertThat(run.at(3, VOQ, ITS_VOQ, PEAK_BYTES)).isLessThan(50_000);
        assertThat(run.at(3, PORT, RECEIVER, PFC_IN_FRAMES)).isZero();
        assertThat(run.at(5, VOQ, ITS_VOQ, PEAK_BYTES)).isEqualTo(1_000_000);
        assertThat(run.at(5, PORT, RECEIVER, PFC_IN_FRAMES)).isPositive();
        assertThat(run.at(5, PORT, "ncp-0|eth-0", PFC_OUT_FRAMES)).isPositive();
        assertThat(run.at(5, PORT, "ncp-0|eth-1", PFC_OUT_FRAMES)).isZero();
    }

    @ParameterizedTest
    @CsvSource({"stalled-receiver, true", "credit-stall, false"})
    void aStallStopsItsJobAndTripsTheWatchdog(String kind, boolean hostPauses) {
        Recorded run = with("kind: " + kind + ", part: 'ncp-1|eth-0', at: 2500ms, for: 5s");

        assertThat(run.at(7, PORT, RECEIVER, PFC_IN_FRAMES) > 0).isEqualTo(hostPauses);
        assertThat(run.rise(3, 7, PORT, "ncp-5|eth-2", OUT_BYTES)).isZero();
        assertThat(run.rise(3, 7, VOQ, ITS_VOQ, WATCHDOG_DELETES)).isEqualTo(8);
        assertThat(run.rise(3, 7, VOQ, ITS_VOQ, DROPPED_BYTES)).isEqualTo(8_000_000);
        assertThat(run.rise(8, 10, VOQ, ITS_VOQ, OUT_BYTES)).isPositive();
    }
}
