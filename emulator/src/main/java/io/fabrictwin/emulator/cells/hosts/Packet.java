package io.fabrictwin.emulator.cells.hosts;

import io.fabrictwin.emulator.cells.events.Event;
import io.fabrictwin.emulator.cells.network.Port;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** A packet between two ports, or the answer to one. Reused; when it fires, it goes to whoever last sent it on. */
public final class Packet extends Event {
    public Flow flow;

    /** Its flow's ports, kept here so that a switch need not fetch the flow. */
    public Port source;

    public Port destination;

    public ObjLongConsumer<Packet> arrival;
    public int bytes;

    /** When it had wholly left its host. */
    public long receivedPs;

    /** The next in whatever {@link PacketQueue} holds it. */
    public @Nullable Packet next;

    /** The link or port by which it came into a packet switch. */
    public int input;

    /** What a packet switch hashes, with its two ports, to choose a path. */
    public int entropy;

    /** Its ECN mark. */
    public boolean marked;

    /** Rises through a flow, and is kept when the packet is resent. */
    long sequence;

    boolean resent;

    /** Go-back-N: how often its flow had gone back when it was sent. */
    int rewinds;

    /** Ultra Ethernet: the credit that it asks for, and whether it wants an acknowledgement at once. */
    int requestedBytes;

    boolean ackRequested;

    Packet(Flow flow) {
        this.flow = flow;
        source = flow.source;
        destination = flow.destination;
        arrival = Nic.SENT;
    }

    @Override
    protected void fire(long nowPs) {
        arrival.accept(this, nowPs);
    }
}
