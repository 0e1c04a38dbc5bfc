package io.fabrictwin.emulator.cells.scheduled;

import io.fabrictwin.emulator.cells.events.Event;
import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.cells.events.Timer;
import io.fabrictwin.emulator.cells.hosts.Hosts;
import io.fabrictwin.emulator.cells.hosts.Packet;
import io.fabrictwin.emulator.cells.hosts.PacketQueue;
import io.fabrictwin.emulator.cells.network.Port;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One egress port: it grants a credit to each requesting VOQ in turn, at the pace of the port, and sends what comes. */
final class CreditScheduler {
    final Port port;

    private final SimulationContext context;
    private final Hosts hosts;
    private final CellPaths paths;
    private final EgressLeaf leaf;
    private final Timer nextGrant;
    private final long toleratedPs;
    private final ArrayDeque<Credit> spare;
    private @Nullable Voq firstRequest;
    private @Nullable Voq lastRequest;

    /** What was already on its way when the host stalled. */
    private final PacketQueue held = new PacketQueue();

    private long grantFreePs;
    private long portFreePs;

    /** A credit on its way to a VOQ. All the schedulers draw on one stock of them. */
    static final class Credit extends Event {
        private final ArrayDeque<Credit> spare;
        Voq voq;
        int bytes;
        int deletions;

        Credit(Voq voq, ArrayDeque<Credit> spare) {
            this.spare = spare;
            this.voq = voq;
        }

        @Override
        protected void fire(long nowPs) {
            spare.push(this);
            if (deletions == voq.deletions) {
                voq.ingress.credit(voq, bytes, nowPs);
            }
        }
    }

    CreditScheduler(
            SimulationContext context,
            Port port,
            Hosts hosts,
            CellPaths paths,
            EgressLeaf leaf,
            ArrayDeque<Credit> spare) {
        this.spare = spare;
        this.context = context;
        this.port = port;
        this.hosts = hosts;
        this.paths = paths;
        this.leaf = leaf;
        nextGrant = new Timer(context.events, this::grant);
        toleratedPs = 4 * Picos.of(context.hardware.creditDelayNs(2 * context.topology.stages()))
                + port.sendingPs(8L * Math.max(context.hardware.packetBytes(), context.hardware.creditBytes()));
    }

    /** Sends a request for the VOQ, if it wants credit and has not asked already. */
    void request(Voq voq, long nowPs) {
        if (voq.requesting || voq.isSatisfied()) {
            return;
        }
        if (voq.owedBytes > 0) {
            voq.requesting = true;
            context.events.add(voq, nowPs + voq.creditDelayPs);
        } else if (voq.unannounced != null) {
            voq.requesting = true;
            context.events.add(voq, Math.max(nowPs, voq.unannounced.receivedPs + voq.creditDelayPs));
        }
    }

    void requested(Voq voq, long nowPs) {
        addRequest(voq);
        wake(nowPs);
    }

    /** Passes on the VOQ's batches that have arrived, unless an earlier one has not. */
    void reassemble(Voq voq, long nowPs) {
        for (CellBatch batch = voq.oldestInFlight; batch != null && batch.arrived; batch = voq.oldestInFlight) {
            voq.oldestInFlight = batch.next;
            voq.newestInFlight = batch.next == null ? null : voq.newestInFlight;
            context.totals.cells += batch.broken ? 0 : batch.cells;
            for (Packet packet = batch.first; packet != null; packet = batch.first) {
                batch.first = packet.next;
                packet.next = null;
                if (batch.broken) {
                    hosts.lose(packet, nowPs);
                } else {
                    send(packet, nowPs);
                }
            }
            paths.recycle(batch);
        }
    }

    void portChanged(long nowPs) {
        while (held.bytes() > 0 && (port.drains() || !port.up)) {
            send(Objects.requireNonNull(held.poll()), nowPs);
        }
        wake(nowPs);
    }

    private void send(Packet packet, long nowPs) {
        if (!port.up) {
            hosts.lose(packet, nowPs);
        } else if (!port.drains()) {
            held.add(packet);
        } else {
            portFreePs = Math.max(portFreePs, nowPs + 2 * context.leafDelayPs) + port.sendingPs(packet.bytes);
            hosts.deliver(packet, portFreePs);
        }
    }

    private void addRequest(Voq voq) {
        voq.nextRequest = null;
        if (lastRequest == null) {
            firstRequest = voq;
        } else {
            lastRequest.nextRequest = voq;
        }
        lastRequest = voq;
    }

    private void wake(long nowPs) {
        if (nextGrant.isPending() || firstRequest == null) {
            return;
        }
        if (grantFreePs > nowPs) {
            nextGrant.set(grantFreePs);
        } else {
            grant(nowPs);
        }
    }

    private void grant(long nowPs) {
        while (port.drains() && firstRequest != null) {
            Voq voq = firstRequest;
            firstRequest = voq.nextRequest;
            lastRequest = firstRequest == null ? null : lastRequest;
            voq.announce(nowPs);
            // The request of a leaf that is cut off is dropped; it asks again when the routes change.
            boolean reachable = context.routes.connects(voq.ingress.leaf, port.leaf);
            boolean granted = reachable && voq.owedBytes > 0 && !voq.isSatisfied();
            if (granted) {
                issue(voq, nowPs);
            }
            voq.requesting = granted && voq.owedBytes > 0;
            if (voq.requesting) {
                addRequest(voq);
            } else if (reachable) {
                request(voq, nowPs);
            }
            if (granted) {
                if (firstRequest != null) {
                    nextGrant.set(grantFreePs);
                }
                return;
            }
        }
    }

    private void issue(Voq voq, long nowPs) {
        Credit credit = spare.isEmpty() ? new Credit(voq, spare) : spare.pop();
        credit.voq = voq;
        credit.deletions = voq.deletions;
        credit.bytes = (int) Math.min(voq.owedBytes, context.hardware.creditBytes());
        voq.owedBytes -= credit.bytes;
        long sentPs = voq.ingress.leaf == port.leaf ? nowPs : leaf.reserve(credit.bytes, nowPs);
        context.events.add(credit, sentPs + voq.creditDelayPs);
        long backloggedPs = portFreePs - 2 * context.leafDelayPs - toleratedPs;
        grantFreePs = Math.max(nowPs + port.sendingPs(credit.bytes), Math.max(sentPs, backloggedPs));
    }
}
