package io.fabrictwin.analytics.streams;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Tick;
import io.fabrictwin.twin.Stage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CollectorWatchTest {
    private static final long SECOND_NS = 1_000_000_000L;

    private final Map<String, byte[]> saved = new HashMap<>();
    private CollectorWatch watch = restored();
    private long nowMs;

    @Test
    void aCollectorThatKeepsTimeCostsNoProbes() {
        for (int second = 0; second < 60; second++) {
            tick("a");
            nowMs += 1000;
            assertThat(watch.takeProbe(nowMs)).isFalse();
        }
    }

    @Test
    void aSilentCollectorIsTimedOutOnceWhileAnotherGoesOn() {
        tick("a");

        assertThat(pass(14, "b")).isEmpty();
        assertThat(pass(60, "b")).containsExactly(new Tick("a", SECOND_NS, SECOND_NS, Tick.Type.TIMEOUT));
        assertThat(saved).containsOnlyKeys("b");
    }

    @Test
    void theLastCollectorsSilenceClosesSomeWindowsAndThenNoMore() {
        tick("a");

        List<Tick> timeouts = pass(600);

        assertThat(timeouts).hasSize(30).last().extracting(Tick::arrivalNs).isEqualTo(30 * SECOND_NS);
        assertThat(watch.takeProbe(nowMs)).isFalse();
    }

    @Test
    void anHourWithoutKafkaIsNoSilence() {
        tick("a");
        pass(5);
        assertThat(watch.takeProbe(nowMs)).isTrue();
        nowMs += 3_600_000;

        assertThat(watch.takeProbe(nowMs)).as("a second probe").isFalse();
        assertThat(watch.probed(nowMs)).isEmpty();
        assertThat(pass(5)).isEmpty();
    }

    @Test
    void aCollectorThatSaidItStopsIsNotWaitedFor() {
        tick("a");
        watch.heard(new Tick("a", 1, SECOND_NS, Tick.Type.END), nowMs);

        assertThat(pass(60)).isEmpty();
    }

    @Test
    void aProcessThatTakesOverKnowsWhoIsMissing() {
        tick("a");
        watch = restored();

        assertThat(pass(30, "b")).extracting(Tick::collector).containsExactly("a");
    }

    private List<Tick> pass(int seconds, String... running) {
        List<Tick> timeouts = new ArrayList<>();
        for (int second = 0; second < seconds; second++) {
            nowMs += 1000;
            List.of(running).forEach(this::tick);
            if (watch.takeProbe(nowMs)) {
                timeouts.addAll(watch.probed(nowMs));
            }
        }
        return timeouts;
    }

    private void tick(String collector) {
        watch.heard(Tick.regular(collector, nowMs * 1_000_000, SECOND_NS), nowMs);
    }

    private CollectorWatch restored() {
        Stage.Store store = new Stage.Store() {
            @Override
            public byte[] get(String key) {
                return saved.get(key);
            }

            @Override
            public void put(String key, byte[] value) {
                saved.put(key, value);
            }

            @Override
            public void delete(String key) {
                saved.remove(key);
            }
        };
        return new CollectorWatch(Scope.live("fabric"), store, List.copyOf(saved.keySet()), nowMs);
    }
}
