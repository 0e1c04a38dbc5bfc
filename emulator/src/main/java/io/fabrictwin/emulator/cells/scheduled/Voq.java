package io.fabrictwin.emulator.cells.scheduled;

import io.fabrictwin.emulator.cells.events.Event;
import io.fabrictwin.emulator.cells.hosts.Ingress;
import io.fabrictwin.emulator.cells.hosts.Packet;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.emulator.truth.TruthWindow;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.VoqName;
import org.jspecify.annotations.Nullable;

/** A virtual output queue: what one leaf holds for one egress port and class. It fires when a request arrives. */
public final class Voq extends Event implements Ingress {
    final IngressLeaf ingress;
    final CreditScheduler scheduler;
    final int trafficClass;
    final long creditDelayPs;

    /** Unspent credit at which it tells the scheduler to stop: enough to last until new credit can come. */
    final long satisfiedBytes;

    /** Its packets, and the batches that have left it, are linked through themselves, to spare cache misses. */
    private @Nullable Packet head;

    private @Nullable Packet tail;
    public long depthBytes;

    /** What has left and not been reassembled, which must happen in order. */
    @Nullable
    CellBatch oldestInFlight;

    @Nullable
    CellBatch newestInFlight;

    /** The next in its scheduler's turn. */
    @Nullable
    Voq nextRequest;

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
    public long outBytes;
    public long creditBytes;
    public long droppedBytes;
    public long watchdogDeletes;

    /** Credits from before a deletion are void. */
    int deletions;

    private long sampledPeakBytes;
    private long windowPeakBytes;
    private long creditBytesBefore;
    private double depthIntegral;
    private long busyPs;
    private long integratedToPs;

    Voq(IngressLeaf ingress, CreditScheduler scheduler, int trafficClass, long creditDelayPs, int unitBytes) {
        this.ingress = ingress;
        this.scheduler = scheduler;
        this.trafficClass = trafficClass;
        this.creditDelayPs = creditDelayPs;
        satisfiedBytes = (long) (2 * creditDelayPs / scheduler.port.psPerByte) + 4L * unitBytes;
    }

    @Override
    public void receive(Packet packet, long nowPs) {
        ingress.enqueue(this, packet, nowPs);
    }

    void add(Packet packet, long nowPs) {
        integrate(nowPs);
        if (depthBytes == 0) {
            lastServedPs = nowPs;
        }
        if (tail == null) {
            head = packet;
        } else {
            tail.next = packet;
        }
        tail = packet;
        depthBytes += packet.bytes;
        if (unannounced == null) {
            unannounced = packet;
        }
        sampledPeakBytes = Math.max(sampledPeakBytes, depthBytes);
        windowPeakBytes = Math.max(windowPeakBytes, depthBytes);
    }

    @Nullable
    Packet poll(long nowPs) {
        integrate(nowPs);
        Packet first = head;
        if (first != null) {
            head = first.next;
            tail = head == null ? null : tail;
            first.next = null;
            depthBytes -= first.bytes;
        }
        return first;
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
        return balanceBytes > 0 && depthBytes > 0;
    }

    boolean isSatisfied() {
        return balanceBytes >= satisfiedBytes;
    }

    @Override
    protected void fire(long nowPs) {
        scheduler.requested(this, nowPs);
    }

    public String name(Topology topology) {
        Endpoint port = topology.portEndpoint(scheduler.port.id);
        return new VoqName(port.device(), port.name(), Integer.toString(trafficClass)).toString();
    }

    /** The watermark, which clears when it is read. */
    public long readPeakBytes() {
        long peak = sampledPeakBytes;
        sampledPeakBytes = depthBytes;
        return peak;
    }

    /** Returns null where it stayed empty. */
    public TruthWindow.@Nullable VoqTruth closeWindow(Topology topology, long nowPs, long windowPs) {
        integrate(nowPs);
        TruthWindow.VoqTruth truth = windowPeakBytes == 0
                ? null
                : new TruthWindow.VoqTruth(
                        topology.deviceName(ingress.leaf),
                        name(topology),
                        depthIntegral / windowPs,
                        windowPeakBytes,
                        (creditBytes - creditBytesBefore) * 8e12 / windowPs,
                        (double) busyPs / windowPs);
        depthIntegral = 0;
        busyPs = 0;
        windowPeakBytes = depthBytes;
        creditBytesBefore = creditBytes;
        return truth;
    }

    private void integrate(long nowPs) {
        depthIntegral += (double) depthBytes * (nowPs - integratedToPs);
        busyPs += depthBytes > 0 ? nowPs - integratedToPs : 0;
        integratedToPs = nowPs;
    }
}
