package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Hardware;
import io.fabrictwin.emulator.topology.Topology;
import java.util.Arrays;

/**
 * The queues that one collective builds on one leaf, at one pace. A VOQ holds a credit's round trip of its traffic.
 * Where it drains more slowly than its hosts send, it grows by the difference until they are paused.
 */
final class Backlog {
    final Plan plan;
    final double pace;
    final double[] peakBytes;
    /** By sender: the share of the collective's time for which it is paused. */
    final double[] pausedShares;

    private final LeafDemand demand;
    private final double[] restingBytes;
    private final double[] offeringNs;
    /** How many times faster each VOQ fills than it drains; infinite where it gets no credit. */
    private final double[] overloads;

    Backlog(Topology topology, Hardware hardware, Traffic traffic, Plan plan, int demandIndex, double pace) {
        this.plan = plan;
        this.pace = pace;
        demand = plan.collective.demands().get(demandIndex);
        int voqs = demand.voqs();
        restingBytes = new double[voqs];
        overloads = new double[voqs];
        peakBytes = new double[voqs];
        pausedShares = new double[demand.senders.length];
        offeringNs = offeringNs();
        double[] excessBytes = new double[voqs];
        Condition condition = traffic.condition();
        for (int voq = 0; voq < voqs; voq++) {
            int port = demand.egressPorts[voq];
            double bytes = demand.voqBytes[voq];
            if (condition.portIsUp(port) && condition.creditedShare(port) == 0) {
                overloads[voq] = Double.POSITIVE_INFINITY;
                excessBytes[voq] = bytes;
            } else if (!plan.isBlocked() && plan.carriedBytes[demandIndex][voq] > 0) {
                boolean heldBack = pace < 1 && traffic.contention().touches(demand.leaf, port);
                double drainingNs = heldBack ? plan.durationNs() / pace : plan.drainingNs(demand.leaf, port);
                overloads[voq] = Math.max(1, drainingNs / offeringNs[voq]);
                excessBytes[voq] = bytes * (1 - 1 / overloads[voq]);
                double lineBytesPerNs = Bundles.bytesPerNs(topology.portSpeedBps(port));
                double awaitingCredit = Math.min(lineBytesPerNs, bytes / offeringNs[voq]) * plan.roundLatencyNs() / 2;
                restingBytes[voq] = Math.min(bytes / plan.collective.rounds(), hardware.packetBytes() + awaitingCredit);
            }
        }
        capAtThresholds(excessBytes, hardware.pauseThresholdBytes());
    }

    boolean isStarved(int voq) {
        return Double.isInfinite(overloads[voq]);
    }

    /** Rising from the start, flat while the hosts are paused, and falling once they have sent everything. */
    double depthBytes(int voq, double fraction) {
        if (isStarved(voq) || peakBytes[voq] == 0) {
            return peakBytes[voq];
        }
        double bytes = demand.voqBytes[voq];
        double rising = restingBytes[voq] + fraction * bytes * (overloads[voq] - 1);
        return Math.min(peakBytes[voq], Math.min(rising, (1 - fraction) * bytes));
    }

    /** The wait for a credit, and then for all that has piled up to drain. Not for a VOQ that is starved. */
    double longestWaitNs(int voq) {
        double drainingNs = offeringNs[voq] * overloads[voq];
        return creditWaitNs() + Math.max(0, peakBytes[voq] - restingBytes[voq]) * drainingNs / demand.voqBytes[voq];
    }

    /** Bytes that come while the queue grows have waits that rise evenly. The rest come while their hosts are paused, and wait longest. */
    double shareWaitingAtMost(int voq, double waitNs) {
        double longestNs = longestWaitNs(voq);
        if (waitNs >= longestNs || waitNs <= creditWaitNs()) {
            return waitNs >= longestNs ? 1 : 0;
        }
        double whileGrowing = (peakBytes[voq] - restingBytes[voq]) / (demand.voqBytes[voq] * (1 - 1 / overloads[voq]));
        return whileGrowing * (waitNs - creditWaitNs()) / (longestNs - creditWaitNs());
    }

    private double creditWaitNs() {
        return plan.roundLatencyNs() / 2;
    }

    private double[] offeringNs() {
        double[] offeringNs = new double[demand.voqs()];
        double longestNs = 0;
        for (int sender = 0; sender < demand.senders.length; sender++) {
            double senderNs = plan.offeringNs(demand.senders[sender], demand.sentBytes[sender]);
            longestNs = Math.max(longestNs, senderNs);
            if (!demand.isPooled()) {
                offeringNs[demand.voqOf(sender)] = Math.max(offeringNs[demand.voqOf(sender)], senderNs);
            }
        }
        if (demand.isPooled()) {
            Arrays.fill(offeringNs, longestNs);
        }
        return offeringNs;
    }

    private void capAtThresholds(double[] excessBytes, long thresholdBytes) {
        double pooledExcess = LeafDemand.sum(excessBytes);
        double pooledResting = LeafDemand.sum(restingBytes);
        double[] paused = new double[demand.voqs()];
        for (int voq = 0; voq < demand.voqs(); voq++) {
            double allowed = (double) thresholdBytes * demand.feeders[voq];
            double resting = demand.isPooled() ? pooledResting : restingBytes[voq];
            double excess = demand.isPooled() ? pooledExcess : excessBytes[voq];
            double room = Math.max(0, allowed - resting);
            double kept = excess > room ? room / excess : 1;
            restingBytes[voq] *= resting > allowed ? allowed / resting : 1;
            peakBytes[voq] = Math.min(demand.voqBytes[voq], restingBytes[voq] + excessBytes[voq] * kept);
            paused[voq] = isStarved(voq)
                    ? Math.signum(1 - kept)
                    : (1 - kept) * Math.max(0, overloads[voq] - 1) * offeringNs[voq] * pace / plan.durationNs();
        }
        double longestPause = Arrays.stream(paused).max().orElse(0);
        Arrays.setAll(pausedShares, sender -> demand.isPooled() ? longestPause : paused[demand.voqOf(sender)]);
    }
}
