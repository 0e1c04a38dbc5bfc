package io.fabrictwin.emulator.cells;

import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Something due at a time. An event is its own node in the queue, so it can be pending only once. */
abstract class Event {
    long duePs;

    @Nullable
    Event nextEvent;

    abstract void fire(long nowPs);

    static Event of(LongConsumer action) {
        return new Event() {
            @Override
            void fire(long nowPs) {
                action.accept(nowPs);
            }
        };
    }
}
