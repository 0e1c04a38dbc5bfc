package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.bursts.PortSample;
import org.jspecify.annotations.Nullable;

/** What is kept of one egress port from window to window. */
final class PortMemory {
    private static final double KEPT = 0.98;

    /** The deepest sample is about the peak once this many samples have been taken during bursts. */
    private static final double SAMPLES_FOR_A_PEAK = 8;

    private static final int DESCRIBED_AT_FIRST = 3;
    private static final int DESCRIBED_EVERY = 8;

    /** Its watermarks and rates in the last window, if it had a queue then. */
    PortSample.@Nullable Trace trace;

    /** For how many windows its VOQs have not accounted for what it sent. */
    int unexplained;

    /** Whether its waits have ever rested on a watermark. */
    boolean hadWatermark;

    /** The kind of its last finding, and in how many windows in a row that was found. */
    private int foundKind;

    private int foundTimes;
    private double deepestBytes;
    private double samplesInBursts;

    private double heldSamples;
    private double heldBusy;
    private double heldLoad;

    /** Stands in for a watermark where there are only depths. NaN until there have been enough of them. */
    double peakFromDepths(double depthBytes, double expectedInBursts) {
        deepestBytes = Math.max(depthBytes, Math.sqrt(Math.sqrt(KEPT)) * deepestBytes);
        samplesInBursts = KEPT * samplesInBursts + expectedInBursts;
        return samplesInBursts < SAMPLES_FOR_A_PEAK ? Double.NaN : deepestBytes * (1 + 1 / samplesInBursts);
    }

    /** Takes a window in which the port was held back. {@code busy} is NaN where no depth was sampled. */
    DrainShare heldBack(double least, boolean likelySlight, double load, double busy) {
        if (!Double.isNaN(busy)) {
            heldSamples = KEPT * heldSamples + 1;
            heldBusy = KEPT * heldBusy + busy;
            heldLoad = KEPT * heldLoad + load;
        }
        return DrainShare.infer(
                least, likelySlight, heldSamples > 0 ? heldLoad / heldSamples : load, heldBusy, heldSamples);
    }

    /**
     * Notes a finding, and returns whether it is due to be put into words. A storm of pauses gives every port of a fabric
     * one in every window, and words cost more than the finding.
     */
    boolean found(IncidentKind kind) {
        foundTimes = kind.getNumber() == foundKind ? foundTimes + 1 : 1;
        foundKind = kind.getNumber();
        return foundTimes <= DESCRIBED_AT_FIRST || foundTimes % DESCRIBED_EVERY == 0;
    }

    void foundNothing() {
        foundKind = 0;
    }

    void notHeldBack() {
        heldSamples = 0;
        heldBusy = 0;
        heldLoad = 0;
    }
}
