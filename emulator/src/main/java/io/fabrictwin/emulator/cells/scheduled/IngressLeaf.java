package io.fabrictwin.emulator.cells.scheduled;

import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.cells.events.Timer;
import io.fabrictwin.emulator.cells.hosts.Hosts;
import io.fabrictwin.emulator.cells.hosts.Packet;
import io.fabrictwin.emulator.cells.network.Port;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import io.fabrictwin.emulator.scenario.Hardware;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongConsumer;

/** A leaf's way in: it holds the VOQs, pauses hosts that fill them, and lets credited packets onto the uplinks. */
final class IngressLeaf {
    /** How many cells may wait for an uplink before the VOQs must. */
    private static final int UPLINK_QUEUE_CELLS = 16;

    final int leaf;
    final List<Voq> voqs = new ArrayList<>();

    /** Those toward real ports, which telemetry can name. */
    final List<Voq> reportedVoqs = new ArrayList<>();

    private final SimulationContext context;
    private final Hardware hardware;
    private final Hosts hosts;
    private final CellPaths paths;
    private final LongConsumer startWatchdog;
    private final Timer uplinksFree;
    private final long uplinkQueuePs;
    private final long resumeBytes;

    private final ArrayDeque<Voq> ready = new ArrayDeque<>();
    private long bufferedBytes;
    private long gatePs;

    IngressLeaf(SimulationContext context, int leaf, Hosts hosts, CellPaths paths, LongConsumer startWatchdog) {
        this.startWatchdog = startWatchdog;
        this.context = context;
        this.leaf = leaf;
        this.hosts = hosts;
        this.paths = paths;
        hardware = context.hardware;
        uplinksFree = new Timer(context.events, this::release);
        double slowestPsPerByte = context.graph.upFrom(leaf).stream()
                .mapToDouble(link -> link.linkPsPerByte)
                .max()
                .orElse(0);
        uplinkQueuePs = (long) (UPLINK_QUEUE_CELLS * hardware.cellBytes() * slowestPsPerByte);
        resumeBytes = Hosts.resumeBytes(hardware.pauseThresholdBytes());
    }

    void enqueue(Voq voq, Packet packet, long nowPs) {
        if (bufferedBytes + packet.bytes > hardware.bufferBytes()) {
            voq.droppedBytes += packet.bytes;
            hosts.lose(packet, nowPs);
            return;
        }
        voq.add(packet, nowPs);
        bufferedBytes += packet.bytes;
        Port source = packet.source;
        source.heldBytes += packet.bytes;
        source.peakHeldBytes = Math.max(source.peakHeldBytes, source.heldBytes);
        if (source.heldBytes >= hardware.pauseThresholdBytes()
                && context.scenario.ethernet().pfc()) {
            hosts.pause(source, true, nowPs);
        }
        voq.scheduler.request(voq, nowPs);
        startWatchdog.accept(nowPs);
    }

    void credit(Voq voq, int bytes, long nowPs) {
        voq.balanceBytes += bytes;
        voq.creditBytes += bytes;
        voq.lastServedPs = nowPs;
        if (voq.scheduler.port.leaf == leaf) {
            while (voq.canSend()) {
                context.events.add(dequeue(voq, nowPs), nowPs);
            }
        } else if (!voq.ready && voq.canSend()) {
            voq.ready = true;
            ready.add(voq);
            if (!uplinksFree.isPending()) {
                release(nowPs);
            }
        }
    }

    boolean holdsPackets() {
        return bufferedBytes > 0;
    }

    /** Deletes the VOQs that have gone too long without a credit. */
    void runWatchdog(long nowPs) {
        for (Voq voq : voqs) {
            if (voq.depthBytes > 0 && nowPs - voq.lastServedPs >= Picos.of(hardware.watchdogNs())) {
                voq.watchdogDeletes++;
                delete(voq, nowPs);
            }
        }
    }

    void delete(Voq voq, long nowPs) {
        voq.deletions++;
        voq.unannounced = null;
        voq.owedBytes = 0;
        voq.balanceBytes = 0;
        for (Packet packet = voq.poll(nowPs); packet != null; packet = voq.poll(nowPs)) {
            voq.droppedBytes += packet.bytes;
            free(packet, nowPs);
            hosts.lose(packet, nowPs);
        }
    }

    private void release(long nowPs) {
        while (!ready.isEmpty()) {
            if (gatePs > nowPs) {
                uplinksFree.set(gatePs);
                return;
            }
            Voq voq = ready.remove();
            if (voq.canSend()) {
                gatePs = paths.send(dequeue(voq, nowPs), leaf, nowPs) - uplinkQueuePs;
            }
            voq.ready = voq.canSend();
            if (voq.ready) {
                ready.add(voq);
            }
        }
    }

    private CellBatch dequeue(Voq voq, long nowPs) {
        CellBatch batch = paths.newBatch(voq);
        Packet last = null;
        do {
            Packet packet = Objects.requireNonNull(voq.poll(nowPs));
            voq.balanceBytes -= packet.bytes;
            voq.outBytes += packet.bytes;
            if (last == null) {
                batch.first = packet;
            } else {
                last.next = packet;
            }
            last = packet;
            batch.bytes += packet.bytes;
            free(packet, nowPs);
        } while (hardware.packing() && voq.canSend() && batch.bytes < hardware.creditBytes());
        voq.scheduler.request(voq, nowPs);
        return batch;
    }

    private void free(Packet packet, long nowPs) {
        Port source = packet.source;
        bufferedBytes -= packet.bytes;
        source.heldBytes -= packet.bytes;
        if (source.heldBytes <= resumeBytes) {
            hosts.pause(source, false, nowPs);
        }
    }
}
