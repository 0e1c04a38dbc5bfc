package io.fabrictwin.emulator.serve;

import io.fabrictwin.emulator.dialect.model.Snapshot;
import io.fabrictwin.emulator.live.DeviceReader;
import io.fabrictwin.schemas.telemetry.Frame;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Reads the chips that it is asked for, with watermarks of its own from the first reading of each. Not thread-safe. */
final class BoxReader implements AutoCloseable {
    private final RunningFabric running;
    private final Map<Integer, DeviceReader> readers = new HashMap<>();

    BoxReader(RunningFabric running) {
        this.running = running;
    }

    /** Each chip is read when it is first asked for, and once. */
    Snapshot snapshot() {
        Map<Integer, Optional<Frame>> frames = new HashMap<>();
        return device -> frames.computeIfAbsent(device, this::read).orElse(null);
    }

    @Override
    public void close() {
        running.change(fabric -> readers.values().forEach(DeviceReader::close));
    }

    private Optional<Frame> read(int device) {
        return running.now(fabric -> Optional.ofNullable(
                readers.computeIfAbsent(device, fabric::open).readWhole()));
    }
}
