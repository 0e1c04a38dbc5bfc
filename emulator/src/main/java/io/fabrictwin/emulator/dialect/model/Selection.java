package io.fabrictwin.emulator.dialect.model;

import io.fabrictwin.gnmi.wire.Notification;
import java.util.function.Consumer;

/** The part of a box's readings that one requested path names. Remembers what it sent; not thread-safe. */
public interface Selection {
    void send(Snapshot now, boolean changesOnly, Consumer<Notification> out);
}
