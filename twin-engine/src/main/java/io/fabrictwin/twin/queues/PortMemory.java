package io.fabrictwin.twin.queues;

import io.fabrictwin.twin.bursts.PortSample;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import org.jspecify.annotations.Nullable;

/** What is kept of one egress port from window to window. */
final class PortMemory {
    private static final double KEPT = 0.98;

    /** The deepest sample is about the peak once this many samples have been taken during bursts. */
    private static final double SAMPLES_FOR_A_PEAK = 8;

    /** Its watermarks and rates in the last window, if it had a queue then. */
    PortSample.@Nullable Trace trace;

    /** For how many windows its VOQs have not accounted for what it sent. */
    int unexplained;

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

    void notHeldBack() {
        heldSamples = 0;
        heldBusy = 0;
        heldLoad = 0;
    }

    void write(Encoder out) {
        out.number(unexplained).real(deepestBytes).real(samplesInBursts);
        out.real(heldSamples).real(heldBusy).real(heldLoad).flag(trace != null);
        if (trace != null) {
            out.number(trace.senders()).reals(trace.rates()).reals(trace.peaks());
        }
    }

    static PortMemory read(Decoder in) {
        PortMemory memory = new PortMemory();
        memory.unexplained = in.integer();
        memory.deepestBytes = in.real();
        memory.samplesInBursts = in.real();
        memory.heldSamples = in.real();
        memory.heldBusy = in.real();
        memory.heldLoad = in.real();
        memory.trace = in.flag() ? new PortSample.Trace(in.integer(), in.reals(), in.reals()) : null;
        return memory;
    }
}
