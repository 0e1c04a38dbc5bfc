package io.fabrictwin.emulator.cells;

import java.util.ArrayDeque;
import java.util.Objects;

/** One egress port: it grants a credit to each requesting VOQ in turn, at the pace of the port, and sends what comes. */
final class CreditScheduler {
    final Port port;

    private final Plant plant;
    private final Hosts hosts;
    private final CellPaths paths;
    private final EgressLeaf leaf;
    private final Alarm nextGrant;
    private final long toleratedPs;
    private final ArrayDeque<Voq> requests = new ArrayDeque<>();
    private final ArrayDeque<Credit> spare = new ArrayDeque<>();

    /** What was already on its way when the host stalled. */
    private final PacketList held = new PacketList();

    private long grantFreePs;
    private long portFreePs;

    private final class Credit extends Event {
        Voq voq;
        int bytes;
        int deletions;

        Credit(Voq voq) {
            this.voq = voq;
        }

        @Override
        void fire(long nowPs) {
            spare.push(this);
            if (deletions == voq.deletions) {
                voq.ingress.credit(voq, bytes, nowPs);
            }
        }
    }

    CreditScheduler(Plant plant, Port port, Hosts hosts, CellPaths paths, EgressLeaf leaf) {
        this.plant = plant;
        this.port = port;
        this.hosts = hosts;
        this.paths = paths;
        this.leaf = leaf;
        nextGrant = new Alarm(plant.events, this::grant);
        toleratedPs = 4 * Picos.of(plant.hardware.creditDelayNs(2 * plant.topology.stages()))
                + port.sendingPs(8L * Math.max(plant.hardware.packetBytes(), plant.hardware.creditBytes()));
    }

    /** Sends a request for the VOQ, if it wants credit and has not asked already. */
    void request(Voq voq, long nowPs) {
        if (voq.requesting || voq.isSatisfied()) {
            return;
        }
        if (voq.owedBytes > 0) {
            voq.requesting = true;
            plant.events.add(voq, nowPs + voq.creditDelayPs);
        } else if (voq.unannounced != null) {
            voq.requesting = true;
            plant.events.add(voq, Math.max(nowPs, voq.unannounced.receivedPs + voq.creditDelayPs));
        }
    }

    void requested(Voq voq, long nowPs) {
        requests.add(voq);
        wake(nowPs);
    }

    /** Passes on the VOQ's trains that have arrived, unless an earlier one has not. */
    void reassemble(Voq voq, long nowPs) {
        while (!voq.inFlight.isEmpty() && voq.inFlight.element().arrived) {
            Train train = voq.inFlight.remove();
            plant.tally.cells += train.broken ? 0 : train.cells;
            for (Packet packet = train.packets.poll(); packet != null; packet = train.packets.poll()) {
                if (train.broken) {
                    hosts.lose(packet, nowPs);
                } else {
                    send(packet, nowPs);
                }
            }
            paths.recycle(train);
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
            portFreePs = Math.max(portFreePs, nowPs + 2 * plant.leafDelayPs) + port.sendingPs(packet.bytes);
            hosts.deliver(packet, portFreePs);
        }
    }

    private void wake(long nowPs) {
        if (nextGrant.isPending() || requests.isEmpty()) {
            return;
        }
        if (grantFreePs > nowPs) {
            nextGrant.set(grantFreePs);
        } else {
            grant(nowPs);
        }
    }

    private void grant(long nowPs) {
        while (port.drains() && !requests.isEmpty()) {
            Voq voq = requests.remove();
            voq.announce(nowPs);
            // The request of a leaf that is cut off is dropped; it asks again when the routes change.
            boolean reachable = plant.routes.connects(voq.ingress.leaf, port.leaf);
            boolean granted = reachable && voq.owedBytes > 0 && !voq.isSatisfied();
            if (granted) {
                issue(voq, nowPs);
            }
            voq.requesting = granted && voq.owedBytes > 0;
            if (voq.requesting) {
                requests.add(voq);
            } else if (reachable) {
                request(voq, nowPs);
            }
            if (granted) {
                if (!requests.isEmpty()) {
                    nextGrant.set(grantFreePs);
                }
                return;
            }
        }
    }

    private void issue(Voq voq, long nowPs) {
        Credit credit = spare.isEmpty() ? new Credit(voq) : spare.pop();
        credit.voq = voq;
        credit.deletions = voq.deletions;
        credit.bytes = (int) Math.min(voq.owedBytes, plant.hardware.creditBytes());
        voq.owedBytes -= credit.bytes;
        long sentPs = voq.ingress.leaf == port.leaf ? nowPs : leaf.reserve(credit.bytes, nowPs);
        plant.events.add(credit, sentPs + voq.creditDelayPs);
        long backloggedPs = portFreePs - 2 * plant.leafDelayPs - toleratedPs;
        grantFreePs = Math.max(nowPs + port.sendingPs(credit.bytes), Math.max(sentPs, backloggedPs));
    }
}
