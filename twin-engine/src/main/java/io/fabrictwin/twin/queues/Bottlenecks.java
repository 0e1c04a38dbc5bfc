package io.fabrictwin.twin.queues;

import io.fabrictwin.twin.bursts.FairShare;
import io.fabrictwin.twin.bursts.WaitBand;
import io.fabrictwin.twin.latency.Side;
import io.fabrictwin.twin.latency.WaitLimit;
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

    /** The share of the idle path's latency that a packet spends in its VOQ, waiting for a credit, by {@link Side}. */
    private static final double[] CREDIT_WAIT = {0.55, 1, 0.3};

    /** The median byte waits about this share of the drain time where all VOQs fill at once. */
    private static final double MEDIAN_IF_TOGETHER = 0.45;

    private final Inbound inbound;
    private final double baseNs;

    Bottlenecks(Inbound inbound, double baseNs) {
        this.inbound = inbound;
        this.baseNs = baseNs;
    }

    /** Sets each flow's share of the fabric, which needs no watermark. */
    void shareFabric() {
        for (EgressPort port : inbound.ports) {
            for (Flow flow : port.flows) {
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
            for (Flow flow : port.flows) {
                for (int side = 0; side < Side.ALL.size() && !flow.sender.local; side++) {
                    Side which = Side.ALL.get(side);
                    flow.fabricShare[side] =
                            Math.min(uplinkShare(port, flow, which), Math.min(downlinkShare(which), pairShare(flow)));
                }
                flow.shortage = flow.fabricShare[Side.VALUE.index()] < 1 ? shortage(port, flow) : null;
            }
        }
    }

    /** Sets each flow's drain time, once its peak and its port's drain share are known. */
    void drain() {
        List<Flow> remote = new ArrayList<>();
        for (Sender sender : inbound.senders) {
            if (!sender.local && sender.flows.stream().anyMatch(flow -> flow.fabricShare[Side.HIGH.index()] < 1)) {
                backlogs(sender.flows, (flow, bytes) -> flow.pairBacklogBytes = bytes);
            }
            remote.addAll(sender.local ? List.of() : sender.flows);
        }
        if (downlinkShare(Side.HIGH) < 1) {
            backlogs(remote, (flow, bytes) -> flow.downlinkBacklogBytes = bytes);
        }
        for (EgressPort port : inbound.ports) {
            if (port.knowledge == EgressPort.Knowledge.QUEUED || port.knowledge == EgressPort.Knowledge.CALM) {
                backlogs(port.flows, (flow, bytes) -> flow.portBacklogBytes = bytes);
                Side.ALL.forEach(side -> drain(port, side));
            }
        }
    }

    private void drain(EgressPort port, Side side) {
        double bystandersBps = port.bps;
        for (Flow flow : port.competitors) {
            bystandersBps -= flow.bps;
        }
        // VOQs with no queue still take credits: at their mean rate, or at worst all during the bursts.
        double taken = switch (side) {
            case VALUE -> bystandersBps / port.speedBps;
            case LOW -> 0;
            case HIGH -> bystandersBps / port.bps;
        };
        double portBps = port.speedBps * port.drainShare.forWait(side) * (1 - Math.min(0.7, taken));
        double creditWaitsNs = creditWaitsNs(port, side);
        for (Flow flow : port.flows) {
            double drainNs = turnsBytes(port, flow, side) * 8e9 / portBps;
            if (flow.fabricShare[side.index()] < 1) {
                drainNs = Math.max(drainNs, fabricDrainNs(port, flow, side));
            }
            boolean none = port.knowledge == EgressPort.Knowledge.CALM && side != Side.HIGH;
            flow.drainNs[side.index()] =
                    none ? 0 : Math.min(WaitLimit.WATCHDOG_NS, Math.max(0, drainNs - creditWaitsNs));
        }
    }

    /** Each watermark holds what arrived while its VOQ waited for a first credit. VOQs that fill together wait together. */
    private double creditWaitsNs(EgressPort port, Side side) {
        double eachNs = CREDIT_WAIT[side.index()] * baseNs;
        WaitBand shape = port.shape;
        if (shape == null) {
            return eachNs;
        }
        double usualNs = CREDIT_WAIT[Side.VALUE.index()] * baseNs;
        double sumNs = 0;
        for (Flow flow : port.competitors) {
            sumNs += Math.min(usualNs, flow.peakBytes * 8e9 / port.speedBps);
        }
        double apart = Math.max(0, 1 - shape.value().quantile(0.5) / MEDIAN_IF_TOGETHER);
        return eachNs + (side == Side.HIGH ? apart / 2 : apart) * Math.max(0, sumNs - usualNs);
    }

    /** A VOQ that pauses its senders is refilled as it drains, and so takes more turns than its peak suggests. */
    private static double turnsBytes(EgressPort port, Flow flow, Side side) {
        double refills = port.refills[side.index()];
        if (refills == 1) {
            return flow.portBacklogBytes;
        }
        double bytes = 0;
        for (Flow other : port.flows) {
            double burstBytes = Math.min(refills * other.peakBytes, other.sampleBytes());
            bytes += Math.min(burstBytes > other.peakBytes ? burstBytes : other.peakBytes, flow.peakBytes);
        }
        // The others take their turns only while they too have a queue, as they do when most bytes wait long.
        WaitBand shape = port.shape;
        double together = shape == null || side == Side.HIGH
                ? 1
                : 0.5 + 1.2 * shape.value().quantile(0.5);
        return flow.portBacklogBytes + Math.min(1, together) * (bytes - flow.portBacklogBytes);
    }

    private double fabricDrainNs(EgressPort port, Flow flow, Side side) {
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

    private static double uplinkShare(EgressPort port, Flow flow, Side side) {
        SenderLoad load = flow.sender.load;
        // A sender whose receiver is busier than itself is granted only that much of what it offers.
        double granted = flow.senderLoad() / port.load();
        return share(load.uplinks().capacityBps(), load.demand().on(side) * (granted < 0.75 ? granted : 1));
    }

    double downlinkShare(Side side) {
        return share(inbound.links.capacityBps(), inbound.demand.on(side));
    }

    private static double pairShare(Flow flow) {
        return share(flow.sender.pairBps, flow.sender.burstBps);
    }

    private static double share(double capacityBps, double demandBps) {
        double share = capacityBps / demandBps;
        return share < SHORT_BELOW ? Math.max(share, 1e-3) : 1;
    }

    /** Where the two leaves are short only of common links, the one with fewer is named. */
    private Flow.Shortage shortage(EgressPort port, Flow flow) {
        Uplinks far = flow.sender.load.uplinks();
        Uplinks near = inbound.links;
        double uplink = uplinkShare(port, flow, Side.VALUE);
        double downlink = downlinkShare(Side.VALUE);
        if (downlink < 1 && downlink <= uplink * 1.02) {
            return new Flow.Shortage(inbound.device, near.capacityBps(), inbound.demand.bps(), near.down());
        }
        if (uplink < 1) {
            return new Flow.Shortage(flow.sender.name, far.capacityBps(), far.capacityBps() / uplink, far.down());
        }
        boolean sender = far.capacityBps() < near.capacityBps();
        return new Flow.Shortage(
                sender ? flow.sender.name : inbound.device,
                flow.sender.pairBps,
                flow.sender.burstBps,
                (sender ? far : near).down());
    }

    private static void backlogs(List<Flow> flows, ObjDoubleConsumer<Flow> into) {
        double[] peaks = new double[flows.size()];
        Arrays.setAll(peaks, i -> flows.get(i).peakBytes > 0 ? flows.get(i).peakBytes : 0);
        double[] backlogs = FairShare.backlogs(peaks);
        for (int i = 0; i < backlogs.length; i++) {
            into.accept(flows.get(i), backlogs[i]);
        }
    }
}
