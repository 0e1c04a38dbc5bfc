package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.twin.bursts.FairShare;
import io.fabrictwin.twin.bursts.WaitBand;
import io.fabrictwin.twin.latency.EstimateBound;
import io.fabrictwin.twin.latency.PathDelay;
import io.fabrictwin.twin.latency.WaitLimit;
import io.fabrictwin.twin.senders.LeafLinks;
import io.fabrictwin.twin.senders.SenderLoad;
import io.fabrictwin.twin.senders.VoqReading;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjDoubleConsumer;

/**
 * Finds what limits each VOQ during a burst: its port, its leaf's links, the receiver's links, or the links that the two
 * have in common. At each, queues take turns, so a VOQ's peak drains in the time that the {@linkplain
 * FairShare#backlogs fair-share backlog} takes there. The slowest decides.
 */
final class Bottlenecks {
    /** Links count as short only once demand passes them by more than rates are measured to. */
    private static final double SHORT_BELOW = 0.995;

    /** The share of the idle path's latency that a packet spends in its VOQ, waiting for a credit, by {@link EstimateBound}. */
    private static final double[] CREDIT_WAIT = {0.55, 1, 0.3};

    /** The median byte waits about this share of the drain time where all VOQs fill at once. */
    private static final double MEDIAN_IF_TOGETHER = 0.45;

    private final Inbound inbound;
    private final double baseNs;
    private final double watchdogNs;

    Bottlenecks(Inbound inbound, FabricSettings settings) {
        this.inbound = inbound;
        baseNs = PathDelay.baseNs(settings);
        watchdogNs = WaitLimit.watchdogNs(settings);
    }

    /** Sets each flow's share of the fabric, which needs no watermark. */
    void shareFabric() {
        for (EgressPort port : inbound.ports) {
            for (VoqState flow : port.flows) {
                double senderLoad = flow.senderLoad();
                if (flow.bps > 0 && port.load() > 0) {
                    boolean fansOut = !flow.voq.feed().dedicated();
                    double duty = fansOut && senderLoad > port.load() ? senderLoad : port.load();
                    flow.sender.burstBps += flow.bps / duty;
                    flow.sender.ungrantedBps += duty > 1.3 * senderLoad ? flow.bps / senderLoad - flow.bps / duty : 0;
                }
            }
        }
        for (EgressPort port : inbound.ports) {
            for (VoqState flow : port.flows) {
                for (int side = 0; side < EstimateBound.ALL.size() && !flow.sender.local; side++) {
                    EstimateBound which = EstimateBound.ALL.get(side);
                    flow.fabricShare[side] =
                            Math.min(uplinkShare(port, flow, which), Math.min(downlinkShare(which), pairShare(flow)));
                }
                flow.shortage = flow.fabricShare[EstimateBound.VALUE.index()] < 1 ? shortage(port, flow) : null;
            }
        }
    }

    /** Sets each flow's drain time, once its peak and its port's drain share are known. */
    void drain() {
        List<VoqState> remote = new ArrayList<>();
        for (Sender sender : inbound.senders) {
            if (!sender.local
                    && sender.flows.stream().anyMatch(flow -> flow.fabricShare[EstimateBound.HIGH.index()] < 1)) {
                backlogs(sender.flows, (flow, bytes) -> flow.pairBacklogBytes = bytes);
            }
            remote.addAll(sender.local ? List.of() : sender.flows);
        }
        if (downlinkShare(EstimateBound.HIGH) < 1) {
            backlogs(remote, (flow, bytes) -> flow.downlinkBacklogBytes = bytes);
        }
        for (EgressPort port : inbound.ports) {
            if (port.evidence == EgressPort.QueueEvidence.QUEUED
                    || port.evidence == EgressPort.QueueEvidence.NO_QUEUE) {
                backlogs(port.flows, (flow, bytes) -> flow.portBacklogBytes = bytes);
                EstimateBound.ALL.forEach(side -> drain(port, side));
            }
        }
    }

    private void drain(EgressPort port, EstimateBound side) {
        double portBps = port.speedBps * port.drainShare.forWait(side);
        double creditWaitsNs = creditWaitsNs(port, side);
        for (VoqState flow : port.flows) {
            double drainNs = turnsBytes(port, flow, side) * 8e9 / portBps;
            if (flow.fabricShare[side.index()] < 1) {
                drainNs = Math.max(drainNs, fabricDrainNs(port, flow, side));
            }
            boolean none = port.evidence == EgressPort.QueueEvidence.NO_QUEUE && side != EstimateBound.HIGH;
            flow.drainNs[side.index()] =
                    none ? 0 : Math.min(watchdogNs, withinLimits(flow, side, Math.max(0, drainNs - creditWaitsNs)));
        }
    }

    /** A device may say on which side of a limit a VOQ's longest wait was. One packet does not raise the low side. */
    private static double withinLimits(VoqState flow, EstimateBound side, double drainNs) {
        VoqReading.Sampled sampled = flow.voq.sampled();
        if (sampled == null) {
            return drainNs;
        }
        double raised =
                side != EstimateBound.LOW && sampled.waitAtLeastNs() > drainNs ? sampled.waitAtLeastNs() : drainNs;
        return sampled.waitAtMostNs() < raised ? sampled.waitAtMostNs() : raised;
    }

    /** The part of a watermark's drain time that the idle path holds already. */
    static double creditWaitNs(EstimateBound side, double baseNs) {
        return CREDIT_WAIT[side.index()] * baseNs;
    }

    /** Each watermark holds what arrived while its VOQ waited for a first credit. VOQs that fill together wait together. */
    private double creditWaitsNs(EgressPort port, EstimateBound side) {
        boolean calm = port.evidence == EgressPort.QueueEvidence.NO_QUEUE;
        double eachNs = creditWaitNs(calm ? EstimateBound.VALUE : side, baseNs);
        WaitBand shape = port.shape;
        if (shape == null) {
            return eachNs;
        }
        double usualNs = creditWaitNs(EstimateBound.VALUE, baseNs);
        double sumNs = 0;
        for (VoqState flow : port.competitors) {
            sumNs += Math.min(usualNs, flow.peakBytes * 8e9 / port.speedBps);
        }
        double apart = Math.max(0, 1 - shape.value().quantile(0.5) / MEDIAN_IF_TOGETHER);
        return eachNs + (side == EstimateBound.HIGH ? apart / 2 : apart) * Math.max(0, sumNs - usualNs);
    }

    /** A VOQ that pauses its senders is refilled as it drains, and so takes more turns than its peak suggests. */
    private static double turnsBytes(EgressPort port, VoqState flow, EstimateBound side) {
        double refills = port.refills[side.index()];
        if (refills == 1) {
            return flow.portBacklogBytes;
        }
        double bytes = 0;
        for (VoqState other : port.flows) {
            double burstBytes = Math.min(refills * other.peakBytes, other.sampleBytes());
            bytes += Math.min(burstBytes > other.peakBytes ? burstBytes : other.peakBytes, flow.peakBytes);
        }
        // The others take their turns only while they too have a queue, as they do when most bytes wait long.
        WaitBand shape = port.shape;
        double together = shape == null || side == EstimateBound.HIGH
                ? 1
                : 0.5 + 1.2 * shape.value().quantile(0.5);
        return flow.portBacklogBytes + Math.min(1, together) * (bytes - flow.portBacklogBytes);
    }

    private double fabricDrainNs(EgressPort port, VoqState flow, EstimateBound side) {
        double aloneNs = flow.portBacklogBytes * 8e9 / port.speedBps;
        double uplinkBps = flow.sender.load.uplinks().capacityBps();
        return Math.max(
                through(flow.voq.uplinkBacklogBytes(), uplinkBps, uplinkShare(port, flow, side), aloneNs),
                Math.max(
                        through(flow.downlinkBacklogBytes, inbound.links.capacityBps(), downlinkShare(side), aloneNs),
                        through(flow.pairBacklogBytes, flow.sender.pairBps, pairShare(flow), aloneNs)));
    }

    /** Peaks that did not coincide overstate the backlog, but a port always gets its share. */
    private static double through(double backlogBytes, double capacityBps, double share, double aloneNs) {
        return share < 1 && capacityBps > 0 ? Math.min(backlogBytes * 8e9 / capacityBps, aloneNs / share) : 0;
    }

    private static double uplinkShare(EgressPort port, VoqState flow, EstimateBound side) {
        SenderLoad load = flow.sender.load;
        // A sender whose receiver is busier than itself is granted only that much of what it offers.
        double granted = flow.senderLoad() / port.load();
        return share(load.uplinks().capacityBps(), load.demand().on(side) * (granted < 0.75 ? granted : 1));
    }

    double downlinkShare(EstimateBound side) {
        return share(inbound.links.capacityBps(), inbound.demand.on(side));
    }

    private static double pairShare(VoqState flow) {
        return share(flow.sender.pairBps, flow.sender.burstBps);
    }

    private static double share(double capacityBps, double demandBps) {
        double share = capacityBps / demandBps;
        return share < SHORT_BELOW ? Math.max(share, 1e-3) : 1;
    }

    /** Where the two leaves are short only of common links, the one with fewer is named. */
    private VoqState.Shortage shortage(EgressPort port, VoqState flow) {
        LeafLinks far = flow.sender.load.uplinks();
        LeafLinks near = inbound.links;
        double uplink = uplinkShare(port, flow, EstimateBound.VALUE);
        double downlink = downlinkShare(EstimateBound.VALUE);
        if (downlink < 1 && downlink <= uplink * 1.02) {
            return new VoqState.Shortage(inbound.device, near.capacityBps(), inbound.demand.bps(), near.down());
        }
        if (uplink < 1) {
            return new VoqState.Shortage(flow.sender.name, far.capacityBps(), far.capacityBps() / uplink, far.down());
        }
        boolean sender = far.capacityBps() < near.capacityBps();
        return new VoqState.Shortage(
                sender ? flow.sender.name : inbound.device,
                flow.sender.pairBps,
                flow.sender.burstBps,
                (sender ? far : near).down());
    }

    private static void backlogs(List<VoqState> flows, ObjDoubleConsumer<VoqState> into) {
        double[] peaks = new double[flows.size()];
        Arrays.setAll(peaks, i -> flows.get(i).peakBytes > 0 ? flows.get(i).peakBytes : 0);
        double[] backlogs = FairShare.backlogs(peaks);
        for (int i = 0; i < backlogs.length; i++) {
            into.accept(flows.get(i), backlogs[i]);
        }
    }
}
