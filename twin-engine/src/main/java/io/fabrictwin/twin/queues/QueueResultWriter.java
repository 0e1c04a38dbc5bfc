package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.schemas.wire.results.PortWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.schemas.wire.results.VoqWindow;
import io.fabrictwin.twin.latency.EstimateBound;
import io.fabrictwin.twin.latency.PathDelay;
import io.fabrictwin.twin.queues.EgressPort.QueueEvidence;
import io.fabrictwin.twin.senders.PortReading;
import io.fabrictwin.twin.senders.VoqReading;
import io.fabrictwin.twin.watermarks.Backlog;
import io.fabrictwin.twin.watermarks.BacklogWaits;
import io.fabrictwin.twin.watermarks.Span;
import java.util.Arrays;
import java.util.function.DoubleConsumer;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Writes what was inferred of one leaf's ports and VOQs as results, and mixes their latencies. */
final class QueueResultWriter {

    /** Credits are granted whole, and the rest of the last one of a burst goes unused. */
    private static final double UNUSED_CREDIT = 1.05;

    /** Of the time that a port has a queue by chance, the share for which one of its VOQs holds anything. */
    private static final double BUSY_BY_CHANCE = 0.6;

    private static final double[] LEVELS = {0.5, 0.99, 0.999};

    private final Inbound inbound;
    private final double packetBytes;
    private final PortLatency.Paths paths;

    QueueResultWriter(FabricSettings settings, Inbound inbound) {
        this.inbound = inbound;
        packetBytes = settings.of(Setting.PACKET_BYTES);
        paths = new PortLatency.Paths(
                new PathDelay(settings, inbound.links.linkBps(), inbound.demand.bps() / inbound.links.capacityBps()));
    }

    /** Adds a row for each port and VOQ, and returns the leaf's latency; null where the window shows no packet. */
    @Nullable
    LatencyWindow write(Results.Builder results) {
        LeafLatency leaf = new LeafLatency(inbound, packetBytes);
        for (EgressPort port : inbound.ports) {
            PortLatency latency = new PortLatency(port, paths, inbound.measured.get(port.reading.name()));
            double[] meanRatios = new double[3];
            Arrays.setAll(
                    meanRatios,
                    side -> latency.waits.shape(EstimateBound.ALL.get(side)).mean());
            Span span = port.readingSpan();
            double ageS = span == null ? Double.NaN : (inbound.windowEndNs - span.endNs()) / 1e9;
            results.addPorts(portRow(latency, meanRatios, ageS));
            for (int flow = 0; flow < port.flows.size(); flow++) {
                results.addVoqs(voqRow(port, flow, latency.waits, meanRatios));
            }
            leaf.add(latency, ageS);
        }
        LatencyWindow.Builder window = leaf.window();
        if (window == null) {
            return null;
        }
        known(pausedShare(), window::setPausedShare);
        return window.build();
    }

    private PortWindow portRow(PortLatency latency, double[] meanRatios, double ageS) {
        EgressPort port = latency.port;
        PortWaits waits = latency.waits;
        PortReading reading = port.reading;
        PortWindow.Builder row = PortWindow.newBuilder()
                .setDevice(inbound.device)
                .setPort(reading.name())
                .setSenders(port.flows.size());
        known(reading.up(), up -> row.setUp(up != 0));
        known(reading.speedBps(), row::setSpeedBps);
        known(reading.inBps(), row::setInBps);
        known(reading.outBps(), row::setOutBps);
        known(reading.pfcInPerS(), row::setPfcInPerS);
        known(reading.pfcOutPerS(), row::setPfcOutPerS);
        known(inbound.fresh ? reading.seconds() : Double.NaN, row::setIntervalS);
        known(ageS, row::setWatermarkAgeS);

        double offeredBps = 0;
        for (VoqState flow : port.flows) {
            offeredBps += offeredBps(flow);
        }
        boolean byVoqs = !port.flows.isEmpty() && !(reading.outBps() > 2 * port.bps);
        known(byVoqs ? offeredBps : reading.outBps(), row::setOfferedBps);
        double drainedBps = byVoqs ? port.bps : reading.outBps();
        if (drainedBps >= 0) {
            row.setCreditBps(credit(port, waits, drainedBps, 1, 1));
        }
        if (port.isPausedByHost() && waits.hasValue()) {
            row.setUnpausedShare(
                    (port.evidence == QueueEvidence.QUEUED ? port.drainShare : PortAssessment.unpausedShare(port))
                            .value());
        }
        if (port.evidence != QueueEvidence.NONE || port.peakBytes() > 0) {
            row.setDepthBytes(depth(port, waits));
        }
        if (port.evidence != QueueEvidence.NONE) {
            Estimate[] quantiles = latency.quantiles(LEVELS);
            row.setWaitNs(estimate(waits, side -> meanRatios[side.index()] * waits.scaleNs(side)))
                    .setP50Ns(quantiles[0])
                    .setP99Ns(quantiles[1])
                    .setP999Ns(quantiles[2]);
        }
        return row.build();
    }

    /** The peak of the VOQs together is between the largest watermark and the sum of them. */
    private Estimate depth(EgressPort port, PortWaits waits) {
        double largest = 0;
        for (VoqState flow : port.flows) {
            double seen = flow.hasWatermark() ? flow.peakBytes : flow.voq.depthBytes();
            largest = seen > largest ? seen : largest;
        }
        IngressWaits byIngress = port.byIngress;
        if (byIngress != null) {
            return depth(byIngress.backlog(), largest, 1);
        }
        double sum = port.peakBytes();
        if (port.evidence == QueueEvidence.BOUNDS_ONLY || Double.isNaN(sum)) {
            return Estimates.band(largest, Math.max(largest, port.limitBytes), Basis.INFERRED);
        }
        if (port.flows.size() == 1 && port.flows.get(0).hasWatermark()) {
            return Estimates.measured(sum);
        }
        double together = Math.min(1, waits.shape(EstimateBound.VALUE).quantile(0.999));
        double least = port.evidence == QueueEvidence.QUEUED && port.hasWatermarks
                ? waits.shape(EstimateBound.LOW).quantile(0.99)
                : 0;
        return Estimates.of(
                Math.max(largest, together * sum),
                Math.max(largest, least * sum),
                waits.isOnlyLimited() ? port.limitBytes : sum,
                Basis.INFERRED);
    }

    /** What comes by chance peaks at a different time in each place, and so higher there than its share. */
    private Estimate depth(Backlog backlog, double leastBytes, double chancePeaks) {
        double bytes = backlog.steadyBytes() + chancePeaks * backlog.chanceBytes();
        double grown = backlog.bytes() > 0 ? bytes / backlog.bytes() : 1;
        // Whatever is sent waits for its credit as a whole packet.
        return Estimates.of(
                Math.max(Math.max(leastBytes, packetBytes), bytes),
                Math.max(leastBytes, BacklogWaits.drainedBytes(backlog, EstimateBound.LOW)),
                grown * BacklogWaits.drainedBytes(backlog, EstimateBound.HIGH),
                Basis.INFERRED);
    }

    private VoqWindow voqRow(EgressPort port, int index, PortWaits waits, double[] meanRatios) {
        VoqState flow = port.flows.get(index);
        VoqReading voq = flow.voq;
        VoqWindow.Builder row = VoqWindow.newBuilder()
                .setIngressDevice(flow.sender.name)
                .setEgressDevice(inbound.device)
                .setEgressPort(voq.port())
                .setTrafficClass(voq.trafficClass());
        if (voq.bps() >= 0 || flow.bps > 0) {
            row.setDrainedBps(flow.bps).setOfferedBps(offeredBps(flow)).setGuessed(Double.isNaN(voq.bps()));
            row.setCreditBps(credit(port, waits, flow.bps, flow.bps / port.bps, busyShare(port)));
        }
        if (flow.sender.fresh) {
            known(flow.seconds, row::setIntervalS);
            known(voq.depthBytes(), row::setSampledDepthBytes);
            known(voq.droppedBytes(), bytes -> row.setDroppedBytes((long) bytes));
            known(voq.watchdogDeletes(), deletes -> row.setWatchdogDeletes((long) deletes));
        }
        double sampled = voq.depthBytes() > 0 ? voq.depthBytes() : 0;
        double most = port.evidence == QueueEvidence.NO_QUEUE ? 2 * flow.peakBytes : port.limitBytes;
        Backlog backlog = port.byIngress == null ? null : voq.backlog();
        row.setDepthBytes(
                flow.hasWatermark()
                        ? Estimates.measured(flow.peakBytes)
                        : backlog != null
                                ? depth(backlog, sampled, 1.3 * Math.sqrt(port.flows.size()))
                                : Estimates.of(flow.peakBytes, sampled, Math.max(sampled, most), Basis.INFERRED));
        VoqReading.Sampled depths = voq.sampled();
        if (depths != null && depths.meanBytes() >= 0 && flow.bps > 0) {
            // Little's law. The device's samples are few beside the bursts, and so the band is wide.
            double meanNs = depths.meanBytes() * 8e9 / flow.bps;
            row.setWaitNs(Estimates.of(
                    meanNs, meanNs / 2, 2 * meanNs + waits.scaleNs(index, EstimateBound.LOW), Basis.INFERRED));
        } else if (port.evidence != QueueEvidence.NONE && flow.bps > 0) {
            row.setWaitNs(estimate(waits, side -> meanRatios[side.index()] * waits.scaleNs(index, side)));
        }
        return row.build();
    }

    /** What left, what was dropped, and what the queue grew by. */
    private static double offeredBps(VoqState flow) {
        double grownBytes = flow.voq.depthBytes() - flow.earlierDepthBytes;
        double extraBytes = (Double.isNaN(grownBytes) ? 0 : grownBytes)
                + (flow.voq.droppedBytes() > 0 ? flow.voq.droppedBytes() : 0);
        return flow.seconds > 0 ? Math.max(0, flow.bps + 8 * extraBytes / flow.seconds) : flow.bps;
    }

    /**
     * The rate of credits during a burst. It is at least the mean rate, and at most what the port can send.
     *
     * @param share of the port's bytes
     * @param busyShare of the time that the port is busy, that for which these bytes are waiting
     */
    private static Estimate credit(EgressPort port, PortWaits waits, double meanBps, double share, double busyShare) {
        if (meanBps == 0) {
            return Estimates.of(0, 0, 0, Basis.INFERRED);
        }
        if (!waits.hasValue() || port.evidence == QueueEvidence.NONE) {
            return Estimates.band(
                    meanBps,
                    port.speedBps > 0 ? UNUSED_CREDIT * Math.max(meanBps, port.speedBps) : Double.POSITIVE_INFINITY,
                    Basis.INFERRED);
        }
        IngressWaits byIngress = port.byIngress;
        double portBps = port.speedBps
                * (byIngress != null
                        ? byIngress.drainShare()
                        : port.flows.isEmpty() ? 1 : BurstShapes.drainShare(port));
        double bps = Math.max(meanBps, portBps * Math.min(1, share / busyShare));
        return Estimates.of(
                bps,
                Math.max(meanBps, 0.7 * share * portBps),
                UNUSED_CREDIT * Math.min(port.speedBps, share < 1 ? 4 * bps : 1.5 * bps),
                Basis.INFERRED);
    }

    private static double busyShare(EgressPort port) {
        IngressWaits byIngress = port.byIngress;
        Backlog backlog = byIngress == null ? null : byIngress.backlog();
        return backlog == null || backlog.bytes() == 0
                ? port.busyShare
                : 1 - (1 - BUSY_BY_CHANCE) * backlog.chanceBytes() / backlog.bytes();
    }

    /** While its VOQ is at the threshold, a sender is paused for all the time that it is not sending. */
    private double pausedShare() {
        double paused = 0;
        double bps = 0;
        for (EgressPort port : inbound.ports) {
            bps += port.bps;
            if (port.pausesSenders && port.shape != null) {
                double atThreshold = 1
                        - port.shape
                                .value()
                                .shareWithin(0.9 * port.shape.value().quantile(0.99));
                double idle = port.load() * (1 / BurstShapes.drainShare(port) - port.senderBusy());
                paused += port.bps * atThreshold * Math.max(0, Math.min(1, idle));
            } else if (port.evidence == QueueEvidence.BOUNDS_ONLY
                    && (port.flows.isEmpty()
                            || port.flows.stream()
                                    .anyMatch(flow -> flow.voq.feed().paused() != 0))) {
                return Double.NaN;
            }
        }
        return paused / bps;
    }

    private static Estimate estimate(PortWaits waits, ToDoubleFunction<EstimateBound> figure) {
        return Estimates.of(
                waits.hasValue() ? figure.applyAsDouble(EstimateBound.VALUE) : Double.NaN,
                figure.applyAsDouble(EstimateBound.LOW),
                figure.applyAsDouble(EstimateBound.HIGH),
                Basis.INFERRED);
    }

    private static void known(double figure, DoubleConsumer set) {
        if (Double.isFinite(figure)) {
            set.accept(figure);
        }
    }
}
