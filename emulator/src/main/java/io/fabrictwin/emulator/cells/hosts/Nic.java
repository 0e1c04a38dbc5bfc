package io.fabrictwin.emulator.cells.hosts;

import io.fabrictwin.emulator.cells.network.Port;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** A host's side of one port: it sends a packet of each flow in turn, and obeys pauses. */
final class Nic {
    static final ObjLongConsumer<Packet> SENT = (packet, nowPs) -> packet.flow.nic.sent(packet, nowPs);

    final Hosts hosts;
    final SimulationContext context;
    private final Port port;
    private @Nullable Flow first;
    private @Nullable Flow last;
    private int flowsInTurn;
    private boolean sending;
    private boolean paused;
    private long pausedSincePs;
    private long earlierPausesPs;

    Nic(Hosts hosts, SimulationContext context, Port port) {
        this.hosts = hosts;
        this.context = context;
        this.port = port;
    }

    void add(Flow flow, long nowPs) {
        flow.nextInTurn = null;
        if (last == null) {
            first = flow;
        } else {
            last.nextInTurn = flow;
        }
        last = flow;
        flowsInTurn++;
        send(nowPs);
    }

    int flowsInTurn() {
        return flowsInTurn;
    }

    void pause(boolean pause, long nowPs) {
        if (paused != pause) {
            context.totals.pausedPs += pausedForPs(nowPs);
            earlierPausesPs += pausedForPs(nowPs);
            paused = pause;
            pausedSincePs = nowPs;
            port.pfcOutFrames++;
            send(nowPs);
        }
    }

    long pausedPs(long nowPs) {
        return earlierPausesPs + pausedForPs(nowPs);
    }

    /** The length so far of a host's pause that has not ended. */
    long pausedForPs(long nowPs) {
        return paused && !port.internal ? Math.max(0, nowPs - pausedSincePs) : 0;
    }

    void send(long nowPs) {
        while (!sending && !paused && port.up && first != null) {
            Flow flow = first;
            first = flow.nextInTurn;
            last = first == null ? null : last;
            flowsInTurn--;
            if (flow.isReady()) {
                transmit(flow, nowPs);
            } else {
                flow.turnEnded(nowPs);
            }
        }
    }

    private void transmit(Flow flow, long nowPs) {
        sending = true;
        Packet packet = flow.nextPacket();
        packet.arrival = SENT;
        packet.marked = false;
        long sendingPs = (long) (packet.bytes * port.psPerByte);
        if (flow.dcqcn != null) {
            flow.dcqcn.sent(nowPs, sendingPs);
        }
        context.events.add(packet, nowPs + sendingPs);
    }

    private void sent(Packet packet, long nowPs) {
        Flow flow = packet.flow;
        packet.receivedPs = nowPs;
        context.totals.sentBytes += packet.bytes;
        if (!port.faults.isEmpty() && context.losses.loses(port, context.cellsIn(packet.bytes), nowPs)) {
            hosts.lose(packet, nowPs);
        } else {
            port.inBytes += packet.bytes;
            if (flow.ingress == null) {
                flow.ingress = hosts.ingressOf(flow);
            }
            flow.ingress.receive(packet, nowPs);
        }
        flow.turnEnded(nowPs);
        sending = false;
        send(nowPs);
    }
}
