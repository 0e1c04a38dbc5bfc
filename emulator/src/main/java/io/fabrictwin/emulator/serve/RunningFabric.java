package io.fabrictwin.emulator.serve;

import io.fabrictwin.emulator.live.LiveFabric;
import io.fabrictwin.emulator.scenario.Scenario;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.function.Consumer;
import java.util.function.Function;

/** A live fabric behind a lock, moved up to the present whenever somebody asks. It has no thread of its own. */
final class RunningFabric {
    private final InstantSource clock;
    private final LiveFabric fabric;

    RunningFabric(Scenario scenario, boolean timesPackets, InstantSource clock) {
        this.clock = clock;
        fabric = new LiveFabric(scenario, unixNs(clock), timesPackets);
    }

    synchronized <T> T now(Function<LiveFabric, T> question) {
        advance();
        return question.apply(fabric);
    }

    synchronized void change(Consumer<LiveFabric> action) {
        advance();
        action.accept(fabric);
    }

    private void advance() {
        fabric.advanceTo(unixNs(clock) - fabric.epochNs());
    }

    private static long unixNs(InstantSource clock) {
        return ChronoUnit.NANOS.between(Instant.EPOCH, clock.instant());
    }
}
