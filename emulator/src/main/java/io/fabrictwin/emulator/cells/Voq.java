package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.emulator.truth.TruthWindow;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.VoqName;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** A virtual output queue: what one leaf holds for one egress port and class. It fires when a request arrives. */
final class Voq extends Event {
    final IngressLeaf ingress;
    final CreditScheduler scheduler;
    final int trafficClass;
    final long creditDelayPs;

    /** Unspent credit at which it tells the scheduler to stop: enough to last until new credit can come. */
    final long satisfiedBytes;

    final PacketList packets = new PacketList();

    /** What has left, oldest first, for reassembly in order. */
    final ArrayDeque<Train> inFlight = new ArrayDeque<>(4);

    /** The first packet that the scheduler has not heard of. */
    @Nullable
    Packet unannounced;

    /** What the scheduler has heard of and not granted. */
    long owedBytes;

    /** Credit received and not spent. A packet may overdraw it. */
    long balanceBytes;

    /** Whether the scheduler has it in turn, or a request is on its way. */
    boolean requesting;

    /** Whether its leaf has it in turn for the uplinks. */
    boolean ready;

    long lastServedPs;
    long outBytes;
    long creditBytes;
    long droppedBytes;
    long watchdogDeletes;

    /** Credits from before a deletion are void. */
    int deletions;

    private long sampledPeakBytes;
    private long windowPeakBytes;
    private long creditBytesBefore;
    private double depthIntegral;
    private long integratedToPs;

    Voq(IngressLeaf ingress, CreditScheduler scheduler, int trafficClass, long creditDelayPs, int unitBytes) {
        this.ingress = ingress;
        this.scheduler = scheduler;
        this.trafficClass = trafficClass;
        this.creditDelayPs = creditDelayPs;
        satisfiedBytes = (long) (2 * creditDelayPs / scheduler.port.psPerByte) + 4L * unitBytes;
    }

    void add(Packet packet, long nowPs) {
        integrate(nowPs);
        if (packets.bytes() == 0) {
            lastServedPs = nowPs;
        }
        packets.add(packet);
        if (unannounced == null) {
            unannounced = packet;
        }
        sampledPeakBytes = Math.max(sampledPeakBytes, packets.bytes());
        windowPeakBytes = Math.max(windowPeakBytes, packets.bytes());
    }

    @Nullable
    Packet poll(long nowPs) {
        integrate(nowPs);
        return packets.poll();
    }

    /** Lets the scheduler hear of the packets that came long enough ago. */
    void announce(long nowPs) {
        Packet packet = unannounced;
        while (packet != null && packet.receivedPs + creditDelayPs <= nowPs) {
            owedBytes += packet.bytes;
            packet = packet.next;
        }
        unannounced = packet;
    }

    boolean canSend() {
        return balanceBytes > 0 && packets.bytes() > 0;
    }

    boolean isSatisfied() {
        return balanceBytes >= satisfiedBytes;
    }

    @Override
    void fire(long nowPs) {
        scheduler.requested(this, nowPs);
    }

    String name(Topology topology) {
        Endpoint port = topology.portEndpoint(scheduler.port.id);
        return new VoqName(port.device(), port.name(), Integer.toString(trafficClass)).toString();
    }

    /** The watermark, which clears when it is read. */
    long readPeakBytes() {
        long peak = sampledPeakBytes;
        sampledPeakBytes = packets.bytes();
        return peak;
    }

    /** Returns null where it stayed empty. */
    TruthWindow.@Nullable VoqTruth closeWindow(Topology topology, long nowPs, long windowPs) {
        integrate(nowPs);
        TruthWindow.VoqTruth truth = windowPeakBytes == 0
                ? null
                : new TruthWindow.VoqTruth(
                        topology.deviceName(ingress.leaf),
                        name(topology),
                        depthIntegral / windowPs,
                        windowPeakBytes,
                        (creditBytes - creditBytesBefore) * 8e12 / windowPs);
        depthIntegral = 0;
        windowPeakBytes = packets.bytes();
        creditBytesBefore = creditBytes;
        return truth;
    }

    private void integrate(long nowPs) {
        depthIntegral += (double) packets.bytes() * (nowPs - integratedToPs);
        integratedToPs = nowPs;
    }
}
