package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Exchange;
import io.fabrictwin.emulator.topology.Topology;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** What one collective asks of one ingress leaf: bytes from each sending port, and bytes into each VOQ. */
final class LeafDemand {
    final int leaf;
    final int[] senders;
    final double[] sentBytes;
    /** By VOQ, in rising order, so that the VOQs toward one leaf stand together. */
    final int[] egressPorts;

    final double[] voqBytes;
    /** The ports that feed each VOQ. */
    final int[] feeders;

    /** The one VOQ that each sender feeds; empty where each feeds them all. */
    private final int[] voqOfSender;

    private LeafDemand(int leaf, int[] senders, double[] sentBytes, double[] bytesByPort, int[] soleTargets) {
        this.leaf = leaf;
        this.senders = senders;
        this.sentBytes = sentBytes;
        egressPorts = IntStream.range(0, bytesByPort.length)
                .filter(port -> bytesByPort[port] > 0)
                .toArray();
        voqBytes = Arrays.stream(egressPorts)
                .mapToDouble(port -> bytesByPort[port])
                .toArray();
        voqOfSender = Arrays.stream(soleTargets)
                .map(port -> Arrays.binarySearch(egressPorts, port))
                .toArray();
        feeders = new int[egressPorts.length];
        Arrays.fill(feeders, isPooled() ? senders.length : 0);
        Arrays.stream(voqOfSender).forEach(voq -> feeders[voq]++);
    }

    /** The part of an exchange that begins at {@code ranks}, which all send, and share a leaf. */
    static LeafDemand of(Topology topology, List<Integer> portOfRank, int[] ranks, Exchange exchange) {
        double[] bytesByPort = new double[topology.ports()];
        double[] sentBytes = new double[ranks.length];
        for (int sender = 0; sender < ranks.length; sender++) {
            for (int flow = 0; flow < exchange.fanOut(ranks[sender]); flow++) {
                double bytes = (double) exchange.bytes(ranks[sender], flow) * exchange.rounds();
                sentBytes[sender] += bytes;
                bytesByPort[portOfRank.get(exchange.target(ranks[sender], flow))] += bytes;
            }
        }
        int[] senders = Arrays.stream(ranks).map(portOfRank::get).toArray();
        int[] soleTargets = Arrays.stream(ranks)
                .filter(rank -> exchange.fanOut(rank) == 1)
                .map(rank -> portOfRank.get(exchange.target(rank, 0)))
                .toArray();
        return new LeafDemand(topology.leafOf(senders[0]), senders, sentBytes, bytesByPort, soleTargets);
    }

    /** Each port of the leaf sends evenly to all other ports, for as long as {@code busyNs} at its full speed. */
    static LeafDemand even(Topology topology, int leaf, double busyNs) {
        int first = topology.firstPort(leaf);
        int[] senders = IntStream.range(first, first + topology.portCount(leaf)).toArray();
        double[] sentBytes = Arrays.stream(senders)
                .mapToDouble(port -> busyNs * Bundles.bytesPerNs(topology.portSpeedBps(port)))
                .toArray();
        double[] bytesByPort = new double[topology.ports()];
        Arrays.fill(bytesByPort, Arrays.stream(sentBytes).sum() / (topology.ports() - 1));
        for (int sender = 0; sender < senders.length; sender++) {
            bytesByPort[senders[sender]] -= sentBytes[sender] / (topology.ports() - 1);
        }
        return new LeafDemand(leaf, senders, sentBytes, bytesByPort, new int[0]);
    }

    int voqs() {
        return egressPorts.length;
    }

    /** Whether all the VOQs draw on the same senders, and so on the same pause thresholds. */
    boolean isPooled() {
        return voqOfSender.length == 0;
    }

    /** Only where the demand is not {@linkplain #isPooled pooled}. */
    int voqOf(int sender) {
        return voqOfSender[sender];
    }

    /** Splits an amount for each VOQ among the senders that feed it. */
    double[] bySender(double[] byVoq) {
        double[] shares = new double[senders.length];
        double pooledShare = isPooled() ? sum(byVoq) / sum(sentBytes) : 0;
        for (int sender = 0; sender < shares.length; sender++) {
            shares[sender] = sentBytes[sender]
                    * (isPooled() ? pooledShare : byVoq[voqOfSender[sender]] / voqBytes[voqOfSender[sender]]);
        }
        return shares;
    }

    static double sum(double[] values) {
        double sum = 0;
        for (double value : values) {
            sum += value;
        }
        return sum;
    }
}
