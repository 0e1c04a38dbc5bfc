package io.fabrictwin.emulator.cells.hosts;

import io.fabrictwin.emulator.cells.events.Timer;
import org.jspecify.annotations.Nullable;

/**
 * RoCE with selective repeat. A flow keeps to one path, so a later packet's arrival reveals a loss, and the receiver
 * NACKs it. The last packets of a message, and a packet that is lost twice, wait for the timeout.
 */
final class SelectiveRoceFlow extends SelectiveFlow {

    private final PacketQueue unnoticed = new PacketQueue();
    private @Nullable Timer timeout;

    SelectiveRoceFlow(Id id, Nic nic, Listener listener) {
        super(id, nic, listener);
    }

    @Override
    void arrived(Packet packet, long atPs) {
        for (Packet gap = unnoticed.peek(); gap != null && gap.sequence < packet.sequence; gap = unnoticed.peek()) {
            unnoticed.poll();
            resendAt(gap, atPs + nic.hosts.limits.answerDelayPs(this));
        }
        long sequence = packet.sequence;
        int bytes = packet.bytes;
        nic.hosts.recycle(packet);
        accept(sequence, bytes, atPs);
    }

    @Override
    void lost(Packet packet, long nowPs) {
        if (packet.resent) {
            resendAt(packet, Math.max(nowPs, deadlinePs(packet)));
        } else {
            unnoticed.add(packet);
            expire(nowPs);
        }
    }

    private void expire(long nowPs) {
        for (Packet oldest = unnoticed.peek(); oldest != null; oldest = unnoticed.peek()) {
            if (deadlinePs(oldest) > nowPs) {
                if (timeout == null) {
                    timeout = new Timer(nic.context.events, this::expire);
                }
                timeout.set(deadlinePs(oldest));
                return;
            }
            unnoticed.poll();
            resendAt(oldest, nowPs);
        }
    }

    private long deadlinePs(Packet packet) {
        return packet.receivedPs + nic.hosts.limits.timeoutPs;
    }

    private void resendAt(Packet packet, long duePs) {
        packet.arrival = (lost, nowPs) -> ((SelectiveRoceFlow) lost.flow).resend(lost, nowPs);
        nic.context.events.add(packet, duePs);
    }

    private void resend(Packet packet, long nowPs) {
        toResend.add(packet);
        wake(nowPs);
    }
}
