package io.fabrictwin.emulator.cells.events;

import java.util.function.LongConsumer;

/** A reusable event that may be asked for while it is already pending. */
public final class Timer extends Event {
    private final EventQueue events;
    private final LongConsumer action;
    private boolean pending;

    public Timer(EventQueue events, LongConsumer action) {
        this.events = events;
        this.action = action;
    }

    /** Does nothing while it is pending. */
    public void set(long atPs) {
        if (!pending) {
            pending = true;
            events.add(this, atPs);
        }
    }

    public boolean isPending() {
        return pending;
    }

    @Override
    protected void fire(long nowPs) {
        pending = false;
        action.accept(nowPs);
    }
}
