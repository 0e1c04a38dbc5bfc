package io.fabrictwin.emulator.cells.hosts;

import io.fabrictwin.emulator.cells.network.Port;
import org.jspecify.annotations.Nullable;

/** A queue pair: bytes on their way from one port to another. A subclass is a way to recover from loss. */
public abstract class Flow {
    public final Port source;
    public final Port destination;
    public final int trafficClass;

    /** What the receiver has handed to its application. */
    public long deliveredBytes;

    /** The listener hears of deliveries once they reach this. */
    public long notifyAtBytes = Long.MAX_VALUE;

    final Nic nic;
    final int queuePair;
    long unsentBytes;
    long nextSequence;
    long highestArrived;

    /** Whether its NIC has it in turn, or will once its pacing allows. */
    boolean waiting;

    @Nullable
    Flow nextInTurn;

    /** Where its packets enter the fabric, once the first has. */
    @Nullable
    Ingress ingress;

    @Nullable
    Dcqcn dcqcn;

    private final Listener listener;

    /** Hears of a flow's progress. */
    public interface Listener {
        Listener NONE = (flow, atPs) -> {};

        /** The flow has reached its {@code notifyAtBytes}, as of a time that may lie a little ahead. */
        void delivered(Flow flow, long atPs);

        /** The last byte on offer has left the host. */
        default void sent(Flow flow, long nowPs) {}
    }

    /** What names a flow. Flows of the same name take the same path under ECMP. */
    public record Id(Port source, Port destination, int trafficClass, int queuePair) {}

    Flow(Id id, Nic nic, Listener listener) {
        source = id.source();
        destination = id.destination();
        trafficClass = id.trafficClass();
        queuePair = id.queuePair();
        this.nic = nic;
        this.listener = listener;
    }

    /** Gives it more to send. */
    public void offer(long bytes, long nowPs) {
        unsentBytes += bytes;
        wake(nowPs);
    }

    /** Whether it has something to send, and its window and credits allow that. */
    boolean isReady() {
        return unsentBytes > 0;
    }

    /** Only while it {@link #isReady()}. */
    Packet nextPacket() {
        Packet packet = nic.hosts.newPacket(this);
        packet.bytes = (int) Math.min(unsentBytes, nic.hosts.packetBytes);
        packet.sequence = nextSequence++;
        unsentBytes -= packet.bytes;
        return packet;
    }

    /** The packet will have reached the receiver at that time, and is now the flow's to reuse. */
    abstract void arrived(Packet packet, long atPs);

    /** The packet is gone, which neither host knows yet. It is now the flow's to reuse. */
    abstract void lost(Packet packet, long nowPs);

    /** Only its header goes on to the receiver. A protocol that makes no use of that has lost it. */
    void trimmed(Packet packet, int linksLeft, long nowPs) {
        lost(packet, nowPs);
    }

    /** Joins its NIC's turn if it can send, and has not already. */
    void wake(long nowPs) {
        if (!waiting && isReady()) {
            waiting = true;
            takeTurn(nowPs);
        }
    }

    /** Its NIC has sent one of its packets, or found that it could not. */
    final void turnEnded(long nowPs) {
        if (isReady()) {
            takeTurn(nowPs);
            return;
        }
        waiting = false;
        if (unsentBytes == 0) {
            listener.sent(this, nowPs);
        }
    }

    final void takeTurn(long nowPs) {
        if (dcqcn != null && dcqcn.earliestPs > nowPs) {
            dcqcn.resume.set(dcqcn.earliestPs);
        } else {
            nic.add(this, nowPs);
        }
    }

    final void deliver(long bytes, long atPs) {
        deliveredBytes += bytes;
        nic.context.totals.deliveredBytes += bytes;
        if (deliveredBytes >= notifyAtBytes) {
            listener.delivered(this, atPs);
        }
    }
}
