package io.fabrictwin.emulator.cells.ethernet;

import io.fabrictwin.emulator.cells.events.Event;
import io.fabrictwin.emulator.cells.hosts.Flow;
import io.fabrictwin.emulator.cells.hosts.Hosts;
import io.fabrictwin.emulator.cells.hosts.Ingress;
import io.fabrictwin.emulator.cells.hosts.Packet;
import io.fabrictwin.emulator.cells.hosts.Switching;
import io.fabrictwin.emulator.cells.network.Link;
import io.fabrictwin.emulator.cells.network.Port;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import io.fabrictwin.emulator.cells.network.SprayGroup;
import io.fabrictwin.schemas.fabric.Transport;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The transports that a scheduled fabric is weighed against, on the same wiring: store-and-forward switches with a queue
 * for each output. A lossless switch counts what it holds from each input. Under ECMP a full input is paused by PFC;
 * under adaptive routing a link sends only against credits for the far end's buffer.
 */
public final class PacketSwitches implements Switching, Ingress {
    private final SimulationContext context;
    private final Hosts hosts;
    private final QueuePolicy policy;
    private final SplittableRandom random;
    private final long hashSeed;
    private final boolean adaptive;
    private final boolean lossless;
    private final int links;

    /** Links by their id, and then ports. Inputs are numbered alike. */
    private final Output[] outputs;

    /** By output: what is queued, with what has been sent and not credited. Adaptive routing scans it for each packet. */
    private final long[] loadBytes;

    private final long[] heldBytes;
    private final boolean[] pausing;
    private final ObjLongConsumer<Packet> atNextSwitch = this::arrive;
    private final ArrayDeque<Signal> spare = new ArrayDeque<>();

    public PacketSwitches(SimulationContext context, Hosts hosts, SplittableRandom random) {
        this.context = context;
        this.hosts = hosts;
        this.random = random;
        policy = new QueuePolicy(context.scenario, hosts.limits.queueBytes, random);
        hashSeed = random.nextLong();
        adaptive = context.scenario.transport() == Transport.ADAPTIVE;
        lossless = adaptive
                || (context.scenario.transport() == Transport.ECMP
                        && context.scenario.ethernet().pfc());
        links = context.graph.links().size();
        outputs = Stream.concat(
                        context.graph.links().stream().map(LinkOutput::new),
                        Arrays.stream(context.ports).map(PortOutput::new))
                .toArray(Output[]::new);
        loadBytes = new long[outputs.length];
        heldBytes = new long[outputs.length];
        pausing = new boolean[outputs.length];
    }

    @Override
    public Ingress ingressOf(Flow flow) {
        return this;
    }

    @Override
    public void receive(Packet packet, long nowPs) {
        packet.input = links + packet.source.id;
        route(packet, packet.source.leaf, true, nowPs);
    }

    @Override
    public void portChanged(Port port, long nowPs) {
        outputs[links + port.id].send(nowPs);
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
        Link cameBy = context.graph.links().get(packet.input);
        if (cameBy.to == packet.destination.leaf) {
            context.totals.cells += context.cellsIn(packet.bytes);
        }
        route(packet, cameBy.to, cameBy.upward, nowPs);
    }

    private void route(Packet packet, int node, boolean mayGoUp, long nowPs) {
        account(packet.input, packet.bytes, nowPs);
        Output output = choose(packet, node, mayGoUp);
        if (output == null || policy.isFull(output.queuedBytes)) {
            context.totals.cellsLost += context.cellsIn(packet.bytes);
            account(packet.input, -packet.bytes, nowPs);
            if (output != null && policy.trims) {
                hosts.trim(packet, linksLeft(packet, node), nowPs);
            } else {
                hosts.lose(packet, nowPs);
            }
            return;
        }
        packet.marked |= policy.marksArrival(output.queuedBytes);
        output.add(packet);
        output.send(nowPs);
    }

    private int linksLeft(Packet packet, int node) {
        int links = 0;
        for (int at = node; at != packet.destination.leaf; links++) {
            Link[] paths = context.routes.toward(at, packet.destination.leaf).links;
            if (paths.length == 0 || links == 2 * context.topology.stages()) {
                return links + 1;
            }
            at = paths[0].to;
        }
        return links;
    }

    private @Nullable Output choose(Packet packet, int node, boolean mayGoUp) {
        if (node == packet.destination.leaf) {
            return outputs[links + packet.destination.id];
        }
        SprayGroup spray = context.routes.toward(node, packet.destination.leaf);
        int[] paths = spray.linkIds;
        if (paths.length == 0 || (!mayGoUp && spray.links[0].upward)) {
            return null;
        }
        if (!adaptive) {
            return outputs[paths[Math.floorMod(hash(packet, node), paths.length)]];
        }
        int first = random.nextInt(paths.length);
        int least = paths[first];
        for (int i = first + 1; i < first + paths.length; i++) {
            int other = paths[i < paths.length ? i : i - paths.length];
            least = loadBytes[other] < loadBytes[least] ? other : least;
        }
        return outputs[least];
    }

    /** The same ports and entropy take the same path for the whole run. The mixing is MurmurHash3's. */
    private long hash(Packet packet, int node) {
        long hash = hashSeed + ((long) packet.source.id << 40) + ((long) packet.destination.id << 20) + node;
        hash += packet.entropy * 0x9e3779b97f4a7c15L;
        hash = (hash ^ (hash >>> 33)) * 0xff51afd7ed558ccdL;
        hash = (hash ^ (hash >>> 33)) * 0xc4ceb9fe1a85ec53L;
        return hash ^ (hash >>> 33);
    }

    /** Notes bytes that came in by an input, or left again, and tells the sender what it needs to know. */
    private void account(int input, int bytes, long nowPs) {
        if (!lossless) {
            return;
        }
        heldBytes[input] += bytes;
        if (adaptive && input < links) {
            if (bytes < 0) {
                signal(outputs[input], false, -bytes, nowPs);
            }
            return;
        }
        long limitBytes = adaptive ? context.hardware.linkBufferBytes() : context.hardware.pauseThresholdBytes();
        boolean pause =
                pausing[input] ? heldBytes[input] > Hosts.resumeBytes(limitBytes) : heldBytes[input] >= limitBytes;
        if (pause != pausing[input]) {
            pausing[input] = pause;
            if (input < links) {
                signal(outputs[input], pause, 0, nowPs);
            } else {
                hosts.pause(context.ports[input - links], pause, nowPs);
            }
        }
    }

    private void signal(Output sender, boolean pause, int creditBytes, long nowPs) {
        Signal signal = spare.isEmpty() ? new Signal(sender) : spare.pop();
        signal.sender = sender;
        signal.pause = pause;
        signal.creditBytes = creditBytes;
        // Events of one slot fire out of time order. A resume that overtook its pause would leave the link paused for
        // ever.
        sender.signalledPs = Math.max(creditBytes > 0 ? 0 : sender.signalledPs, nowPs + context.hopDelayPs);
        context.events.add(signal, sender.signalledPs);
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
        protected void fire(long nowPs) {
            spare.push(this);
            sender.paused = pause;
            sender.uncreditedBytes -= creditBytes;
            loadBytes[sender.id] -= creditBytes;
            sender.send(nowPs);
        }
    }

    /** A queue, linked through its packets. It fires when it has sent one. */
    private abstract class Output extends Event {
        final int id;
        long queuedBytes;
        long uncreditedBytes;
        long signalledPs;
        boolean paused;
        private boolean sending;
        private @Nullable Packet head;
        private @Nullable Packet tail;

        Output(int id) {
            this.id = id;
        }

        final void add(Packet packet) {
            if (tail == null) {
                head = packet;
            } else {
                tail.next = packet;
            }
            tail = packet;
            queuedBytes += packet.bytes;
            loadBytes[id] += packet.bytes;
        }

        final void send(long nowPs) {
            Packet packet = head;
            if (sending || packet == null || !maySend()) {
                return;
            }
            head = packet.next;
            tail = head == null ? null : tail;
            packet.next = null;
            int input = packet.input;
            int bytes = packet.bytes;
            queuedBytes -= bytes;
            loadBytes[id] -= bytes;
            packet.marked |= policy.marksDeparture(queuedBytes, id >= links);
            long freePs = transmit(packet, nowPs);
            sending = true;
            context.events.add(this, freePs);
            account(input, -bytes, nowPs);
        }

        @Override
        protected final void fire(long nowPs) {
            sending = false;
            send(nowPs);
        }

        abstract boolean maySend();

        /** Returns when the output is free again. */
        abstract long transmit(Packet packet, long nowPs);
    }

    private final class LinkOutput extends Output {
        private final Link link;

        LinkOutput(Link link) {
            super(link.id);
            this.link = link;
        }

        @Override
        boolean maySend() {
            return !paused && uncreditedBytes < context.hardware.linkBufferBytes();
        }

        @Override
        long transmit(Packet packet, long nowPs) {
            long sentPs = nowPs + (long) (packet.bytes * link.psPerByte);
            long arrivalPs = sentPs + context.hopDelayPs;
            int cells = context.cellsIn(packet.bytes);
            link.sentBytes += packet.bytes;
            link.sentCells += cells;
            if (link.hasFaults && context.losses.loses(link, packet.bytes, cells, true, nowPs, arrivalPs)) {
                hosts.lose(packet, arrivalPs);
            } else {
                uncreditedBytes += adaptive ? packet.bytes : 0;
                loadBytes[id] += adaptive ? packet.bytes : 0;
                packet.input = link.id;
                packet.arrival = atNextSwitch;
                context.events.add(packet, arrivalPs);
            }
            return sentPs;
        }
    }

    private final class PortOutput extends Output {
        private final Port port;

        PortOutput(Port port) {
            super(links + port.id);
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
            hosts.deliver(packet, sentPs + 2 * context.leafDelayPs);
            return sentPs;
        }
    }
}
