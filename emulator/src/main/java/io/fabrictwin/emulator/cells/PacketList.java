package io.fabrictwin.emulator.cells;

import org.jspecify.annotations.Nullable;

/** A first-in, first-out queue of packets, linked through them. */
final class PacketList {
    private @Nullable Packet head;
    private @Nullable Packet tail;
    private long bytes;

    void add(Packet packet) {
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
    Packet poll() {
        Packet first = head;
        if (first != null) {
            head = first.next;
            tail = head == null ? null : tail;
            first.next = null;
            bytes -= first.bytes;
        }
        return first;
    }

    long bytes() {
        return bytes;
    }
}
