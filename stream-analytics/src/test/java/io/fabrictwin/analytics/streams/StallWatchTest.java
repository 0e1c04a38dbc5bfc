package io.fabrictwin.analytics.streams;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class StallWatchTest {
    @Test
    void aShortWaitPassesAndALongOneIsToldEveryTwoMinutes() {
        StallWatch watch = new StallWatch(0);

        LongStream told = LongStream.range(0, 600)
                .filter(second -> watch.isDue(second >= 100 && second <= 300, second * 1_000_000_000));

        assertThat(told).containsExactly(420L, 540L);
    }
}
