package io.fabrictwin.emulator.cells.events;

import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Something due at a time. An event is its own node in the queue, so it can be pending only once. */
public abstract class Event {
    long duePs;

    @Nullable
    Event nextEvent;

    protected abstract void fire(long nowPs);

    static Event of(LongConsumer action) {
        return new Event() {
            @Override
            protected void fire(long nowPs) {
                action.accept(nowPs);
            }
        };
    }
}
