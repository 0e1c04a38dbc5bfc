package io.fabrictwin.twin.queues;

import io.fabrictwin.twin.latency.EstimateBound;
import io.fabrictwin.twin.senders.VoqReading;
import io.fabrictwin.twin.watermarks.Span;
import org.jspecify.annotations.Nullable;

/** One VOQ in one window, with what the twin has inferred of it so far. */
final class VoqState {
    final Sender sender;
    final VoqReading voq;

    /** The depth at the sample before; NaN where not known. */
    final double earlierDepthBytes;

    /** As reported, or else a share of what the port sent. */
    double bps;

    double seconds;

    /** The watermark, or else the deepest that the port's VOQs were lately found; NaN where there is neither. */
    double peakBytes;

    double portBacklogBytes;
    double pairBacklogBytes;
    double downlinkBacklogBytes;

    /** The time that its peak takes to drain, by {@link EstimateBound}. */
    final double[] drainNs = new double[3];

    /** Of its port's line rate, what the fabric can bring during a burst, by {@link EstimateBound} of the wait. */
    final double[] fabricShare = {1, 1, 1};

    /** The leaf whose links limit it, if any do. */
    @Nullable
    Shortage shortage;

    /** A leaf whose links carry less than its bursts ask for. */
    record Shortage(String leaf, double capacityBps, double demandBps, int linksDown) {}

    VoqState(Sender sender, VoqReading voq, double earlierDepthBytes) {
        this.sender = sender;
        this.voq = voq;
        this.earlierDepthBytes = earlierDepthBytes;
        bps = voq.bps() > 0 ? voq.bps() : 0;
        seconds = voq.seconds();
        peakBytes = voq.peakBytes();
    }

    /** Whether its peak is a watermark of its own that still stands. */
    boolean hasWatermark() {
        return peakBytes == voq.peakBytes();
    }

    /** Whether this window brought its watermark. */
    boolean hasNewPeak() {
        Span span = sender.load.watermarks();
        return (span == null || !span.held()) ? freshBytes() > 0 : (span.isNew() && sender.fresh);
    }

    /** The time that its watermark covers. */
    double peakSeconds() {
        Span span = sender.load.watermarks();
        return span != null && span.held() ? span.seconds() : seconds > 0 ? seconds : sender.load.periodNs() / 1e9;
    }

    /** The bytes that are news in this window. */
    double freshBytes() {
        return sender.fresh && seconds > 0 ? bps * seconds / 8 : 0;
    }

    /** The bytes of one sample, whether or not this window brought news of them. */
    double sampleBytes() {
        return bps / 8 * (seconds > 0 ? seconds : sender.load.periodNs() / 1e9);
    }

    double freshDepthBytes() {
        return sender.fresh ? voq.depthBytes() : Double.NaN;
    }

    /** The share of the time for which a port that feeds it is sending; NaN where not known. */
    double senderLoad() {
        return voq.feed().load();
    }

    /** Whether it holds bytes that went nowhere for a whole sample, or was deleted for that. */
    boolean isStalled() {
        // A box that refreshes its counters slowly repeats a whole sample, and that is no stall.
        boolean renewed = sender.load.counted() || voq.depthBytes() != earlierDepthBytes;
        boolean stuck =
                voq.seconds() > 0 && voq.bps() == 0 && earlierDepthBytes > 0 && voq.depthBytes() >= earlierDepthBytes;
        return voq.watchdogDeletes() > 0 || (stuck && renewed);
    }
}
