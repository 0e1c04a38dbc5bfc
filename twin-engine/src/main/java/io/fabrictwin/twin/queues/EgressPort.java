package io.fabrictwin.twin.queues;

import io.fabrictwin.twin.bursts.WaitBand;
import io.fabrictwin.twin.latency.Side;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One port to a host in one window, with the VOQs toward it and what the twin has inferred of them so far. */
final class EgressPort {
    /** How much the counters tell of the waits. */
    enum Knowledge {
        /** It sent nothing, or the window does not say what. */
        NOTHING,
        /** Only what physics allows. */
        LIMITS,
        /** No more than the wait for a first credit. */
        CALM,
        /** Watermarks give the scale, and a fitted pattern the shape. */
        QUEUED
    }

    final PortReading reading;
    final PortMemory memory;
    final List<Flow> flows = new ArrayList<>();

    /** The flows whose watermarks are of the same order as the largest. */
    List<Flow> competitors = List.of();

    /** As reported, or else that of its senders' ports; NaN where there is neither. */
    double speedBps;

    /** The rate of its VOQs together. */
    double bps;

    Knowledge knowledge = Knowledge.NOTHING;
    DrainShare drainShare = DrainShare.FULL;
    boolean hasWatermarks;
    boolean pausesSenders;

    /** The most that can be queued toward it, the least rate at which that drains, and the time that this takes. */
    double limitBytes;

    double leastDrainBps;
    double limitNs;

    /** Each byte's wait over its VOQ's drain time, where it is {@link Knowledge#QUEUED}. */
    @Nullable
    WaitBand shape;

    /** How many times over its VOQs would have filled, had they not paused their senders; by {@link Side}. */
    double[] refills = {1, 1, 1};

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
        return mostPausedShare() > 0.01;
    }

    /** Whether its host sends enough pause frames to stop it, and it is stopped: a pause storm. */
    boolean isShutByHost() {
        return mostPausedShare() > 0.5 && reading.outBps() < 0.001 * speedBps;
    }

    private double mostPausedShare() {
        return reading.pfcInPerS() * PortReading.LONGEST_PAUSE_BITS / speedBps;
    }

    /** The mean over its bytes; 0 where it has none. */
    double meanOver(ToDoubleFunction<Flow> figure) {
        double sum = 0;
        for (Flow flow : flows) {
            sum += flow.bps > 0 ? flow.bps * figure.applyAsDouble(flow) : 0;
        }
        return bps > 0 ? sum / bps : 0;
    }

    /** How long a sending port is busy, over how long this one is: 1 in a collective, and 1/N in an incast of N. */
    double senderBusy() {
        double ratio = meanOver(Flow::senderLoad) / load();
        return ratio > 0 ? ratio : 1;
    }

    /** The longest time that one of its VOQs takes to drain. */
    double longestDrainNs() {
        double longest = 0;
        for (Flow flow : flows) {
            longest = Math.max(longest, flow.drainNs[Side.VALUE.index()]);
        }
        return longest;
    }

    /** The sum of its VOQs' peaks; NaN where one is not known. */
    double peakBytes() {
        double sum = 0;
        for (Flow flow : flows) {
            sum += flow.peakBytes;
        }
        return sum;
    }
}
