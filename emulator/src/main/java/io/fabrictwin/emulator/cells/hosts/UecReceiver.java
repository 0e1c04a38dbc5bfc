package io.fabrictwin.emulator.cells.hosts;

import io.fabrictwin.emulator.cells.events.Timer;
import io.fabrictwin.emulator.cells.network.Port;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import java.util.ArrayDeque;

/** Ultra Ethernet's receiver congestion control at one port: credits to each asking sender in turn, at the port's pace. */
final class UecReceiver {
    private static final int PACKETS_PER_CREDIT = 4;

    /** A little under the port's speed, so that the queue left by senders' first windows drains. */
    private static final double PACE = 0.99;

    private final Port port;
    private final int creditBytes;
    private final ArrayDeque<UecFlow> asking = new ArrayDeque<>();
    private final Timer nextGrant;
    private long freePs;

    UecReceiver(SimulationContext context, Port port) {
        this.port = port;
        creditBytes = PACKETS_PER_CREDIT * context.hardware.packetBytes();
        nextGrant = new Timer(context.events, this::grant);
    }

    void request(UecFlow flow, int bytes, long atPs) {
        if (bytes > 0) {
            if (flow.owedBytes == 0) {
                asking.add(flow);
            }
            flow.owedBytes += bytes;
            nextGrant.set(Math.max(atPs, freePs));
        }
    }

    private void grant(long nowPs) {
        UecFlow flow = asking.remove();
        int bytes = (int) Math.min(flow.owedBytes, creditBytes);
        flow.owedBytes -= bytes;
        if (flow.owedBytes > 0) {
            asking.add(flow);
        }
        flow.sendCredit(bytes, nowPs);
        freePs = nowPs + (long) ((port.drains() ? (double) port.sendingPs(bytes) : bytes * port.psPerByte) / PACE);
        if (!asking.isEmpty()) {
            nextGrant.set(freePs);
        }
    }
}
