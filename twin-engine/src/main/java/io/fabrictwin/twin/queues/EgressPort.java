package io.fabrictwin.twin.queues;

import io.fabrictwin.twin.bursts.WaitBand;
import io.fabrictwin.twin.latency.EstimateBound;
import io.fabrictwin.twin.senders.PortReading;
import io.fabrictwin.twin.watermarks.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One port to a host in one window, with the VOQs toward it and what the twin has inferred of them so far. */
final class EgressPort {
    /** How much the counters tell of the waits. */
    enum QueueEvidence {
        /** It sent nothing, or the window does not say what. */
        NONE,
        /** Only what physics allows. */
        BOUNDS_ONLY,
        /** No more than the wait for a first credit. */
        NO_QUEUE,
        /** Watermarks give the scale, and a fitted pattern the shape. */
        QUEUED
    }

    final PortReading reading;
    final PortMemory memory;
    final List<VoqState> flows = new ArrayList<>();

    /** The flows whose watermarks are of the same order as the largest. */
    List<VoqState> competitors = List.of();

    /** As reported, or else that of its senders' ports; NaN where there is neither. */
    double speedBps;

    /** The rate of its VOQs together. */
    double bps;

    QueueEvidence evidence = QueueEvidence.NONE;
    DrainShare drainShare = DrainShare.FULL;
    boolean hasWatermarks;
    boolean pausesSenders;

    /** The most that can be queued toward it, the least rate at which that drains, and the time that this takes. */
    double limitBytes;

    double leastDrainBps;
    double limitNs;

    /** Each byte's wait over its VOQ's drain time, where it is {@link QueueEvidence#QUEUED}. */
    @Nullable
    WaitBand shape;

    /** How many times over its VOQs would have filled, had they not paused their senders; by {@link EstimateBound}. */
    double[] refills = {1, 1, 1};

    /** Of the time that it has a queue, the share for which one of its VOQs holds anything. */
    double busyShare = 1;

    /** Its waits by its senders' ingress watermarks or pauses, where its VOQs have no watermarks of their own. */
    @Nullable
    IngressWaits byIngress;

    /** The time that its VOQs' watermarks cover, where they stand. */
    @Nullable
    Span span;

    /** Whether ports send to it whose VOQs are not seen. */
    boolean hasUnseenSenders;

    EgressPort(PortReading reading, PortMemory memory) {
        this.reading = reading;
        this.memory = memory;
        speedBps = reading.speedBps();
    }

    /** The share of the time that it needs for its bytes at line rate. */
    double load() {
        return Math.min(1, (flows.isEmpty() ? reading.outBps() : bps) / speedBps);
    }

    /** Whether its host sends enough pause frames to matter. */
    boolean isPausedByHost() {
        return reading.isPausedByHost();
    }

    /** Whether its host sends enough pause frames to stop it, and it is stopped: a pause storm. */
    boolean isShutByHost() {
        return reading.mostPausedShare() > 0.5 && reading.outBps() < 0.001 * speedBps;
    }

    /** The time covered by the reading that its waits rest on; null where they rest on none. */
    @Nullable
    Span readingSpan() {
        return byIngress != null ? byIngress.backlog().span() : span;
    }

    /** Whether pauses show that it has a queue, whatever its size. */
    boolean showsPauses() {
        return isPausedByHost()
                || flows.stream().anyMatch(flow -> flow.voq.feed().paused() > 0);
    }

    /** The mean over its bytes; 0 where it has none. */
    double meanOver(ToDoubleFunction<VoqState> figure) {
        double sum = 0;
        for (VoqState flow : flows) {
            sum += flow.bps > 0 ? flow.bps * figure.applyAsDouble(flow) : 0;
        }
        return bps > 0 ? sum / bps : 0;
    }

    /** How long a sending port is busy, over how long this one is: 1 in a collective, and 1/N in an incast of N. */
    double senderBusy() {
        double ratio = meanOver(VoqState::senderLoad) / load();
        return ratio > 0 ? ratio : 1;
    }

    /** The longest time that one of its VOQs takes to drain. */
    double longestDrainNs() {
        double longest = 0;
        for (VoqState flow : flows) {
            longest = Math.max(longest, flow.drainNs[EstimateBound.VALUE.index()]);
        }
        return longest;
    }

    /** The sum of its VOQs' peaks; NaN where one is not known. */
    double peakBytes() {
        double sum = 0;
        for (VoqState flow : flows) {
            sum += flow.peakBytes;
        }
        return sum;
    }

    /** Whether its VOQs' bytes say who sends to it, which they do from their second reading on. */
    boolean hasVoqRates() {
        return !flows.isEmpty() && flows.stream().allMatch(flow -> flow.voq.bps() >= 0);
    }
}
