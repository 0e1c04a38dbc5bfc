package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.results.LatencyMix;
import io.fabrictwin.schemas.results.Tier;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.twin.latency.EstimateBound;
import io.fabrictwin.twin.latency.LatencyTally;
import io.fabrictwin.twin.queues.EgressPort.QueueEvidence;
import io.fabrictwin.twin.senders.SlowVoqs;
import io.fabrictwin.twin.watermarks.Span;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Mixes the latencies of a leaf's ports. */
final class LeafLatency {
    private final Inbound inbound;

    /** Makes the tallies count packets of the fabric's own size. */
    private final double weight;

    private final LatencyTally[] sides = {new LatencyTally(), new LatencyTally(), new LatencyTally()};
    private final LatencyTally uncovered = new LatencyTally();
    private double allBytes;
    private double measuredBytes;
    private double scoredBytes;
    private double errors;
    private double oldestS = Double.NaN;

    LeafLatency(Inbound inbound, double packetBytes) {
        this.inbound = inbound;
        weight = LatencyTally.PACKET_BYTES / packetBytes;
    }

    /** {@code ageS} is that of the watermarks that the port's latency rests on, or NaN. */
    void add(PortLatency latency, double ageS) {
        EgressPort port = latency.port;
        if (port.evidence == QueueEvidence.NONE) {
            return;
        }
        double counted = 0;
        boolean slow = false;
        for (VoqState flow : port.flows) {
            counted += flow.freshBytes();
            slow |= inbound.own != null
                    && flow.sender.load.periodNs() > SlowVoqs.SLOW_PERIODS * inbound.own.samplePeriodNs();
        }
        double sent =
                inbound.fresh && port.reading.seconds() > 0 ? port.reading.outBps() * port.reading.seconds() / 8 : 0;
        // The port's own counter gives the weight in the windows between slow VOQ counters.
        boolean byPort = (slow && port.reading.outBps() >= 0)
                || port.hasUnseenSenders
                || (!latency.waits.isByFlow() && sent > 2 * counted);
        // With no byte counter at all, every port weighs the same.
        double bytes = inbound.signals.tier() == Tier.LINK_STATE && port.flows.isEmpty()
                ? 1
                : weight * (byPort ? sent : counted);
        if (!(bytes > 0)) {
            return;
        }
        ToDoubleFunction<VoqState> flowBytes =
                byPort ? flow -> bytes * flow.bps / port.bps : flow -> weight * flow.freshBytes();
        EstimateBound.ALL.forEach(side -> latency.tally(side, bytes, flowBytes, sides[side.index()]));
        if (!latency.hasValue() && !latency.isMeasured() && lacksReadings(port)) {
            latency.tally(EstimateBound.HIGH, bytes, flowBytes, uncovered);
        }
        Span span = port.readingSpan();
        port.memory.hadWatermark |= span != null
                && (span.held() || port.hasWatermarks)
                && (port.hasVoqRates() || !inbound.signals.seesVoqs());
        allBytes += bytes;
        measuredBytes += latency.isMeasured() ? bytes : 0;
        double error = latency.modelError();
        scoredBytes += error >= 0 ? bytes : 0;
        errors += error >= 0 ? bytes * error : 0;
        oldestS = oldestS > ageS || Double.isNaN(ageS) ? oldestS : ageS;
    }

    /**
     * Whether a port has no value for want of a reading, and not because of its traffic. One that shows pauses, or whose
     * VOQs' bytes cannot rule out a queue, is likelier than the others to hold the tail, and must stay in the band.
     */
    private boolean lacksReadings(EgressPort port) {
        boolean seesQueues = inbound.signals.tier().seesQueues();
        // Until its first watermark, nothing sets a port apart from the others.
        return (inbound.signals.tier().compareTo(Tier.INGRESS_WATERMARKS) >= 0 && !port.memory.hadWatermark)
                || ((seesQueues || port.hasUnseenSenders || port.flows.isEmpty()) && !port.showsPauses());
    }

    /** Null where the window shows no packet. */
    LatencyWindow.@Nullable Builder window() {
        if (allBytes == 0) {
            return null;
        }
        LatencyWindow.Builder window = LatencyWindow.newBuilder()
                .setDevice(inbound.device)
                .setValue(sides[EstimateBound.VALUE.index()].histogram())
                .setLow(sides[EstimateBound.LOW.index()].histogram())
                .setHigh(sides[EstimateBound.HIGH.index()].histogram())
                .setUncovered(uncovered.histogram())
                .setTier((measuredBytes > 0 ? Tier.MEASURED : inbound.signals.tier()).label())
                .setNarrowWith(inbound.signals.narrowWith());
        if (measuredBytes > 0) {
            window.setMeasuredShare(measuredBytes / allBytes);
        }
        if (scoredBytes > 0) {
            window.setModelError(errors / scoredBytes);
        }
        if (oldestS >= 0) {
            window.setWatermarkAgeS(oldestS);
        }
        LatencyMix mix = new LatencyMix();
        mix.add(window.build());
        return mix.summarise(window);
    }
}
