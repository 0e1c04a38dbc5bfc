package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.twin.bursts.FairShare;
import io.fabrictwin.twin.bursts.WaitBand;
import io.fabrictwin.twin.latency.EstimateBound;
import io.fabrictwin.twin.latency.PathDelay;
import io.fabrictwin.twin.latency.WaitLimit;
import io.fabrictwin.twin.senders.FabricTraffic;
import io.fabrictwin.twin.senders.LeafTraffic;
import io.fabrictwin.twin.senders.PortTraffic;
import io.fabrictwin.twin.watermarks.Backlog;
import io.fabrictwin.twin.watermarks.BacklogWaits;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The waits at a port whose VOQs have no watermarks: the time that its share of the senders' backlog takes to drain.
 *
 * @param drainNs that time, by {@link EstimateBound}
 * @param flowFactors for each of the port's VOQs, its own drain time over the port's; empty where they are not seen
 * @param drainShare the share of its line rate at which the port drains
 * @param farShare the share of its bytes that is taken to cross two stages, where its VOQs are not seen
 * @param unplacedNs the longest wait that is known to have been at some port, which may have been this one
 */
@SuppressWarnings("ArrayRecordComponent") // Made for every port in every window, and never compared.
record IngressWaits(
        Backlog backlog,
        WaitBand shape,
        double[] drainNs,
        double[] flowFactors,
        double drainShare,
        double farShare,
        double unplacedNs) {
    private static final double BYSTANDER = 16;

    /** Gives them to each of a leaf's ports that needs them, and for which the senders' readings stand. */
    static void estimate(Inbound inbound, FabricTraffic fabric, FabricSettings settings) {
        LeafTraffic leaf = fabric.leaf(inbound.device);
        double farShare =
                leaf != null && !inbound.signals.seesVoqs() && fabric.hasLeafApartFrom(leaf.links()) ? 0.5 : 0;
        for (EgressPort port : inbound.ports) {
            boolean byVoqs = inbound.signals.seesVoqs() && port.hasVoqRates();
            if (port.evidence == EgressPort.QueueEvidence.NONE
                    || (inbound.signals.seesVoqs() && port.hasWatermarks)
                    || !(port.speedBps > 0)) {
                continue;
            }
            PortTraffic own = leaf == null ? null : leaf.ports().get(port.reading.name());
            Backlog backlog = byVoqs ? sum(port) : leaf == null || own == null ? null : fabric.toward(leaf, own);
            double floorBytes = port.speedBps * PathDelay.baseNs(settings) / 8e9;
            if (backlog == null || (own != null && !own.changes().keep(backlog.span(), backlog.bytes() > floorBytes))) {
                continue;
            }
            double[] linkShares = new double[EstimateBound.ALL.size()];
            Arrays.setAll(
                    linkShares,
                    side -> byVoqs || leaf == null
                            ? port.meanOver(flow -> flow.fabricShare[side])
                            : Math.min(
                                    leaf.downlinkShare(),
                                    own != null && own.inBps() > own.outBps() / 2 ? leaf.uplinkShare() : 1));
            DrainShare unpaused = PortAssessment.unpausedShare(port);
            double[] drainNs = new double[linkShares.length];
            for (EstimateBound side : EstimateBound.ALL) {
                drainNs[side.index()] =
                        side != EstimateBound.HIGH && backlog.bytes() <= floorBytes && !port.isPausedByHost()
                                ? 0
                                : drainNs(
                                        backlog,
                                        side,
                                        port.speedBps * Math.min(unpaused.forWait(side), linkShares[side.index()]),
                                        settings);
            }
            port.byIngress = new IngressWaits(
                    backlog,
                    BacklogWaits.shape(backlog),
                    drainNs,
                    byVoqs ? flowFactors(port, backlog) : new double[0],
                    Math.min(unpaused.value(), linkShares[EstimateBound.VALUE.index()]),
                    farShare,
                    byVoqs ? 0 : fabric.unplacedNs());
        }
    }

    private static double drainNs(Backlog backlog, EstimateBound side, double drainBps, FabricSettings settings) {
        double drainNs = WaitLimit.drainNs(settings, BacklogWaits.drainedBytes(backlog, side), drainBps);
        double bySenderNs = side == EstimateBound.LOW
                ? 0
                : backlog.leastWaitNs() * (side == EstimateBound.HIGH ? WaitBand.MODEL_ERROR : 1);
        // A paused sender's wait is that of the port that it holds most of its bytes for, and of no bystander.
        double longestNs = drainNs > bySenderNs / BYSTANDER ? Math.max(drainNs, bySenderNs) : drainNs;
        return Math.max(
                0,
                Math.min(WaitLimit.watchdogNs(settings), longestNs)
                        - Bottlenecks.creditWaitNs(side, PathDelay.baseNs(settings)));
    }

    /** Null unless the VOQs that have a backlog carry most of the port's bytes. */
    private static @Nullable Backlog sum(EgressPort port) {
        Backlog sum = null;
        double knownBps = 0;
        for (VoqState flow : port.flows) {
            Backlog own = flow.voq.backlog();
            sum = own == null ? sum : own.plus(sum);
            knownBps += own == null ? 0 : flow.bps;
        }
        return sum == null || port.hasUnseenSenders || 2 * knownBps < port.bps
                ? null
                : sum.part(port.bps / knownBps, port.bps / knownBps);
    }

    /**
     * VOQs take turns. A small one is empty before the others, and a large one's last bytes wait for all. */
    private static double[] flowFactors(EgressPort port, Backlog all) {
        double[] bytes = new double[port.flows.size()];
        for (int i = 0; i < bytes.length; i++) {
            Backlog own = port.flows.get(i).voq.backlog();
            bytes[i] = own == null ? all.bytes() * port.flows.get(i).bps / port.bps : own.bytes();
        }
        double[] factors = FairShare.backlogs(bytes);
        Arrays.setAll(factors, i -> all.bytes() > 0 ? factors[i] / all.bytes() : 1);
        return factors;
    }
}
