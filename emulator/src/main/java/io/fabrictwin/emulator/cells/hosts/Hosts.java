package io.fabrictwin.emulator.cells.hosts;

import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.cells.events.Timer;
import io.fabrictwin.emulator.cells.network.Port;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import io.fabrictwin.emulator.scenario.Ethernet;
import io.fabrictwin.schemas.fabric.Transport;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All the hosts of a run. Jobs open flows here, and the fabric says here what became of each packet. */
public final class Hosts {
    /** A slow host sends a pause and a resume for about this much that it takes. */
    private static final double BYTES_PER_PAUSE = 65_536;

    public final PacketLimits limits;
    final int packetBytes;

    private final SimulationContext context;
    private final Nic[] nics;
    private final @Nullable UecReceiver[] uecReceivers;
    private final ArrayDeque<Packet> spare = new ArrayDeque<>();
    private @Nullable Switching switching;

    public Hosts(SimulationContext context) {
        this.context = context;
        limits = new PacketLimits(context);
        packetBytes = context.hardware.packetBytes();
        nics = Arrays.stream(context.ports)
                .map(port -> new Nic(this, context, port))
                .toArray(Nic[]::new);
        uecReceivers = new UecReceiver[nics.length];
    }

    /** A paused sender is resumed a tenth below the threshold. */
    public static long resumeBytes(long pauseThresholdBytes) {
        return pauseThresholdBytes - pauseThresholdBytes / 10;
    }

    public void attach(Switching fabric) {
        switching = fabric;
    }

    /** Opens a flow with the protocol of the scenario's transport. */
    public Flow open(Flow.Id id, Flow.Listener listener) {
        Nic nic = nics[id.source().id];
        return switch (context.scenario.transport()) {
            case SCHEDULED, ADAPTIVE -> new FixedDelayFlow(id, nic, listener);
            case ECMP, ECMP_LOSSY -> openRoce(id, nic, listener);
            case UEC -> new UecFlow(id, nic, listener, uecReceiver(id.destination()));
        };
    }

    /** Pauses or resumes a host, with a PFC frame. The packet that it is sending is finished. */
    public void pause(Port port, boolean paused, long nowPs) {
        nics[port.id].pause(paused, nowPs);
    }

    public void portChanged(Port port, long nowPs) {
        nics[port.id].send(nowPs);
    }

    /** For how long a host has been paused so far. */
    public long pausedPs(Port port, long nowPs) {
        return nics[port.id].pausedPs(nowPs);
    }

    /** The time in pauses that have not yet ended. */
    public long stillPausedPs(long nowPs) {
        return Arrays.stream(nics).mapToLong(nic -> nic.pausedForPs(nowPs)).sum();
    }

    /** A packet will have wholly left its egress port at that time. */
    public void deliver(Packet packet, long atPs) {
        Flow flow = packet.flow;
        Port port = flow.destination;
        port.outBytes += packet.bytes;
        if (port.accepted < 1) {
            port.pfcInFrames += 2 * packet.bytes / BYTES_PER_PAUSE;
            port.pausedByHostPs +=
                    port.drains() ? port.sendingPs(packet.bytes) - (long) (packet.bytes * port.psPerByte) : 0;
        }
        context.totals.recordLatency(port, atPs - packet.receivedPs);
        context.totals.reorderedPackets += packet.sequence < flow.highestArrived ? 1 : 0;
        flow.highestArrived = Math.max(flow.highestArrived, packet.sequence);
        if (packet.marked && flow.dcqcn != null) {
            flow.dcqcn.notice(atPs + Picos.of(context.hardware.pathDelayNs(2)));
        }
        flow.arrived(packet, atPs);
    }

    public void lose(Packet packet, long nowPs) {
        context.totals.lostBytes += packet.bytes;
        packet.flow.lost(packet, nowPs);
    }

    /** A switch so many links from the packet's egress leaf has cut its payload off. */
    public void trim(Packet packet, int linksLeft, long nowPs) {
        context.totals.lostBytes += packet.bytes;
        packet.flow.trimmed(packet, linksLeft, nowPs);
    }

    Ingress ingressOf(Flow flow) {
        return Objects.requireNonNull(switching).ingressOf(flow);
    }

    Packet newPacket(Flow flow) {
        Packet packet = spare.isEmpty() ? new Packet(flow) : spare.pop();
        packet.flow = flow;
        packet.source = flow.source;
        packet.destination = flow.destination;
        packet.entropy = flow.queuePair;
        packet.resent = false;
        return packet;
    }

    void recycle(Packet packet) {
        spare.push(packet);
    }

    private Flow openRoce(Flow.Id id, Nic nic, Flow.Listener listener) {
        Ethernet ethernet = context.scenario.ethernet();
        Flow flow;
        if (ethernet.recovery() == Ethernet.Recovery.GO_BACK_N) {
            flow = new GoBackNFlow(id, nic, listener);
        } else if (ethernet.recovery() != null || context.scenario.transport() == Transport.ECMP_LOSSY) {
            flow = new SelectiveRoceFlow(id, nic, listener);
        } else {
            flow = new FixedDelayFlow(id, nic, listener);
        }
        if (ethernet.ecn()) {
            flow.dcqcn = new Dcqcn(new Timer(context.events, flow::takeTurn));
        }
        return flow;
    }

    private @Nullable UecReceiver uecReceiver(Port port) {
        if (uecReceivers[port.id] == null && context.scenario.ethernet().uecControl() != Ethernet.UecControl.SENDER) {
            uecReceivers[port.id] = new UecReceiver(context, port);
        }
        return uecReceivers[port.id];
    }
}
