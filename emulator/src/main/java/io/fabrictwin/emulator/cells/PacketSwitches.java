package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.scenario.Ethernet;
import io.fabrictwin.schemas.fabric.Transport;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The transports that a scheduled fabric is weighed against, on the same wiring: store-and-forward switches with a queue
 * for each output. Each counts what it holds from each input. Under ECMP a full input is paused by PFC, or else a full
 * output drops; under adaptive routing a link sends only against credits for the far end's buffer.
 */
final class PacketSwitches implements Switching {
    /** The chance of a mark as a queue reaches {@code ecn-max-bytes}. */
    private static final double MAX_MARKING = 0.2;

    private final Plant plant;
    private final Hosts hosts;
    private final Ethernet ethernet;
    private final SplittableRandom random;
    private final long hashSeed;
    private final boolean adaptive;
    private final int channels;

    /** Channels by their id, and then ports. Inputs are numbered alike. */
    private final Output[] outputs;

    private final long[] heldBytes;
    private final boolean[] pausing;
    private final ObjLongConsumer<Packet> atNextSwitch = this::arrive;
    private final ArrayDeque<Signal> spare = new ArrayDeque<>();

    PacketSwitches(Plant plant, Hosts hosts, SplittableRandom random) {
        this.plant = plant;
        this.hosts = hosts;
        this.random = random;
        ethernet = plant.scenario.ethernet();
        hashSeed = random.nextLong();
        adaptive = plant.scenario.transport() == Transport.ADAPTIVE;
        channels = plant.mesh.channels().size();
        outputs = Stream.concat(
                        plant.mesh.channels().stream().map(LinkOutput::new),
                        Arrays.stream(plant.ports).map(PortOutput::new))
                .toArray(Output[]::new);
        heldBytes = new long[outputs.length];
        pausing = new boolean[outputs.length];
    }

    @Override
    public void receive(Packet packet, long nowPs) {
        packet.input = channels + packet.flow.source.id;
        route(packet, packet.flow.source.leaf, true, nowPs);
    }

    @Override
    public void portChanged(Port port, long nowPs) {
        outputs[channels + port.id].send(nowPs);
    }

    @Override
    public void routesChanged(long nowPs) {
        // Each packet is routed as it comes, and what waits for a dead link is lost as it is sent.
    }

    @Override
    public void leafLost(int leaf, long nowPs) {
        // Its ports and links are down, which loses what it holds.
    }

    private void arrive(Packet packet, long nowPs) {
        Channel cameBy = plant.mesh.channels().get(packet.input);
        if (cameBy.to == packet.flow.destination.leaf) {
            plant.tally.cells += plant.cellsIn(packet.bytes);
        }
        route(packet, cameBy.to, cameBy.upward, nowPs);
    }

    private void route(Packet packet, int node, boolean mayGoUp, long nowPs) {
        account(packet.input, packet.bytes, nowPs);
        Output output = choose(packet.flow, node, mayGoUp);
        long queuedBytes = output == null ? 0 : output.queue.bytes();
        if (output == null || (!adaptive && !ethernet.pfc() && queuedBytes >= plant.hardware.pauseThresholdBytes())) {
            plant.tally.cellsLost += plant.cellsIn(packet.bytes);
            account(packet.input, -packet.bytes, nowPs);
            hosts.lose(packet, nowPs);
            return;
        }
        if (packet.flow.rateControl != null && queuedBytes > ethernet.ecnMinBytes()) {
            double fill =
                    (double) (queuedBytes - ethernet.ecnMinBytes()) / (ethernet.ecnMaxBytes() - ethernet.ecnMinBytes());
            packet.marked |= fill > 1 || random.nextDouble() < MAX_MARKING * fill;
        }
        output.queue.add(packet);
        output.send(nowPs);
    }

    private @Nullable Output choose(Flow flow, int node, boolean mayGoUp) {
        if (node == flow.destination.leaf) {
            return outputs[channels + flow.destination.id];
        }
        Channel[] paths = plant.routes.toward(node, flow.destination.leaf).channels;
        if (paths.length == 0 || (paths[0].upward && !mayGoUp)) {
            return null;
        }
        if (!adaptive) {
            return outputs[paths[Math.floorMod(hash(flow, node), paths.length)].id];
        }
        int first = random.nextInt(paths.length);
        Output least = outputs[paths[first].id];
        for (int i = 1; i < paths.length; i++) {
            Output other = outputs[paths[(first + i) % paths.length].id];
            least = other.loadBytes() < least.loadBytes() ? other : least;
        }
        return least;
    }

    /** A pair of ports keeps one connection, and so one path, for the whole run. The mixing is MurmurHash3's. */
    private long hash(Flow flow, int node) {
        long hash = hashSeed + ((long) flow.source.id << 40) + ((long) flow.destination.id << 20) + node;
        hash = (hash ^ (hash >>> 33)) * 0xff51afd7ed558ccdL;
        hash = (hash ^ (hash >>> 33)) * 0xc4ceb9fe1a85ec53L;
        return hash ^ (hash >>> 33);
    }

    /** Notes bytes that came in by an input, or left again, and tells the sender what it needs to know. */
    private void account(int input, int bytes, long nowPs) {
        heldBytes[input] += bytes;
        if (adaptive && input < channels) {
            if (bytes < 0) {
                signal(outputs[input], false, -bytes, nowPs);
            }
            return;
        }
        long limitBytes = adaptive ? plant.hardware.linkBufferBytes() : plant.hardware.pauseThresholdBytes();
        boolean pause = (adaptive || ethernet.pfc())
                && (pausing[input]
                        ? heldBytes[input] > IngressLeaf.resumeBytes(limitBytes)
                        : heldBytes[input] >= limitBytes);
        if (pause != pausing[input]) {
            pausing[input] = pause;
            if (input < channels) {
                signal(outputs[input], pause, 0, nowPs);
            } else {
                hosts.pause(plant.ports[input - channels], pause, nowPs);
            }
        }
    }

    private void signal(Output sender, boolean pause, int creditBytes, long nowPs) {
        Signal signal = spare.isEmpty() ? new Signal(sender) : spare.pop();
        signal.sender = sender;
        signal.pause = pause;
        signal.creditBytes = creditBytes;
        plant.events.add(signal, nowPs + plant.hopDelayPs);
    }

    /** A pause, a resume or a link credit, on its way back over a link. */
    private final class Signal extends Event {
        Output sender;
        boolean pause;
        int creditBytes;

        Signal(Output sender) {
            this.sender = sender;
        }

        @Override
        void fire(long nowPs) {
            spare.push(this);
            sender.paused = pause;
            sender.uncreditedBytes -= creditBytes;
            sender.send(nowPs);
        }
    }

    private abstract class Output {
        final PacketList queue = new PacketList();
        boolean paused;
        long uncreditedBytes;

        private final Alarm sent = new Alarm(plant.events, this::send);

        final long loadBytes() {
            return queue.bytes() + uncreditedBytes;
        }

        final void send(long nowPs) {
            if (sent.isPending() || queue.bytes() == 0 || !maySend()) {
                return;
            }
            Packet packet = Objects.requireNonNull(queue.poll());
            int input = packet.input;
            int bytes = packet.bytes;
            sent.set(transmit(packet, nowPs));
            account(input, -bytes, nowPs);
        }

        abstract boolean maySend();

        /** Returns when the output is free again. */
        abstract long transmit(Packet packet, long nowPs);
    }

    private final class LinkOutput extends Output {
        private final Channel channel;

        LinkOutput(Channel channel) {
            this.channel = channel;
        }

        @Override
        boolean maySend() {
            return !paused && uncreditedBytes < plant.hardware.linkBufferBytes();
        }

        @Override
        long transmit(Packet packet, long nowPs) {
            long sentPs = nowPs + (long) (packet.bytes * channel.psPerByte);
            long arrivalPs = sentPs + plant.hopDelayPs;
            int cells = plant.cellsIn(packet.bytes);
            channel.sentBytes += packet.bytes;
            channel.sentCells += cells;
            if (channel.troubled && plant.losses.strike(channel, packet.bytes, cells, true, nowPs, arrivalPs)) {
                hosts.lose(packet, arrivalPs);
            } else {
                uncreditedBytes += adaptive ? packet.bytes : 0;
                packet.input = channel.id;
                packet.arrival = atNextSwitch;
                plant.events.add(packet, arrivalPs);
            }
            return sentPs;
        }
    }

    private final class PortOutput extends Output {
        private final Port port;

        PortOutput(Port port) {
            this.port = port;
        }

        @Override
        boolean maySend() {
            return port.drains() || !port.up;
        }

        @Override
        long transmit(Packet packet, long nowPs) {
            if (!port.up) {
                hosts.lose(packet, nowPs);
                return nowPs;
            }
            long sentPs = nowPs + port.sendingPs(packet.bytes);
            hosts.deliver(packet, sentPs + 2 * plant.leafDelayPs);
            return sentPs;
        }
    }
}
