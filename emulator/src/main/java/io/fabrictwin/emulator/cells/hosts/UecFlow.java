package io.fabrictwin.emulator.cells.hosts;

import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.scenario.Ethernet;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Both ends of an Ultra Ethernet connection. Packets are sprayed, and may arrive in any order. A trimmed one is NACKed,
 * and one that vanishes waits for the timeout. The sender is held by its {@link Nscc} window, by the credits of a {@link
 * UecReceiver}, or by both.
 */
final class UecFlow extends SelectiveFlow {
    private static final double LARGEST_WINDOW_BDPS = 1.5;
    private static final int BYTES_PER_ACK = 16_384;

    /** The credit that the receiver has been asked for, and has not granted. */
    long owedBytes;

    private final @Nullable Nscc window;
    private final @Nullable UecReceiver receiver;
    private final EntropySelector paths = new EntropySelector();
    private final long answerDelayPs;
    private final long largestBytes;

    private long inFlightBytes;
    private int packetsInFabric;
    private int unacknowledgedBytes;

    /** Until its new packets are answered, a sender that was idle spends credit that nobody granted. */
    private boolean speculating;

    private long firstSpeculated;

    private long creditBytes;
    private long askedBytes;

    UecFlow(Id id, Nic nic, Listener listener, @Nullable UecReceiver receiver) {
        super(id, nic, listener);
        this.receiver = receiver;
        PacketLimits limits = nic.hosts.limits;
        answerDelayPs = limits.answerDelayPs(this);
        long roundTripPs = limits.roundTripPs(this);
        largestBytes = (long) Math.min(Integer.MAX_VALUE / 2.0, LARGEST_WINDOW_BDPS * roundTripPs / source.psPerByte);
        Ethernet ethernet = nic.context.scenario.ethernet();
        window = ethernet.uecControl() == Ethernet.UecControl.RECEIVER
                ? null
                : new Nscc(limits, nic.hosts.packetBytes, roundTripPs, (double) largestBytes, ethernet.trimming());
    }

    @Override
    public void offer(long bytes, long nowPs) {
        if (backlogBytes() == 0 && askedBytes == 0) {
            speculating = true;
            firstSpeculated = nextSequence;
            creditBytes = Math.max(creditBytes, largestBytes - inFlightBytes);
        }
        super.offer(bytes, nowPs);
    }

    @Override
    boolean isReady() {
        Packet resend = toResend.peek();
        long nextBytes = resend == null ? Math.min(unsentBytes, nic.hosts.packetBytes) : resend.bytes;
        return nextBytes > 0
                && (receiver == null || creditBytes > 0)
                && (window == null || window.allows(inFlightBytes + nextBytes));
    }

    @Override
    Packet nextPacket() {
        Packet packet = super.nextPacket();
        inFlightBytes += packet.bytes;
        creditBytes -= packet.bytes;
        packetsInFabric++;
        packet.entropy = queuePair * EntropySelector.VALUES + paths.next();
        packet.requestedBytes = ask();
        packet.ackRequested = packet.resent || packet.sequence == 0 || !isReady();
        return packet;
    }

    /** Without credit, no data packet can carry its request, so one goes alone. */
    @Override
    void wake(long nowPs) {
        if (receiver != null && creditBytes <= 0 && askedBytes == 0 && backlogBytes() > 0) {
            Packet request = nic.hosts.newPacket(this);
            request.requestedBytes = ask();
            post(request, nowPs + answerDelayPs, (sent, duePs) -> of(sent).requested(sent, duePs));
        }
        super.wake(nowPs);
    }

    @Override
    void arrived(Packet packet, long atPs) {
        long sequence = packet.sequence;
        int bytes = packet.bytes;
        passOnRequest(packet, atPs);
        unacknowledgedBytes += bytes;
        packetsInFabric--;
        if (packet.marked || packet.ackRequested || unacknowledgedBytes >= BYTES_PER_ACK || packetsInFabric == 0) {
            packet.receivedPs -= (long) (bytes * source.psPerByte);
            packet.bytes = unacknowledgedBytes;
            unacknowledgedBytes = 0;
            post(packet, atPs + answerDelayPs, (ack, duePs) -> of(ack).acknowledged(ack, duePs));
        } else {
            nic.hosts.recycle(packet);
        }
        accept(sequence, bytes, atPs);
    }

    @Override
    void trimmed(Packet packet, int linksLeft, long nowPs) {
        long atReceiverPs = nowPs + Picos.of(nic.context.hardware.pathDelayNs(linksLeft));
        packetsInFabric--;
        passOnRequest(packet, atReceiverPs);
        post(
                packet,
                atReceiverPs + answerDelayPs,
                linksLeft == 0
                        ? (nack, duePs) -> of(nack).nacked(nack, true, duePs)
                        : (nack, duePs) -> of(nack).nacked(nack, false, duePs));
    }

    @Override
    void lost(Packet packet, long nowPs) {
        packetsInFabric--;
        long timeoutPs = Math.max(nowPs, packet.receivedPs + nic.hosts.limits.timeoutPs);
        post(packet, timeoutPs, (gone, duePs) -> of(gone).timedOut(gone, duePs));
    }

    void sendCredit(int bytes, long nowPs) {
        Packet credit = nic.hosts.newPacket(this);
        credit.bytes = bytes;
        post(credit, nowPs + answerDelayPs, (sent, duePs) -> of(sent).credited(sent, duePs));
    }

    private void acknowledged(Packet ack, long nowPs) {
        inFlightBytes -= ack.bytes;
        paths.report(ack.entropy % EntropySelector.VALUES, ack.marked);
        if (window != null) {
            window.acknowledged(ack.bytes, nowPs - ack.receivedPs, ack.marked, inFlightBytes, nowPs);
        }
        if (ack.sequence >= firstSpeculated) {
            stopSpeculating();
        }
        nic.hosts.recycle(ack);
        wake(nowPs);
    }

    /** Every path ends in the same last hop, so a trim there says nothing against the packet's own. */
    private void nacked(Packet packet, boolean atLastHop, long nowPs) {
        paths.report(packet.entropy % EntropySelector.VALUES, !atLastHop || packet.marked);
        if (window != null) {
            window.trimmed(packet.bytes, atLastHop && receiver != null, inFlightBytes, nowPs);
        }
        resend(packet, nowPs);
    }

    private void timedOut(Packet packet, long nowPs) {
        paths.report(packet.entropy % EntropySelector.VALUES, true);
        askedBytes -= packet.requestedBytes;
        if (window != null) {
            window.timedOut(packet.bytes);
        }
        resend(packet, nowPs);
    }

    private void resend(Packet packet, long nowPs) {
        inFlightBytes -= packet.bytes;
        if (packetsInFabric == 0) {
            // No later packet will draw an ACK for these, so they are acknowledged now.
            inFlightBytes -= unacknowledgedBytes;
            unacknowledgedBytes = 0;
        }
        toResend.add(packet);
        stopSpeculating();
        wake(nowPs);
    }

    private void requested(Packet request, long nowPs) {
        passOnRequest(request, nowPs);
        nic.hosts.recycle(request);
    }

    private void credited(Packet credit, long nowPs) {
        stopSpeculating();
        askedBytes -= credit.bytes;
        creditBytes += credit.bytes;
        nic.hosts.recycle(credit);
        wake(nowPs);
    }

    private void stopSpeculating() {
        creditBytes = speculating ? Math.min(0, creditBytes) : creditBytes;
        speculating = false;
    }

    /** The further credit that it needs to keep sending. Flows that share a NIC share what they ask for. */
    private int ask() {
        if (receiver == null) {
            return 0;
        }
        long shareBytes = Math.max(nic.hosts.packetBytes, largestBytes / (1 + nic.flowsInTurn()));
        long bytes = Math.max(0, Math.min(backlogBytes(), shareBytes) - creditBytes - askedBytes);
        if (speculating && askedBytes == 0) {
            // Its ungranted credit ends with the first answer, so some must be on its way by then.
            bytes = Math.max(bytes, Math.min(backlogBytes(), nic.hosts.packetBytes));
        }
        askedBytes += bytes;
        return (int) bytes;
    }

    private long backlogBytes() {
        return unsentBytes + toResend.bytes();
    }

    private void passOnRequest(Packet packet, long atPs) {
        if (receiver != null) {
            receiver.request(this, packet.requestedBytes, atPs);
        }
    }

    /** The arrival finds its flow in the packet, so that it captures nothing and is not allocated each time. */
    private void post(Packet packet, long duePs, ObjLongConsumer<Packet> arrival) {
        packet.arrival = arrival;
        nic.context.events.add(packet, duePs);
    }

    private static UecFlow of(Packet packet) {
        return (UecFlow) packet.flow;
    }
}
