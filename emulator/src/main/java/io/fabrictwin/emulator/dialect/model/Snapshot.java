package io.fabrictwin.emulator.dialect.model;

import io.fabrictwin.schemas.telemetry.Frame;
import org.jspecify.annotations.Nullable;

/** The readings of a box's chips at one moment. */
public interface Snapshot {
    /** Null where the chip is down or silent, or its sample is lost. */
    @Nullable
    Frame frame(int device);
}
