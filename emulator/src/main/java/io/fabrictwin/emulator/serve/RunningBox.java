package io.fabrictwin.emulator.serve;

import io.fabrictwin.emulator.dialect.model.Box;
import io.fabrictwin.emulator.dialect.model.Snapshot;
import io.fabrictwin.emulator.live.LiveFabric;
import io.fabrictwin.emulator.live.Reachability;
import java.util.Comparator;
import java.util.function.Function;

/** One box of a fabric that runs in real time. Thread-safe. */
record RunningBox(RunningFabric running, Box box) {
    /** It answers while any of its chips does, and is down only when all are. */
    Reachability reachability() {
        return running.now(fabric -> box.devices().stream()
                .map(fabric::reachability)
                .min(Comparator.naturalOrder())
                .orElseThrow());
    }

    long boots() {
        return running.now(
                fabric -> box.devices().stream().mapToLong(fabric::boots).min().orElseThrow());
    }

    long stateChanges() {
        return running.now(LiveFabric::stateChanges);
    }

    BoxReader open() {
        return new BoxReader(running);
    }

    /** The watermarks of such a reading cover no time, and so equal the depths. */
    <T> T readOnce(Function<Snapshot, T> use) {
        try (BoxReader reader = open()) {
            return use.apply(reader.snapshot());
        }
    }
}
