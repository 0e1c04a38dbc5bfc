package io.fabrictwin.emulator.cells.hosts;

import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import io.fabrictwin.emulator.scenario.Ethernet;
import io.fabrictwin.schemas.fabric.Transport;
import java.util.Arrays;
import java.util.Objects;

/** The round trips of a fabric of packet switches, and the queue size and timeout that follow from them. */
public final class PacketLimits {
    /** Where delays are tiny, a queue of one round trip's data would hold nothing. */
    private static final int LEAST_QUEUE_PACKETS = 8;

    /** What an output holds before it drops or trims. */
    public final long queueBytes;

    /** The idle round trip of the longest path, and what a port sends in it. */
    final long roundTripPs;

    final double bdpBytes;
    final long timeoutPs;

    private final SimulationContext context;
    private final double portPsPerByte;
    private final double linkPsPerByte;

    PacketLimits(SimulationContext context) {
        this.context = context;
        portPsPerByte = Arrays.stream(context.ports)
                .mapToDouble(port -> port.psPerByte)
                .min()
                .orElseThrow();
        linkPsPerByte = context.graph.links().stream()
                .mapToDouble(link -> link.linkPsPerByte)
                .min()
                .orElse(0);
        int links = 2 * context.topology.stages();
        roundTripPs = roundTripPs(links, portPsPerByte, portPsPerByte);
        bdpBytes = roundTripPs / portPsPerByte;
        Ethernet ethernet = context.scenario.ethernet();
        long ownBytes = context.scenario.transport() == Transport.UEC
                ? Math.max((long) bdpBytes, (long) LEAST_QUEUE_PACKETS * context.hardware.packetBytes())
                : context.hardware.pauseThresholdBytes();
        queueBytes = Objects.requireNonNullElse(ethernet.queueBytes(), ownBytes);
        // Twice the wait in full queues all along the path, so that a packet which is only late is not resent.
        double fullQueuesPs = queueBytes * (links * linkPsPerByte + portPsPerByte);
        Long timeoutNs = ethernet.timeoutNs();
        timeoutPs = timeoutNs == null
                ? roundTripPs + (long) Math.min(Picos.NEVER / 8.0, 2 * fullQueuesPs)
                : Picos.of(timeoutNs);
    }

    /** How long an ACK, a NACK or a credit takes. They go ahead of data, and are never lost. */
    long answerDelayPs(Flow flow) {
        return Picos.of(context.hardware.pathDelayNs(linksOf(flow)));
    }

    /** From the first bit of a full packet to its ACK, on an idle path. */
    long roundTripPs(Flow flow) {
        return roundTripPs(linksOf(flow), flow.source.psPerByte, flow.destination.psPerByte);
    }

    private int linksOf(Flow flow) {
        return context.routes.links(flow.source.leaf, flow.destination.leaf);
    }

    private long roundTripPs(int links, double inPsPerByte, double outPsPerByte) {
        double sendingPs = context.hardware.packetBytes() * (inPsPerByte + links * linkPsPerByte + outPsPerByte);
        return 2 * Picos.of(context.hardware.pathDelayNs(links)) + (long) sendingPs;
    }
}
