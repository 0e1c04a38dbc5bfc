package io.fabrictwin.twin.links;

/**
 * Finds silent loss on a link that has no parallel one. Each end's cells sent less cells received, added together, is
 * what the cable has lost both ways: its gap. Each term comes from one instant, so traffic that flows both ways at once
 * cancels whatever the clocks; what remains of the far term is interpolated to this end's instant.
 *
 * <p>Where a job's cycle is close to the sample period, the error of that interpolation drifts just as a loss would. So
 * a rise is believed only where it is more than any such error, or where the device's other cables rule one out.
 */
final class SingleLinkLossDetector {
    private static final int WARM_SAMPLES = 5;
    private static final int CLEAR_SAMPLES = 12;
    /** A loss below this share of the cells is let pass. */
    private static final double ALLOWED = 1e-4;

    private static final double OVER_NOISE = 3;
    private static final double OVER_SWING = 4;
    /** Interpolation can misplace no more than a sample's cells, and a late stamp some more. */
    private static final double OVER_SAMPLE = 1.5;

    private static final double NOISE_FADE = 0.97;
    private static final double SWING_FADE = 0.999;
    /** Cells that may be in flight or in a buffer. */
    private static final double IN_FLIGHT = 2000;

    /**
     * What the device's other cables say.
     *
     * @param count how many of them carry the same traffic, read at instants of their own
     * @param swing the most that any of their gaps has moved
     * @param lacking how many fewer cells this link has received than each of them, where that stands out; otherwise 0
     */
    record Siblings(int count, double swing, double lacking) {}

    private long farBeforeNs;
    private double farBefore;
    private long farNs;
    private double far;
    /** This end's sample that waits for the far end's next. */
    private long ownNs;

    private double own;
    private double ownCells;
    private double gap = Double.NaN;
    private int samples;
    private double lastStep;
    private double noise;
    private double sampleCells;
    private double farRate = Double.NaN;
    private double ownRate = Double.NaN;
    /** How far each end's cells have strayed from a steady rate between two samples. */
    private double farBurst;

    private double ownBurst;
    /** The share of that burstiness that showed in the gap before its present rise. */
    private double leak = 1;
    /** How far the gap has risen above its lowest, and fallen below its highest. */
    private double rise;

    private double fall;
    private double pastSwing;
    private double highestRise;
    private double roughest;
    private int samplesSinceHighest;
    private double carried;
    private boolean alarmed;

    void addFar(CellCounts flow) {
        if (!flow.steady()) {
            restart();
        } else if (flow.isKnown() && flow.readNs() > farNs) {
            farBeforeNs = farNs;
            farBefore = far;
            farNs = flow.readNs();
            far = flow.net();
            farBurst = burst(farBurst, farRate, flow);
            farRate = flow.cells() / flow.seconds();
            sampleCells = Math.max(flow.cells(), sampleCells * (rise > 0 ? 1 : NOISE_FADE));
            compare();
        }
    }

    void addOwn(CellCounts flow) {
        if (!flow.steady()) {
            restart();
        } else if (flow.isKnown()) {
            ownNs = flow.readNs();
            own = flow.net();
            ownBurst = burst(ownBurst, ownRate, flow);
            ownRate = flow.cells() / flow.seconds();
            ownCells += flow.cells();
            compare();
        }
    }

    private static double burst(double before, double rate, CellCounts flow) {
        return Double.isNaN(rate)
                ? before
                : Math.max(before * NOISE_FADE, Math.abs(flow.cells() - rate * flow.seconds()));
    }

    private void restart() {
        farBeforeNs = 0;
        farNs = 0;
        ownNs = 0;
        gap = Double.NaN;
        if (!alarmed) {
            endRise();
        }
    }

    private void compare() {
        if (farBeforeNs == 0 || ownNs < farBeforeNs || ownNs > farNs) {
            return;
        }
        double share = (double) (ownNs - farBeforeNs) / (farNs - farBeforeNs);
        double next = own + farBefore + share * (far - farBefore);
        if (!Double.isNaN(next - gap) && (ownCells > 0 || next != gap)) {
            add(next - gap, ownCells);
        }
        gap = next;
        ownNs = 0;
        ownCells = 0;
    }

    private void add(double step, double cells) {
        // A steady loss makes even steps, so their unevenness is noise. One-way traffic can be misplaced in time.
        double uneven = samples == 0 ? 0 : Math.abs(step - lastStep);
        noise = Math.max(noise * NOISE_FADE, Math.max(uneven, Math.abs(far - farBefore - step) / 4));
        samples = Math.min(samples + 1, WARM_SAMPLES);
        lastStep = step;
        rise = Math.max(0, rise + step - ALLOWED * cells);
        fall = Math.max(0, fall - step - ALLOWED * cells);
        pastSwing = Math.max(pastSwing * SWING_FADE, fall);
        carried += cells / 2;
        // The noise of the whole rise is kept, so that one step, however large, never passes for a loss.
        roughest = Math.max(roughest, noise);
        samplesSinceHighest = rise > highestRise ? 0 : samplesSinceHighest + 1;
        highestRise = Math.max(highestRise, rise);
        if (rise == 0 || samplesSinceHighest >= CLEAR_SAMPLES) {
            endRise();
        }
    }

    private void endRise() {
        pastSwing = alarmed ? pastSwing : Math.max(pastSwing, highestRise);
        if (samples == WARM_SAMPLES && !alarmed) {
            leak = Math.min(1, (Math.max(noise, pastSwing) + 1) / Math.min(farBurst, ownBurst));
        }
        alarmed = false;
        rise = 0;
        highestRise = 0;
        roughest = 0;
        samplesSinceHighest = 0;
        carried = 0;
    }

    /** Returns whether the cable loses cells. */
    boolean judge(Siblings siblings) {
        // A shortfall of about the same size is a second witness, which no clock touches.
        boolean agreed = rise > siblings.lacking() / 2 && rise < 2 * siblings.lacking();
        double evidence = agreed ? 2 * rise : rise;
        boolean standsOut =
                samples == WARM_SAMPLES && samplesSinceHighest == 0 && evidence > OVER_NOISE * roughest + IN_FLIGHT;
        // The fewer the instants at which the traffic is seen, the more of it can hide between them, unless its bursts
        // have been seen to cancel.
        double hidden = agreed ? 0 : sampleCells * Math.min(leak, 0.5 / ((double) siblings.count() * siblings.count()));
        boolean alone = evidence > Math.max(hidden, OVER_SWING * Math.max(pastSwing, siblings.swing()));
        alarmed |= standsOut && (alone || rise > OVER_SAMPLE * sampleCells);
        return alarmed;
    }

    /** How far its gap has moved with no loss to explain it. */
    double swing() {
        return alarmed ? pastSwing : Math.max(pastSwing, highestRise);
    }

    /** The cells lost in the present rise. */
    double lost() {
        return rise + 2 * ALLOWED * carried;
    }

    /** The cells carried each way in the present rise. */
    double carried() {
        return carried;
    }

    boolean hasCompared() {
        return samples > 0;
    }
}
