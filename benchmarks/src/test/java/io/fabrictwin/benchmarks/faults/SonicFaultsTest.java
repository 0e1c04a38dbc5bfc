package io.fabrictwin.benchmarks.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.emulator.dialect.Dialect;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cases of the scorecard in which SONiC's slow status or slow counters can mislead the twin. */
class SonicFaultsTest {
    @ParameterizedTest(name = "{2}")
    @CsvSource({
        "LEAF_DOWN, 6, a dead line's errors are no decay",
        "LINK_FLAP, 1, nor do they add up over falls",
        "ELEMENT_DOWN, 7, the first neighbour to notice raises no link_down",
        "LEAF_DOWN, 4, a stale status does not prove a silent box alive",
        "TELEMETRY_OUTAGE, 18, two paths on their own timers do not lengthen the period",
        "ISOLATION, 1, two slow ports are not taken to feed a fast port's VOQ",
        "CREDIT_STALL, 46, senders that stop at once make no incast",
        "CREDIT_STALL, 14, a stall stays open between two refreshes",
        "INCAST, 24, an incast stays open between two refreshes"
    })
    void theRightIncidentIsRaisedAndNoOther(FaultType trouble, long seed, String trap) {
        assertThat(Verdict.of(Trials.of(trouble, seed, Dialect.SONIC), done -> {})
                        .errors())
                .as(trap)
                .isEmpty();
    }
}
