package io.fabrictwin.emulator.cells;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.input.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** With reduction in the leaves, a rank sends the buffer once: S/B for an all-reduce, where a ring takes 2(n-1)/n S/B. */
class AggregationTest {
    private static final String JOB =
            "aggregation: on\njobs: [{workload: %s, size: 8MB, ranks: %d, iterations: 1, %s}]\n";
    private static final double BUFFER_NS = 640_000;

    @ParameterizedTest
    @EnumSource(Transport.class)
    void anAllReduceTakesTheTimeToSendItsBufferOnce(Transport transport) {
        Outcome outcome = Runs.byCredit(
                JOB.formatted("all-reduce", 16, "") + "fabric: {link-speed: 200G}\ntransport: " + transport.label());

        // The leaves' exchange is an all-to-all, on which Ultra Ethernet's credits cost some 8%, in htsim too.
        assertThat((double) outcome.completionNs())
                .isBetween(BUFFER_NS, (transport == Transport.UEC ? 1.08 : 1.04) * BUFFER_NS);
    }

    @ParameterizedTest
    @CsvSource({
        "all-reduce, 2, placement: spread, 1",
        "all-reduce, 11, placement: packed, 1",
        "all-reduce, 4, placement: packed, 1",
        "all-reduce, 16, nccl: {gpus-per-host: 2}, 0.5",
        "reduce-scatter, 2, placement: spread, 0.5",
        "reduce-scatter, 10, placement: packed, 0.9"
    })
    void theClosedFormHoldsForAnyGroup(String workload, int ranks, String layout, double buffers) {
        Outcome outcome = Runs.byCell(JOB.formatted(workload, ranks, layout));

        assertThat((double) outcome.completionNs()).isBetween(buffers * BUFFER_NS, buffers * BUFFER_NS + 30_000);
    }

    @Test
    void aLeafSendsTheFabricUnderTwoBuffersHoweverManyRanksItHas() {
        Runs.Recorded run = Runs.Recorded.of(JOB.formatted("all-reduce", 24, ""), Detail.CREDIT);

        assertThat(run.last("ncp-0", Kind.PORT, Metric.IN_BYTES).sum()).isCloseTo(3 * 8_000_000, withinPercentage(0.1));
        assertThat(run.last("ncp-0", Kind.LINK, Metric.OUT_BYTES).sum())
                .isCloseTo(2 * 7_000_000, withinPercentage(0.1));
    }

    @Test
    void itWaitsForTheSlowestPort() {
        Outcome outcome = Runs.byCredit(
                JOB.formatted("all-reduce", 8, "") + "faults: [{kind: slow-receiver, part: ncp-3|eth-0, rate: 0.5}]");

        assertThat((double) outcome.completionNs()).isCloseTo(2 * BUFFER_NS, withinPercentage(2));
    }

    @ParameterizedTest
    @CsvSource({
        "all-to-all, class: 0, carries only all-reduce and reduce-scatter",
        "all-reduce, size-spread: 0.1, buffers of one size"
    })
    void whatSwitchesCannotAddUpIsRefused(String workload, String setting, String cause) {
        assertThatThrownBy(() -> Runs.byCredit(JOB.formatted(workload, 8, setting)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }
}
