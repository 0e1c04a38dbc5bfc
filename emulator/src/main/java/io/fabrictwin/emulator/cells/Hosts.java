package io.fabrictwin.emulator.cells;

import io.fabrictwin.schemas.fabric.Transport;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.function.ObjLongConsumer;

/** The hosts' side of every port: it sends a packet of each flow in turn, obeys pauses, and sends again what is lost. */
final class Hosts {
    private static final long RESEND_AFTER_PS = 100_000_000;

    /** A slow host sends a pause and a resume for about this much that it takes. */
    private static final double BYTES_PER_PAUSE = 65_536;

    private final Plant plant;
    private final Host[] hosts;
    private final boolean rateControlled;
    private final ArrayDeque<Packet> spare = new ArrayDeque<>();
    private ObjLongConsumer<Packet> fabric = (packet, nowPs) -> {};

    Hosts(Plant plant) {
        this.plant = plant;
        hosts = Arrays.stream(plant.ports).map(Host::new).toArray(Host[]::new);
        rateControlled = plant.scenario.transport() == Transport.ECMP
                && plant.scenario.ethernet().ecn();
    }

    void connect(Switching switching) {
        fabric = switching::receive;
    }

    void offer(Flow flow, long bytes, long nowPs) {
        flow.unsentBytes += bytes;
        if (!flow.waiting) {
            flow.waiting = true;
            hosts[flow.source.id].take(flow, nowPs);
        }
    }

    /** Pauses or resumes a host, with a PFC frame. The packet that it is sending is finished. */
    void pause(Port port, boolean paused, long nowPs) {
        Host host = hosts[port.id];
        if (host.paused != paused) {
            host.paused = paused;
            port.pfcOutFrames++;
            plant.tally.pausedPs += paused ? 0 : Math.max(0, nowPs - host.pausedSincePs);
            host.pausedSincePs = nowPs;
            host.send(nowPs);
        }
    }

    void portChanged(Port port, long nowPs) {
        hosts[port.id].send(nowPs);
    }

    /** The time in pauses that have not yet ended. */
    long stillPausedPs(long nowPs) {
        return Arrays.stream(hosts)
                .mapToLong(host -> host.paused ? Math.max(0, nowPs - host.pausedSincePs) : 0)
                .sum();
    }

    /** A packet will have wholly left its egress port at that time. */
    void deliver(Packet packet, long atPs) {
        Flow flow = packet.flow;
        Port port = flow.destination;
        port.outBytes += packet.bytes;
        if (port.accepted < 1) {
            port.pfcInFrames += 2 * packet.bytes / BYTES_PER_PAUSE;
        }
        plant.tally.delivered(packet, atPs);
        plant.tally.reorderedPackets += packet.sequence < flow.highestDelivered ? 1 : 0;
        flow.highestDelivered = Math.max(flow.highestDelivered, packet.sequence);
        if (packet.marked && flow.rateControl != null) {
            flow.rateControl.notice(atPs + Picos.of(plant.hardware.pathDelayNs(2)));
        }
        flow.deliveredBytes += packet.bytes;
        spare.push(packet);
        flow.onDelivered(atPs);
    }

    void lose(Packet packet, long nowPs) {
        Flow flow = packet.flow;
        int bytes = packet.bytes;
        plant.tally.lostBytes += bytes;
        spare.push(packet);
        plant.events.at(nowPs + RESEND_AFTER_PS, laterPs -> offer(flow, bytes, laterPs));
    }

    private final class Host {
        private final Port port;
        private final ArrayDeque<Flow> flows = new ArrayDeque<>();
        private final ObjLongConsumer<Packet> arrival = this::arrived;
        private boolean sending;
        private boolean paused;
        private long pausedSincePs;

        Host(Port port) {
            this.port = port;
        }

        void take(Flow flow, long nowPs) {
            if (rateControlled && flow.rateControl == null) {
                flow.rateControl = new RateControl(new Alarm(plant.events, laterPs -> take(flow, laterPs)));
            }
            if (flow.rateControl != null && flow.rateControl.earliestPs > nowPs) {
                flow.rateControl.resume.set(flow.rateControl.earliestPs);
            } else {
                flows.add(flow);
                send(nowPs);
            }
        }

        void send(long nowPs) {
            if (sending || paused || !port.up || flows.isEmpty()) {
                return;
            }
            sending = true;
            Flow flow = flows.remove();
            Packet packet = spare.isEmpty() ? new Packet(flow, arrival) : spare.pop();
            packet.flow = flow;
            packet.arrival = arrival;
            packet.bytes = (int) Math.min(flow.unsentBytes, plant.hardware.packetBytes());
            packet.sequence = flow.nextSequence++;
            packet.marked = false;
            flow.unsentBytes -= packet.bytes;
            long sendingPs = (long) (packet.bytes * port.psPerByte);
            if (flow.rateControl != null) {
                flow.rateControl.sent(nowPs, sendingPs);
            }
            plant.events.add(packet, nowPs + sendingPs);
        }

        private void arrived(Packet packet, long nowPs) {
            Flow flow = packet.flow;
            packet.receivedPs = nowPs;
            plant.tally.sentBytes += packet.bytes;
            if (!port.faults.isEmpty() && plant.losses.strike(port, plant.cellsIn(packet.bytes), nowPs)) {
                lose(packet, nowPs);
            } else {
                port.inBytes += packet.bytes;
                fabric.accept(packet, nowPs);
            }
            if (flow.unsentBytes > 0) {
                take(flow, nowPs);
            } else {
                flow.waiting = false;
                flow.onSent(nowPs);
            }
            sending = false;
            send(nowPs);
        }
    }
}
