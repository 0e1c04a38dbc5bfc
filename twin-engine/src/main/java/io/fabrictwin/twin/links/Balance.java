package io.fabrictwin.twin.links;

import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;

/**
 * Finds silent loss on a link that has no parallel one. Each end's cells sent less cells received, added together, is
 * what the cable has lost both ways. Each term comes from one instant, so traffic that flows both ways at once cancels
 * whatever the clocks; what remains of the far term is interpolated to this end's instant.
 */
final class Balance {
    private static final int WARM_SAMPLES = 5;
    private static final int RISING_SAMPLES = 5;
    private static final int CLEAR_SAMPLES = 12;
    /** A loss below this share of the cells is let pass. */
    private static final double ALLOWED = 1e-4;

    private static final double FADE = 0.97;
    /** Cells that may be in flight or in a buffer. */
    private static final double IN_FLIGHT = 2000;

    private long farBeforeNs;
    private double farBefore;
    private long farNs;
    private double far;
    /** This end's sample that waits for the far end's next. */
    private long ownNs;

    private double own;
    private double ownCells;
    private int samples;
    private double gap = Double.NaN;
    private double lastStep;
    private double noise;
    private double excess;
    /** A bit for each of the last samples, set where the gap grew. */
    private int rising;

    private boolean alarmed;
    private double lost;
    private double carried;

    void addFar(Flow flow) {
        if (!flow.steady()) {
            restart();
        } else if (flow.isKnown() && flow.readNs() > farNs) {
            farBeforeNs = farNs;
            farBefore = far;
            farNs = flow.readNs();
            far = flow.net();
            compare();
        }
    }

    void addOwn(Flow flow) {
        if (!flow.steady()) {
            restart();
        } else if (flow.isKnown()) {
            ownNs = flow.readNs();
            own = flow.net();
            ownCells += flow.cells();
            compare();
        }
    }

    private void restart() {
        farBeforeNs = 0;
        farNs = 0;
        ownNs = 0;
        gap = Double.NaN;
        excess = 0;
    }

    private void compare() {
        if (farBeforeNs == 0 || ownNs < farBeforeNs || ownNs > farNs) {
            return;
        }
        double share = (double) (ownNs - farBeforeNs) / (farNs - farBeforeNs);
        double next = own + farBefore + share * (far - farBefore);
        if (!Double.isNaN(next - gap) && ownCells > 0) {
            add(next - gap, ownCells);
        }
        gap = next;
        ownNs = 0;
        ownCells = 0;
    }

    private void add(double step, double cells) {
        // A steady loss makes even steps, so their unevenness is noise. One-way traffic can be misplaced in time.
        double uneven = samples == 0 ? 0 : Math.abs(step - lastStep);
        noise = Math.max(noise * FADE, Math.max(uneven, Math.abs(far - farBefore - step) / 4));
        samples = Math.min(samples + 1, WARM_SAMPLES);
        lastStep = step;
        excess = Math.max(0, excess + step - ALLOWED * cells);
        rising = ((rising << 1) | (step > ALLOWED * cells ? 1 : 0)) & ((1 << CLEAR_SAMPLES) - 1);
        boolean keepsRising = Integer.bitCount(rising & 0x3F) >= RISING_SAMPLES;
        if (samples == WARM_SAMPLES && keepsRising && excess > 3 * noise + IN_FLIGHT) {
            alarmed = true;
        } else if (Integer.bitCount(rising) <= CLEAR_SAMPLES / 2 && (alarmed || (rising & 0x3F) == 0)) {
            alarmed = false;
            excess = 0;
        }
        lost += step;
        carried += cells;
    }

    /** Hands over the cells lost and carried since the last call. */
    void drainInto(LossWatch watch, long nowNs) {
        if (carried > 0) {
            watch.count(lost, carried / 2, excess > 0 || alarmed, alarmed, nowNs);
        }
        lost = 0;
        carried = 0;
    }

    void save(Encoder out) {
        out.number(farBeforeNs)
                .real(farBefore)
                .number(farNs)
                .real(far)
                .number(ownNs)
                .real(own)
                .real(ownCells);
        out.number(samples)
                .real(gap)
                .real(lastStep)
                .real(noise)
                .real(excess)
                .number(rising)
                .flag(alarmed);
    }

    static Balance read(Decoder in) {
        Balance balance = new Balance();
        balance.farBeforeNs = in.number();
        balance.farBefore = in.real();
        balance.farNs = in.number();
        balance.far = in.real();
        balance.ownNs = in.number();
        balance.own = in.real();
        balance.ownCells = in.real();
        balance.samples = in.integer();
        balance.gap = in.real();
        balance.lastStep = in.real();
        balance.noise = in.real();
        balance.excess = in.real();
        balance.rising = in.integer();
        balance.alarmed = in.flag();
        return balance;
    }
}
