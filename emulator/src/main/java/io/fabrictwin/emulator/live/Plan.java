package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Hardware;
import io.fabrictwin.emulator.topology.Topology;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * A collective solved for one condition of the fabric, and reused until that changes. All its flows advance in
 * proportion, so it lasts as long as its busiest port or bundle needs.
 */
final class Plan {
    /** How many packets' time a connection loses to recover from one drop. An assumption. */
    private static final double PACKETS_LOST_PER_DROP = 500;

    final Collective collective;
    /** By demand, then by VOQ: less than what was asked for where the way is shut. */
    final double[][] carriedBytes;

    final double[] bundleBytes;
    final double[] portInBytes;
    final double[] portOutBytes;

    private final Topology topology;
    private final Condition condition;
    private final double roundLatencyNs;
    /** By device: the time that its busiest bundle needs. */
    private final double[] sendingNs;

    private final double[] receivingNs;
    private final double secondStageNs;
    private final double durationNs;

    Plan(Collective collective, Topology topology, Hardware hardware, Bundles bundles, Condition condition) {
        this.collective = collective;
        this.topology = topology;
        this.condition = condition;
        List<LeafDemand> demands = collective.demands();
        carriedBytes = demands.stream().map(demand -> demand.voqBytes.clone()).toArray(double[][]::new);
        portInBytes = new double[topology.ports()];
        portOutBytes = new double[topology.ports()];
        boolean open = admit();
        Spray spray = new Spray(topology, bundles);
        open &= route(spray);
        bundleBytes = spray.bundleBytes();
        addUpPorts();

        sendingNs = new double[topology.devices()];
        receivingNs = new double[topology.devices()];
        secondStageNs = timeBundles(bundles);
        roundLatencyNs = roundLatencyNs(hardware);
        Collective evenPart = collective.evenPart();
        if (!open && !collective.isOpenLoop()) {
            durationNs = Double.POSITIVE_INFINITY;
        } else if (evenPart == null) {
            durationNs = Math.max(longestNs(), lapsNs());
        } else {
            durationNs = Math.max(longestNs(), afterNs(new Plan(evenPart, topology, hardware, bundles, condition)));
        }
    }

    /** With the fabric to itself. Infinite where a flow cannot get through, which holds up the whole job. */
    double durationNs() {
        return durationNs;
    }

    boolean isBlocked() {
        return Double.isInfinite(durationNs);
    }

    /** A credit's round trip, and a packet's way through. */
    double roundLatencyNs() {
        return roundLatencyNs;
    }

    /** The time that a host takes to send its part, if nothing holds it back. */
    double offeringNs(int port, double bytes) {
        double busyNs = bytes / Bundles.bytesPerNs(topology.portSpeedBps(port));
        return Math.max(collective.openLoopNs(), busyNs + (collective.rounds() - 1) * roundLatencyNs);
    }

    /** The time that the narrowest place between a leaf and an egress port needs. */
    double drainingNs(int leaf, int egressPort) {
        int egressLeaf = topology.leafOf(egressPort);
        double fabricNs = egressLeaf == leaf ? 0 : Math.max(sendingNs[leaf], receivingNs[egressLeaf]);
        boolean climbs = secondStageNs > fabricNs && !shareAnElement(leaf, egressLeaf);
        return Math.max(egressNs(egressPort), climbs ? secondStageNs : fabricNs);
    }

    int linksBetween(int leaf, int egressLeaf) {
        return egressLeaf == leaf ? 0 : shareAnElement(leaf, egressLeaf) ? 2 : 4;
    }

    double egressNs(int port) {
        return portOutBytes[port] == 0 ? 0 : portOutBytes[port] / creditedBytesPerNs(port);
    }

    private double creditedBytesPerNs(int port) {
        return condition.portIsUp(port)
                ? Bundles.bytesPerNs(topology.portSpeedBps(port)) * condition.creditedShare(port)
                : 0;
    }

    /** Takes out what a port cannot send or take. Returns whether nothing had to go. */
    private boolean admit() {
        double[] askedBytes = new double[topology.ports()];
        for (LeafDemand demand : collective.demands()) {
            for (int voq = 0; voq < demand.voqs(); voq++) {
                askedBytes[demand.egressPorts[voq]] += demand.voqBytes[voq];
            }
        }
        boolean open = true;
        for (int index = 0; index < carriedBytes.length; index++) {
            LeafDemand demand = collective.demands().get(index);
            double liveShare = liveShare(demand);
            open &= liveShare == 1;
            for (int voq = 0; voq < demand.voqs(); voq++) {
                int port = demand.egressPorts[voq];
                double rate = creditedBytesPerNs(port);
                open &= rate > 0;
                carriedBytes[index][voq] *= collective.isOpenLoop()
                        ? liveShare * Math.min(1, rate * collective.openLoopNs() / askedBytes[port])
                        : Math.signum(rate);
            }
        }
        return open;
    }

    private double liveShare(LeafDemand demand) {
        return (double) Arrays.stream(demand.senders)
                        .filter(condition::portIsUp)
                        .count()
                / demand.senders.length;
    }

    /** Returns whether every flow found a way. */
    private boolean route(Spray spray) {
        boolean open = true;
        int[] nextVoq = new int[carriedBytes.length];
        for (int leaf = 0; leaf < topology.leaves(); leaf++) {
            int portsEnd = topology.firstPort(leaf) + topology.portCount(leaf);
            spray.toward(leaf);
            for (int index = 0; index < carriedBytes.length; index++) {
                LeafDemand demand = collective.demands().get(index);
                int first = nextVoq[index];
                double bytes = 0;
                while (nextVoq[index] < demand.voqs() && demand.egressPorts[nextVoq[index]] < portsEnd) {
                    bytes += carriedBytes[index][nextVoq[index]++];
                }
                if (bytes == 0 || spray.reaches(demand.leaf)) {
                    spray.send(demand.leaf, bytes);
                } else {
                    Arrays.fill(carriedBytes[index], first, nextVoq[index], 0);
                    open = false;
                }
            }
            spray.deliver();
        }
        return open;
    }

    private void addUpPorts() {
        for (int index = 0; index < carriedBytes.length; index++) {
            LeafDemand demand = collective.demands().get(index);
            double[] sentBytes = demand.bySender(carriedBytes[index]);
            double liveShare = liveShare(demand);
            for (int sender = 0; sender < sentBytes.length; sender++) {
                int port = demand.senders[sender];
                portInBytes[port] = condition.portIsUp(port) ? sentBytes[sender] / liveShare : 0;
            }
            for (int voq = 0; voq < demand.voqs(); voq++) {
                portOutBytes[demand.egressPorts[voq]] += carriedBytes[index][voq];
            }
        }
    }

    /** Returns the longest time among the bundles that touch no leaf. */
    private double timeBundles(Bundles bundles) {
        double longestNs = 0;
        for (int bundle = 0; bundle < bundleBytes.length; bundle++) {
            if (bundleBytes[bundle] > 0) {
                double busyNs = bundleBytes[bundle] / bundles.liveBytesPerNs(bundle);
                int sender = bundles.sender(bundle);
                int receiver = bundles.receiver(bundle);
                sendingNs[sender] = Math.max(sendingNs[sender], busyNs);
                receivingNs[receiver] = Math.max(receivingNs[receiver], busyNs);
                if (Math.min(sender, receiver) >= topology.leaves()) {
                    longestNs = Math.max(longestNs, busyNs);
                }
            }
        }
        return longestNs;
    }

    /** The mean over the VOQs, since a ring's rounds pass through each of its hops in turn. */
    private double roundLatencyNs(Hardware hardware) {
        double sumNs = 0;
        int voqs = 0;
        for (LeafDemand demand : collective.demands()) {
            for (int port : demand.egressPorts) {
                int links = linksBetween(demand.leaf, topology.leafOf(port));
                double creditTripNs = 2.0 * Math.max(2, links) * hardware.hopDelayNs();
                double packetNs = hardware.packetBytes() / Bundles.bytesPerNs(topology.portSpeedBps(port));
                sumNs += hardware.pathDelayNs(links) + creditTripNs + packetNs;
                voqs++;
            }
        }
        return sumNs / voqs;
    }

    private boolean shareAnElement(int leaf, int other) {
        int[] ends = topology.upEndsOf(leaf);
        for (int end : topology.upEndsOf(other)) {
            if (ends.length > 0 && topology.peerDeviceOf(end) == topology.peerDeviceOf(ends[0])) {
                return true;
            }
        }
        return secondStageNs == 0;
    }

    /** A ring's data passes through each hop in turn, so a round takes the mean hop's time, and its latency. */
    private double lapsNs() {
        double sumNs = 0;
        int hops = 0;
        for (LeafDemand demand : collective.demands()) {
            for (int voq = 0; collective.rounds() > 1 && voq < demand.voqs(); voq++) {
                sumNs += drainingNs(demand.leaf, demand.egressPorts[voq]);
                hops++;
            }
        }
        return hops == 0 ? 0 : sumNs / hops + collective.rounds() * roundLatencyNs;
    }

    /** Senders take their flows in turn, so the hot experts get their extra share only after the even part. */
    private double afterNs(Plan evenPart) {
        double restNs = 0;
        for (int port = 0; port < topology.ports(); port++) {
            restNs = Math.max(restNs, egressNs(port) - evenPart.egressNs(port));
        }
        return evenPart.durationNs + restNs;
    }

    private double longestNs() {
        double longestNs = Arrays.stream(sendingNs).max().orElse(0);
        for (int port = 0; port < topology.ports(); port++) {
            if (portInBytes[port] > 0) {
                longestNs = Math.max(longestNs, offeringNs(port, portInBytes[port]));
            }
            longestNs = Math.max(longestNs, egressNs(port));
        }
        for (Map.Entry<Integer, Double> nic : condition.nicDropShares().entrySet()) {
            longestNs = Math.max(longestNs, egressNs(nic.getKey()) * (1 + nic.getValue() * PACKETS_LOST_PER_DROP));
        }
        return collective.isOpenLoop() ? Math.max(longestNs, collective.openLoopNs()) : longestNs + roundLatencyNs;
    }
}
