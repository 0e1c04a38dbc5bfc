package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.scenario.Hardware;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A leaf's way in: it holds the VOQs, pauses hosts that fill them, and lets credited packets onto the uplinks. */
final class IngressLeaf {
    /** How many cells may wait for an uplink before the VOQs must. */
    private static final int UPLINK_QUEUE_CELLS = 16;

    final int leaf;
    final List<Voq> voqs = new ArrayList<>();

    private final Plant plant;
    private final Hardware hardware;
    private final Hosts hosts;
    private final CellPaths paths;
    private final Alarm uplinksFree;
    private final long uplinkQueuePs;
    private final long resumeBytes;
    private final int firstPort;
    private final long[] heldBytes;
    private final ArrayDeque<Voq> ready = new ArrayDeque<>();
    private long bufferedBytes;
    private long gatePs;

    IngressLeaf(Plant plant, int leaf, Hosts hosts, CellPaths paths) {
        this.plant = plant;
        this.leaf = leaf;
        this.hosts = hosts;
        this.paths = paths;
        hardware = plant.hardware;
        uplinksFree = new Alarm(plant.events, this::release);
        double slowestPsPerByte = plant.mesh.upFrom(leaf).stream()
                .mapToDouble(link -> link.linkPsPerByte)
                .max()
                .orElse(0);
        uplinkQueuePs = (long) (UPLINK_QUEUE_CELLS * hardware.cellBytes() * slowestPsPerByte);
        resumeBytes = resumeBytes(hardware.pauseThresholdBytes());
        firstPort = plant.topology.firstPort(leaf);
        heldBytes = new long[plant.topology.portCount(leaf)];
    }

    /** A paused host is resumed a tenth below the threshold. */
    static long resumeBytes(long pauseThresholdBytes) {
        return pauseThresholdBytes - pauseThresholdBytes / 10;
    }

    void enqueue(Voq voq, Packet packet, long nowPs) {
        if (bufferedBytes + packet.bytes > hardware.bufferBytes()) {
            voq.droppedBytes += packet.bytes;
            hosts.lose(packet, nowPs);
            return;
        }
        voq.add(packet, nowPs);
        bufferedBytes += packet.bytes;
        Port source = packet.flow.source;
        heldBytes[source.id - firstPort] += packet.bytes;
        if (heldBytes[source.id - firstPort] >= hardware.pauseThresholdBytes()
                && plant.scenario.ethernet().pfc()) {
            hosts.pause(source, true, nowPs);
        }
        voq.scheduler.request(voq, nowPs);
    }

    void credit(Voq voq, int bytes, long nowPs) {
        voq.balanceBytes += bytes;
        voq.creditBytes += bytes;
        voq.lastServedPs = nowPs;
        if (voq.scheduler.port.leaf == leaf) {
            while (voq.canSend()) {
                plant.events.add(dequeue(voq, nowPs), nowPs);
            }
        } else if (!voq.ready && voq.canSend()) {
            voq.ready = true;
            ready.add(voq);
            if (!uplinksFree.isPending()) {
                release(nowPs);
            }
        }
    }

    /** Deletes the VOQs that have gone too long without a credit. */
    void runWatchdog(long nowPs) {
        for (Voq voq : voqs) {
            if (voq.packets.bytes() > 0 && nowPs - voq.lastServedPs >= Picos.of(hardware.watchdogNs())) {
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

    private Train dequeue(Voq voq, long nowPs) {
        Train train = paths.newTrain(voq);
        do {
            Packet packet = Objects.requireNonNull(voq.poll(nowPs));
            voq.balanceBytes -= packet.bytes;
            voq.outBytes += packet.bytes;
            train.packets.add(packet);
            free(packet, nowPs);
        } while (hardware.packing() && voq.canSend() && train.packets.bytes() < hardware.creditBytes());
        voq.scheduler.request(voq, nowPs);
        return train;
    }

    private void free(Packet packet, long nowPs) {
        Port source = packet.flow.source;
        bufferedBytes -= packet.bytes;
        heldBytes[source.id - firstPort] -= packet.bytes;
        if (heldBytes[source.id - firstPort] <= resumeBytes) {
            hosts.pause(source, false, nowPs);
        }
    }
}
