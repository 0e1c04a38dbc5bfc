package io.fabrictwin.twin.senders;

import io.fabrictwin.twin.watermarks.Backlog;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Splits what the ingress ports held among the egress ports, where no VOQ counts who sends to whom. A rank of a
 * collective receives from ranks like itself, so its own port's peak stands for its senders'. But where some ports
 * receive more than they send, or are held back, the steady backlog of their job's senders is theirs.
 */
final class ReceiverBacklogs {
    /** Ports whose hosts send at rates within this ratio are taken to be of one job. */
    private static final double SAME_JOB = 1.3;

    /** A port that sends less than this share of what it receives is no rank of a collective, and the other way round. */
    private static final double ONE_WAY = 0.25;

    private static final double LEAST_EXCESS = 0.02;

    private final NavigableMap<Double, Pool> jobs = new TreeMap<>();

    /** Of the ports that send more than they receive, toward those that receive more than they send. */
    private final Pool oneWay = new Pool();

    /** The rates of one-way senders with no queue. Each has a receiver of that rate to itself. */
    private final NavigableMap<Double, Backlog> calmSenders = new TreeMap<>();

    private double unplacedNs;

    /** Receivers with an excess, and what their senders held for them. */
    private static final class Pool {
        double excessBps;
        double sentBps;
        double knownBps;
        boolean pausing;
        double queuedBps;
        double allBytes;

        @Nullable
        Backlog held;

        @Nullable
        Backlog share(double ownExcessBps) {
            boolean most = 2 * knownBps >= sentBps;
            if (held == null || !(most || pausing)) {
                return null;
            }
            // Many senders can hide one port's queue, each among the bytes that wait for a first credit.
            return (queuedBps > 0 ? held : held.between(0, allBytes))
                    .part(ownExcessBps / excessBps * (most ? sentBps / knownBps : 1), 0);
        }
    }

    ReceiverBacklogs(Collection<LeafTraffic> leaves) {
        List<PortTraffic> ports =
                leaves.stream().flatMap(leaf -> leaf.ports().values().stream()).toList();
        for (PortTraffic port : ports) {
            Backlog held = port.explained(1);
            if (port.sends() && port.surplus() > 1 - ONE_WAY && held != null && !port.queued()) {
                calmSenders.put(port.inBps(), held);
            }
        }
        ports.stream()
                .filter(port -> port.excess() > LEAST_EXCESS && calmSender(port) == null)
                .forEach(this::addReceiver);
        for (PortTraffic port : ports) {
            Pool pool = pool(port);
            if (pool != null) {
                pool.sentBps += port.inBps();
                pool.queuedBps += port.queued() ? port.inBps() : 0;
            }
        }
        leaves.forEach(leaf ->
                leaf.ports().values().stream().filter(PortTraffic::sends).forEach(port -> addSender(leaf, port)));
    }

    @Nullable
    Backlog toward(LeafTraffic leaf, PortTraffic port) {
        Backlog calm = calmSender(port);
        if (calm != null) {
            return calm;
        }
        Backlog own = isRank(port) ? kept(leaf, port) : null;
        if (port.excess() <= LEAST_EXCESS) {
            return own;
        }
        Pool job = isRank(port) ? job(port) : null;
        Backlog fromJob = job == null ? null : job.share(port.outBps() * port.excess());
        Backlog fromOthers = surplusBps(port) > 0 ? oneWay.share(surplusBps(port)) : null;
        Backlog placed = fromJob == null ? fromOthers : fromJob.plus(fromOthers);
        if (placed == null) {
            return (job != null && job.knownBps < job.sentBps / 2) || (surplusBps(port) > 0 && oneWay.sentBps > 0)
                    ? null
                    : own;
        }
        // What it keeps of its own steady backlog waits for the same links as what is sent to it.
        return own == null ? placed : own.steadyBytes() > placed.bytes() ? own : placed.plus(own.part(0, 1));
    }

    double unplacedNs() {
        return unplacedNs;
    }

    private void addReceiver(PortTraffic port) {
        oneWay.excessBps += surplusBps(port);
        if (isRank(port)) {
            Pool job = job(port);
            (job == null ? jobs.computeIfAbsent(port.inBps(), bps -> new Pool()) : job).excessBps +=
                    port.outBps() * port.excess();
        }
    }

    private void addSender(LeafTraffic leaf, PortTraffic port) {
        Backlog held = split(leaf, port);
        Pool pool = pool(port);
        if (held == null) {
            return;
        }
        boolean keeps = keeps(leaf, port);
        if (pool != null) {
            pool.knownBps += port.inBps();
            pool.pausing |= port.pausing();

            pool.allBytes += held.bytes();
            pool.held = held.part(keeps ? 0 : 1, 0).plus(pool.held);
        }
        if (keeps && port.queued()) {
            unplacedNs = Math.max(unplacedNs, held.steadyBytes() * 8e9 / port.speedBps() / leaf.uplinkShare());
        }
    }

    /** What is left to stand for the port's own senders. */
    private @Nullable Backlog kept(LeafTraffic leaf, PortTraffic port) {
        Backlog held = split(leaf, port);
        Pool pool = pool(port);
        if (held == null || pool == null || keeps(leaf, port)) {
            return held;
        }
        // Its peak says nothing of what waits for it, unless most of its job's ports show as little.
        return 2 * pool.knownBps >= pool.sentBps ? held.part(0, 1) : null;
    }

    /** A rank's backlog is for no receiver in particular where none has an excess, or its own leaf's links are short. */
    private boolean keeps(LeafTraffic leaf, PortTraffic port) {
        return !port.queued() || pool(port) == null || (leaf.uplinkShare() < 1 && port.surplus() == 0);
    }

    private @Nullable Backlog split(LeafTraffic leaf, PortTraffic port) {
        Pool pool = pool(port);
        double excess =
                Math.max(1 - leaf.uplinkShare(), pool == null ? 0 : Math.min(1, pool.excessBps / pool.queuedBps));
        return port.explained(excess);
    }

    /** The receivers that a sender's steady backlog is for; null where no receiver explains one. */
    private @Nullable Pool pool(PortTraffic sender) {
        if (!sender.sends()) {
            return null;
        }
        Pool job = sender.surplus() > 1 - ONE_WAY ? null : job(sender);
        return job != null ? job : sender.surplus() > 0 && oneWay.excessBps > 0 ? oneWay : null;
    }

    private @Nullable Pool job(PortTraffic port) {
        Map.Entry<Double, Pool> near = jobs.ceilingEntry(port.inBps() / SAME_JOB);
        return near != null && near.getKey() <= SAME_JOB * port.inBps() ? near.getValue() : null;
    }

    private @Nullable Backlog calmSender(PortTraffic receiver) {
        Map.Entry<Double, Backlog> near = calmSenders.ceilingEntry(receiver.outBps() / SAME_JOB);
        boolean matches = near != null && near.getKey() <= SAME_JOB * receiver.outBps();
        return near != null && matches && !isRank(receiver) && receiver.drainShare() >= 1 ? near.getValue() : null;
    }

    private static boolean isRank(PortTraffic port) {
        return port.inBps() > ONE_WAY / 2 * port.outBps();
    }

    private static double surplusBps(PortTraffic receiver) {
        return receiver.inBps() < 0.9 * receiver.outBps() ? receiver.outBps() * receiver.excess() : 0;
    }
}
