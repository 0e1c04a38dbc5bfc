package io.fabrictwin.emulator.cells;

import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** A packet between two ports. Reused; when it fires, it goes to whoever last sent it on. */
final class Packet extends Event {
    Flow flow;
    ObjLongConsumer<Packet> arrival;
    int bytes;
    long sequence;
    long receivedPs;

    /** The next in whatever {@link PacketList} holds it. */
    @Nullable
    Packet next;

    /** For packet switches: the channel or port by which it came in, and its ECN mark. */
    int input;

    boolean marked;

    Packet(Flow flow, ObjLongConsumer<Packet> arrival) {
        this.flow = flow;
        this.arrival = arrival;
    }

    @Override
    void fire(long nowPs) {
        arrival.accept(this, nowPs);
    }
}
