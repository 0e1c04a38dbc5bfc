package io.fabrictwin.emulator.serve;

import io.fabrictwin.emulator.live.DeviceReader;
import io.fabrictwin.emulator.live.Reachability;
import io.fabrictwin.schemas.telemetry.Frame;
import org.jspecify.annotations.Nullable;

/** One device of a fabric that runs in real time. Thread-safe. */
record RunningDevice(RunningFabric running, int index) {
    Reachability reachability() {
        return running.now(fabric -> fabric.reachability(index));
    }

    long boots() {
        return running.now(fabric -> fabric.boots(index));
    }

    long stateChanges() {
        return running.now(fabric -> fabric.stateChanges());
    }

    DeviceReader open() {
        return running.now(fabric -> fabric.open(index));
    }

    @Nullable
    Frame read(DeviceReader reader) {
        return running.read(reader);
    }

    void close(DeviceReader reader) {
        running.change(fabric -> reader.close());
    }

    /** Its watermarks cover no time, and so equal the depths. */
    @Nullable
    Frame readOnce() {
        DeviceReader reader = open();
        try {
            return read(reader);
        } finally {
            close(reader);
        }
    }
}
