package io.fabrictwin.emulator.cells.hosts;

import org.jspecify.annotations.Nullable;

/** A first-in, first-out queue of packets, linked through them. */
public final class PacketQueue {
    private @Nullable Packet head;
    private @Nullable Packet tail;
    private long bytes;

    public void add(Packet packet) {
        if (tail == null) {
            head = packet;
        } else {
            tail.next = packet;
        }
        tail = packet;
        bytes += packet.bytes;
    }

    @Nullable
    Packet peek() {
        return head;
    }

    @Nullable
    public Packet poll() {
        Packet first = head;
        if (first != null) {
            head = first.next;
            tail = head == null ? null : tail;
            first.next = null;
            bytes -= first.bytes;
        }
        return first;
    }

    public long bytes() {
        return bytes;
    }
}
