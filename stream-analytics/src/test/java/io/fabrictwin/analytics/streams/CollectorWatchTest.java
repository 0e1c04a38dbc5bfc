package io.fabrictwin.analytics.streams;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.telemetry.Tick;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CollectorWatchTest {
    private static final long SECOND_NS = 1_000_000_000L;

    private final CollectorWatch watch = new CollectorWatch();
    private long nowMs;

    @Test
    void aCollectorThatKeepsTimeCostsNoProbes() {
        for (int second = 0; second < 60; second++) {
            tick("a");
            nowMs += 1000;
            assertThat(watch.wantsProbe(1000)).isFalse();
        }
    }

    @Test
    void aSilentCollectorIsTimedOutOnceWhileAnotherGoesOn() {
        tick("a");

        assertThat(pass(14, "b")).isEmpty();
        assertThat(pass(60, "b")).containsExactly(new Tick("a", SECOND_NS, SECOND_NS, Tick.Type.TIMEOUT));
    }

    @Test
    void theLastCollectorsSilenceClosesSomeWindowsAndThenNoMore() {
        tick("a");

        List<Tick> timeouts = pass(600);

        assertThat(timeouts).hasSize(30).last().extracting(Tick::arrivalNs).isEqualTo(30 * SECOND_NS);
        assertThat(watch.wantsProbe(60_000)).isFalse();
    }

    @Test
    void anHourWithoutKafkaIsNoSilence() {
        tick("a");
        pass(5);
        assertThat(watch.wantsProbe(0)).isTrue();
        nowMs += 3_600_000;

        assertThat(watch.logged(nowMs)).isEmpty();
        assertThat(pass(5)).isEmpty();
    }

    @Test
    void aCollectorThatSaidItStopsIsNotWaitedFor() {
        tick("a");
        watch.heard(new Tick("a", 1, SECOND_NS, Tick.Type.END));

        assertThat(pass(60)).isEmpty();
    }

    private List<Tick> pass(int seconds, String... running) {
        List<Tick> timeouts = new ArrayList<>();
        for (int second = 0; second < seconds; second++) {
            nowMs += 1000;
            timeouts.addAll(watch.logged(nowMs));
            List.of(running).forEach(this::tick);
        }
        return timeouts;
    }

    private void tick(String collector) {
        watch.heard(Tick.regular(collector, nowMs * 1_000_000, SECOND_NS));
    }
}
