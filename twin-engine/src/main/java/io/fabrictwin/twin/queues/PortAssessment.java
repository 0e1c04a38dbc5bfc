package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.results.Tier;
import io.fabrictwin.twin.bursts.BurstEvidence;
import io.fabrictwin.twin.latency.EstimateBound;
import io.fabrictwin.twin.latency.PathDelay;
import io.fabrictwin.twin.latency.WaitLimit;
import io.fabrictwin.twin.queues.EgressPort.QueueEvidence;
import io.fabrictwin.twin.senders.LeafTraffic;
import io.fabrictwin.twin.senders.PortTraffic;
import io.fabrictwin.twin.senders.VoqIngressPorts;
import io.fabrictwin.twin.senders.VoqReading;
import io.fabrictwin.twin.watermarks.Backlog;
import io.fabrictwin.twin.watermarks.Span;
import io.fabrictwin.twin.watermarks.TrafficChanges;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** Decides how much the counters tell of each port's waits, and what limits physics sets on them. */
final class PortAssessment {
    /** A port's counter and its senders' are read at different moments, so one window's mismatch means nothing. */
    private static final int UNEXPLAINED_WINDOWS = 3;

    /** Where no sender was paused, a VOQ is taken to hold at most this many times its share of its leaf's buffers. */
    private static final double UNEVEN_BUFFERS = 4;

    private final FabricSettings settings;
    private final Inbound inbound;
    private final @Nullable LeafTraffic traffic;
    private final double downlinkShare;
    private final double baseNs;
    private final boolean seesVoqs;

    /** {@code downlinkShare} is the least share of its bursts that the leaf's links may carry. */
    PortAssessment(FabricSettings settings, Inbound inbound, @Nullable LeafTraffic traffic, double downlinkShare) {
        this.settings = settings;
        this.inbound = inbound;
        this.traffic = traffic;
        this.downlinkShare = downlinkShare;
        baseNs = PathDelay.baseNs(settings);
        seesVoqs = inbound.signals.seesVoqs() || inbound.signals.hasVoqPeaks();
    }

    void assess(EgressPort port) {
        boolean explained = !(port.reading.outBps() > 2 * port.bps);
        port.memory.unexplained = explained ? 0 : Math.min(UNEXPLAINED_WINDOWS, port.memory.unexplained + 1);
        port.hasUnseenSenders =
                !explained && (!inbound.signals.seesVoqs() || port.memory.unexplained == UNEXPLAINED_WINDOWS);
        boolean uncounted = inbound.signals.tier() == Tier.LINK_STATE && !seesVoqs && !port.reading.isDown();
        limit(port, port.hasUnseenSenders || port.flows.isEmpty());
        if (port.hasUnseenSenders || uncounted || (port.bps > 0 && !(port.speedBps > 0))) {
            port.evidence = QueueEvidence.BOUNDS_ONLY;
        } else if (port.bps > 0) {
            dropStaleWatermarks(port);
            port.hasWatermarks = !Double.isNaN(port.peakBytes());
            if (!port.hasWatermarks) {
                peaksFromDepths(port);
            }
            port.evidence = Double.isNaN(port.peakBytes()) ? withoutPeaks(port) : withPeaks(port);
        }
    }

    /** A held watermark says nothing of traffic that has changed since, nor before the VOQ's bytes say who feeds it. */
    private void dropStaleWatermarks(EgressPort port) {
        Span span = null;
        boolean counted = true;
        for (VoqState flow : port.flows) {
            Span own = flow.sender.load.watermarks();
            span = own == null ? span : own.with(span);
            counted &= flow.voq.bps() >= 0;
        }
        PortTraffic own = traffic == null ? null : traffic.ports().get(port.reading.name());
        TrafficChanges changes = own == null ? TrafficChanges.NONE : own.changes();
        double peakBytes = port.peakBytes();
        if (span != null
                && span.held()
                && !(counted && changes.keep(span, peakBytes > floorBytes(port)) && !isBelowPauses(port))) {
            port.flows.forEach(flow -> flow.peakBytes = Double.NaN);
        } else if (peakBytes >= 0) {
            port.span = span;
        }
    }

    /** Whether its senders' pauses show far more for it now than its VOQs' watermarks did. */
    private static boolean isBelowPauses(EgressPort port) {
        double pausedBytes = 0;
        for (VoqState flow : port.flows) {
            Backlog backlog = flow.voq.backlog();
            pausedBytes += backlog == null || backlog.span().held() ? 0 : backlog.bytes();
        }
        return pausedBytes > 4 * port.peakBytes();
    }

    private static void peaksFromDepths(EgressPort port) {
        double deepest = 0;
        int samples = 0;
        for (VoqState flow : port.flows) {
            if (flow.freshDepthBytes() >= 0) {
                deepest = Math.max(deepest, flow.freshDepthBytes());
                samples++;
            }
        }
        double peak = port.memory.peakFromDepths(deepest, samples * port.load());
        for (VoqState flow : port.flows) {
            VoqReading.Sampled sampled = flow.voq.sampled();
            double own = sampled != null && sampled.peakBytes() >= 0 ? sampled.peakBytes() : peak;
            flow.peakBytes = Double.isNaN(flow.peakBytes) ? own : flow.peakBytes;
        }
    }

    /** One port that feeds another as fast, over links with room, cannot build a queue. */
    private QueueEvidence withoutPeaks(EgressPort port) {
        VoqState flow = port.flows.get(0);
        boolean clearPath = flow.sender.local
                || (settings.transport() == Transport.SCHEDULED
                        && flow.sender.pairBps > 0
                        && flow.fabricShare[EstimateBound.HIGH.index()] >= 1);
        if (port.flows.size() == 1
                && isFedByOnePort(port, flow)
                && clearPath
                && !port.isPausedByHost()
                && !(flow.voq.feed().paused() > 0.5)) {
            flow.peakBytes = floorBytes(port);
            port.competitors = port.flows;
            return QueueEvidence.NO_QUEUE;
        }
        return QueueEvidence.BOUNDS_ONLY;
    }

    private QueueEvidence withPeaks(EgressPort port) {
        double peaks = 0;
        double squares = 0;
        for (VoqState flow : port.flows) {
            peaks += flow.bps > 0 ? flow.peakBytes : 0;
            squares += flow.bps > 0 ? flow.peakBytes * flow.peakBytes : 0;
        }
        if (peaks <= floorBytes(port)) {
            port.competitors = port.flows;
            port.memory.notHeldBack();
            return QueueEvidence.NO_QUEUE;
        }
        double least = squares / peaks / BurstEvidence.MINOR_PEAK;
        boolean starved = port.meanOver(flow -> flow.shortage == null ? 0 : 1) > 0;
        port.competitors = new ArrayList<>(port.flows.size());
        for (VoqState flow : port.flows) {
            // Where links are short, a VOQ within the leaf does not wait with those that cross them.
            boolean apart = flow.sender.local && starved && flow.peakBytes < squares / peaks / 2;
            if (flow.bps > 0 && flow.peakBytes >= least && !apart) {
                port.competitors.add(flow);
                port.pausesSenders |= pausesSender(flow);
            }
        }
        port.drainShare = drainShare(port);
        return QueueEvidence.QUEUED;
    }

    private boolean pausesSender(VoqState flow) {
        VoqIngressPorts feed = flow.voq.feed();
        double threshold = WaitLimit.heldBytes(inbound.thresholdBytes, 1);
        if (feed.dedicated() && Double.isFinite(threshold)) {
            return feed.paused() != 0 && flow.peakBytes > 0.8 * threshold;
        }
        return feed.paused() > 0;
    }

    private DrainShare drainShare(EgressPort port) {
        if (port.isPausedByHost() && port.reading.pausedByHostShare() > 0) {
            return unpausedShare(port);
        }
        VoqState first = port.competitors.get(0);
        boolean noKnownCause = port.flows.size() == 1 && isFedByOnePort(port, first) && first.shortage == null;
        if (!port.isPausedByHost() && !noKnownCause) {
            port.memory.notHeldBack();
            return DrainShare.FULL;
        }
        double busy = 0;
        int samples = 0;
        for (VoqState flow : port.competitors) {
            if (flow.freshDepthBytes() >= 0) {
                busy += flow.freshDepthBytes() > Math.min(floorBytes(port), flow.peakBytes / 10) ? 1 : 0;
                samples++;
            }
        }
        double least = port.isPausedByHost() ? leastUnpausedShare(port) : Math.max(0.02, port.load());
        return port.memory.heldBack(
                least, !port.isPausedByHost(), port.load(), samples > 0 ? busy / samples : Double.NaN);
    }

    /** The share of its line rate at which its host lets a port send, by its pauses alone. */
    static DrainShare unpausedShare(EgressPort port) {
        if (!port.isPausedByHost()) {
            return DrainShare.FULL;
        }
        return port.reading.pausedByHostShare() > 0
                ? DrainShare.timed(ownLoad(port), port.reading.pausedByHostShare())
                : DrainShare.infer(leastUnpausedShare(port), false, port.load(), 0, 0);
    }

    /** While it has a queue a port either sends or is paused, and each pause frame stops it only for so long. */
    private static double leastUnpausedShare(EgressPort port) {
        boolean timed = port.reading.pausedByHostShare() > 0;
        double load = timed ? ownLoad(port) : port.load();
        return load / Math.min(1, load + (timed ? port.reading.pausedByHostShare() : port.reading.mostPausedShare()));
    }

    /** Over the same time as its pauses, which its VOQs' rates may not be. */
    private static double ownLoad(EgressPort port) {
        return port.reading.outBps() > 0 ? port.reading.outBps() / port.speedBps : port.load();
    }

    private static boolean isFedByOnePort(EgressPort port, VoqState flow) {
        VoqIngressPorts feed = flow.voq.feed();
        return feed.dedicated() && feed.ports() == 1 && feed.portSpeedBps() <= port.speedBps;
    }

    /** What arrives at line rate while a packet waits for its first credit. */
    private double floorBytes(EgressPort port) {
        return port.speedBps * baseNs / 8e9;
    }

    /** No more can be queued than the senders' ports hold before they pause, nor than the window brought. */
    private void limit(EgressPort port, boolean unseenSenders) {
        double fabricShare = downlinkShare;
        double heldPorts = 0;
        double mostPorts = 0;
        double windowBytes = 0;
        for (VoqState flow : port.flows) {
            fabricShare = Math.min(fabricShare, flow.fabricShare[EstimateBound.HIGH.index()]);
            heldPorts += feedingPorts(flow);
            mostPorts = Math.max(mostPorts, feedingPorts(flow));
            windowBytes += flow.bps * flow.seconds / 8;
        }
        if (unseenSenders) {
            heldPorts = Double.POSITIVE_INFINITY;
            windowBytes = port.reading.outBps() * port.reading.seconds() / 8;
        }
        double load = unseenSenders ? port.reading.outBps() / port.speedBps : port.load();
        double share = Math.min(fabricShare, port.isPausedByHost() ? leastUnpausedShare(port) : 1);
        // A port that is nearly always busy may carry its queue from one window into the next.
        boolean empties = load < 0.9 * share && windowBytes >= 0;
        double broughtBytes = empties ? windowBytes : Double.POSITIVE_INFINITY;
        port.limitBytes = Math.min(WaitLimit.heldBytes(inbound.thresholdBytes, heldPorts), broughtBytes);
        // The deepest VOQ gets one turn in as many as there are VOQs, if the others are refilled all the while.
        double turnsBytes =
                WaitLimit.heldBytes(inbound.thresholdBytes, Math.max(heldPorts, mostPorts * port.flows.size()));
        port.leastDrainBps = port.speedBps * (load > share ? Math.min(1, load) : share);
        port.limitNs = WaitLimit.drainNs(settings, Math.min(turnsBytes, broughtBytes), port.leastDrainBps);
    }

    private static double feedingPorts(VoqState flow) {
        VoqIngressPorts feed = flow.voq.feed();
        if (feed.ports() == 0) {
            return flow.bps > 0 || flow.voq.depthBytes() > 0 ? Double.POSITIVE_INFINITY : 1;
        }
        double uneven = Math.ceil(UNEVEN_BUFFERS * flow.bps / feed.portBps());
        return !feed.dedicated() && feed.paused() == 0 ? Math.max(1, Math.min(feed.ports(), uneven)) : feed.ports();
    }
}
