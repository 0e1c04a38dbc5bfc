package io.fabrictwin.analytics.store.write;

/** How many significant bits of a figure are stored. The bits beyond those are noise, and would take most of the room. */
enum Precision {
    /** Counts and bytes. */
    EXACT(24),
    /** Rates and shares, to 0.002%. */
    MEASURED(16),
    /** To 0.1%. */
    INFERRED(10),
    /** The ends of a band, to 1.6%, and the weights of a histogram, to half that. */
    COARSE(7);
    private final int step;

    Precision(int bits) {
        step = 1 << (24 - bits);
    }

    double nearest(double figure) {
        return step == 1 && Double.isFinite(figure) ? figure : round(figure, step / 2);
    }
    /** Rounds a ratio away from 1, so that a band never narrows. */
    double outward(double ratio) {
        return round(ratio, ratio > 1 ? step - 1 : 0);
    }

    private double round(double figure, int added) {
        return Double.isFinite(figure)
                ? Float.intBitsToFloat((Float.floatToRawIntBits((float) figure) + added) & -step)
                : Double.NaN;
    }
}
