package io.fabrictwin.twin.forecast;

import java.util.Arrays;

/**
 * Predicts one series from its own past, by whichever simple rule has lately been least wrong.
 *
 * <p>The rules are: the value some windows ago (a job whose period is a whole number of windows, and "same as now"); the
 * median of recent values (noise about a level); and what followed the most similar stretch of the past (a job whose
 * period beats against the window). A missing value is NaN, and no rule is scored on or by one.
 */
final class SeriesModel {
    private static final int HISTORY = 64;
    private static final int MAX_LAG = 24;
    private static final int MEDIAN_WINDOWS = 15;
    private static final int STRETCH = 4;

    /** Errors fade over about this many windows, so that a new job soon picks a new rule. */
    private static final double MEMORY_WINDOWS = 16;

    /** A rule that has been right only once or twice may have been lucky. */
    private static final double PROVEN_WEIGHT = 2.5;

    private static final int MEDIAN = 0;
    private static final int ANALOGUE = MAX_LAG + 1;
    private static final int RULES = MAX_LAG + 2;

    /** Newest first. */
    private final float[] past = new float[HISTORY];

    private final float[] errorSums = new float[RULES];
    private final float[] weights = new float[RULES];

    SeriesModel() {
        Arrays.fill(past, Float.NaN);
    }

    /** The symmetric relative error, from 0 to 2, which stays finite where a link falls idle. */
    static double error(double predicted, double actual) {
        return predicted == actual ? 0 : 2 * Math.abs(predicted - actual) / (Math.abs(predicted) + Math.abs(actual));
    }

    void observe(double value) {
        float actual = (float) value;
        for (int rule = 0; rule < RULES && !Float.isNaN(actual); rule++) {
            double predicted = predict(rule, 1);
            if (!Double.isNaN(predicted)) {
                double kept = 1 - 1 / MEMORY_WINDOWS;
                errorSums[rule] = (float) (kept * errorSums[rule] + error(predicted, actual));
                weights[rule] = (float) (kept * weights[rule] + 1);
            }
        }
        System.arraycopy(past, 0, past, 1, HISTORY - 1);
        past[0] = actual;
    }

    /** The value so many windows from now; "same as now" until some rule has proved itself. */
    double predict(int horizon) {
        double best = past[0];
        double bestError = Double.POSITIVE_INFINITY;
        for (int rule = 0; rule < RULES; rule++) {
            // Among many lags one always looks good by chance, so each must beat the simpler rules clearly.
            double error = errorSums[rule] / weights[rule] * (rule <= 1 ? 1 : 1.25);
            if (weights[rule] >= PROVEN_WEIGHT && error < bestError) {
                double predicted = predict(rule, horizon);
                if (!Double.isNaN(predicted)) {
                    best = predicted;
                    bestError = error;
                }
            }
        }
        return best;
    }

    private double predict(int rule, int horizon) {
        if (rule == MEDIAN) {
            return median();
        }
        return rule == ANALOGUE ? analogue(horizon) : past[Math.floorMod(-horizon, rule)];
    }

    private double median() {
        float[] recent = Arrays.copyOf(past, MEDIAN_WINDOWS);
        Arrays.sort(recent);
        int known = MEDIAN_WINDOWS;
        while (known > 0 && Float.isNaN(recent[known - 1])) {
            known--;
        }
        return known == 0 ? Double.NaN : ((double) recent[(known - 1) / 2] + recent[known / 2]) / 2;
    }

    private double analogue(int horizon) {
        double followed = Double.NaN;
        double nearest = Double.POSITIVE_INFINITY;
        for (int lag = horizon; lag + STRETCH <= HISTORY; lag++) {
            double distance = 0;
            for (int i = 0; i < STRETCH; i++) {
                distance += Math.abs(past[i] - past[lag + i]);
            }
            if (distance < nearest && !Float.isNaN(past[lag - horizon])) {
                nearest = distance;
                followed = past[lag - horizon];
            }
        }
        return followed;
    }
}
