package io.fabrictwin.collectors.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SteadyClockTest {
    private static final long SECOND = 1_000_000_000L;
    private long elapsedNs;
    private long errorNs;
    private final SteadyClock clock = new SteadyClock(() -> 1000 * SECOND + elapsedNs + errorNs, () -> elapsedNs);

    @Test
    void aStepThatLastsTenSecondsMovesNothingAndIsNamed() {
        errorNs = 3600 * SECOND;
        assertThat(secondsAfter(1)).isEqualTo(1001);
        assertThat(secondsAfter(9)).isEqualTo(1010);
        errorNs = 0;
        assertThat(secondsAfter(1)).isEqualTo(1011);
        assertThat(clock.recentStep()).contains("stepped 3600 s ahead");
        secondsAfter(600);
        assertThat(clock.recentStep()).isEmpty();
    }

    @Test
    void aStepThatLastsAMinuteIsBelieved() {
        errorNs = -100 * SECOND;
        assertThat(secondsAfter(1)).isEqualTo(1001);
        assertThat(secondsAfter(60)).isEqualTo(961);
    }

    @Test
    void aSlewIsFollowedAtOnce() {
        errorNs = SECOND;
        assertThat(secondsAfter(1)).isEqualTo(1002);
        assertThat(clock.recentStep()).isEmpty();
    }

    private long secondsAfter(int seconds) {
        elapsedNs += seconds * SECOND;
        return clock.getAsLong() / SECOND;
    }
}
