package io.fabrictwin.emulator.cells;

import java.util.function.LongConsumer;

/** A reusable event that may be asked for while it is already pending. */
final class Alarm extends Event {
    private final EventQueue events;
    private final LongConsumer action;
    private boolean pending;

    Alarm(EventQueue events, LongConsumer action) {
        this.events = events;
        this.action = action;
    }

    /** Does nothing while it is pending. */
    void set(long atPs) {
        if (!pending) {
            pending = true;
            events.add(this, atPs);
        }
    }

    boolean isPending() {
        return pending;
    }

    @Override
    void fire(long nowPs) {
        pending = false;
        action.accept(nowPs);
    }
}
