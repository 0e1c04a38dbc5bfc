package io.fabrictwin.emulator.dialect;

import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.wire.gnmi.Notification;
import java.util.function.Consumer;

/** The part of a device's readings that one requested path names. Remembers what it sent; not thread-safe. */
public interface Selection {
    void send(Frame frame, boolean changesOnly, Consumer<Notification> out);
}
