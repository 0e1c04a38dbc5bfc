package io.fabrictwin.twin.bursts;

import java.util.function.DoubleUnaryOperator;

/** A distribution of waits over bytes, as its quantiles at fixed levels, joined by straight lines. Immutable. */
public final class WaitCurve {
    private static final double[] LEVELS = {
        0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.997, 0.999, 1
    };

    public static final int KNOTS = LEVELS.length;

    private final double[] waits;

    WaitCurve(double[] waits) {
        this.waits = waits;
    }

    /** From a quantile function, which must not fall. */
    public static WaitCurve of(DoubleUnaryOperator quantile) {
        double[] waits = new double[KNOTS];
        for (int knot = 0; knot < KNOTS; knot++) {
            waits[knot] = quantile.applyAsDouble(LEVELS[knot]);
        }
        return new WaitCurve(waits);
    }

    public static double level(int knot) {
        return LEVELS[knot];
    }

    public double at(int knot) {
        return waits[knot];
    }

    public double quantile(double level) {
        int knot = 1;
        while (knot < KNOTS - 1 && LEVELS[knot] < level) {
            knot++;
        }
        double share = (level - LEVELS[knot - 1]) / (LEVELS[knot] - LEVELS[knot - 1]);
        return waits[knot - 1] + share * (waits[knot] - waits[knot - 1]);
    }

    /** The share of bytes that wait no longer than this. */
    public double shareWithin(double wait) {
        int knot = knotBelow(wait);
        return knot < 0 ? 0 : knot == KNOTS - 1 ? 1 : LEVELS[knot] + densityAfter(knot) * (wait - waits[knot]);
    }

    /** The last knot that is not above a wait, or -1. */
    public int knotBelow(double wait) {
        int knot = -1;
        for (int step = KNOTS - 1; step > 0; step /= 2) {
            int next = Math.min(KNOTS - 1, knot + step);
            knot = waits[next] <= wait ? next : knot;
        }
        return knot;
    }

    /** The share of bytes for each unit of wait, up to the next knot; 0 outside the curve. */
    public double densityAfter(int knot) {
        return knot < 0 || knot == KNOTS - 1 ? 0 : (LEVELS[knot + 1] - LEVELS[knot]) / (waits[knot + 1] - waits[knot]);
    }

    public double mean() {
        double mean = 0;
        for (int knot = 1; knot < KNOTS; knot++) {
            mean += (LEVELS[knot] - LEVELS[knot - 1]) * (waits[knot] + waits[knot - 1]) / 2;
        }
        return mean;
    }

    public WaitCurve times(double factor) {
        double[] scaled = waits.clone();
        for (int knot = 0; knot < KNOTS; knot++) {
            scaled[knot] *= factor;
        }
        return new WaitCurve(scaled);
    }
}
