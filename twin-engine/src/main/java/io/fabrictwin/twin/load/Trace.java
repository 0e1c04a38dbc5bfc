package io.fabrictwin.twin.load;

import java.util.Arrays;

/** One figure in each window of a {@link Block}; NaN where a window brought no news of it. */
final class Trace {
    private final float[] values;

    Trace(int windows) {
        values = new float[windows];
        Arrays.fill(values, Float.NaN);
    }

    int size() {
        return values.length;
    }

    double at(int window) {
        return values[window];
    }

    void set(int window, double value) {
        values[window] = (float) value;
    }

    /** Adds another, in the windows where that is known. */
    void add(Trace other) {
        for (int window = 0; window < values.length; window++) {
            if (!Float.isNaN(other.values[window])) {
                values[window] = other.values[window] + (Float.isNaN(values[window]) ? 0 : values[window]);
            }
        }
    }

    /** The mean of a rate over the given intervals. Where the rate is absent and the interval is not, it was zero. */
    double mean(Trace seconds) {
        double sum = 0;
        double time = 0;
        for (int window = 0; window < values.length; window++) {
            if (seconds.values[window] > 0) {
                sum += values[window] > 0 ? (double) values[window] * seconds.values[window] : 0;
                time += seconds.values[window];
            }
        }
        return time > 0 ? sum / time : 0;
    }

    double sum() {
        double sum = 0;
        for (float value : values) {
            sum += value > 0 ? value : 0;
        }
        return sum;
    }

    /** How far a rate is from its mean in each of the intervals, as a share of that mean. */
    double[] ripple(Trace seconds) {
        double mean = mean(seconds);
        double[] ripple = new double[values.length];
        for (int window = 0; window < values.length; window++) {
            if (seconds.values[window] > 0 && mean > 0) {
                ripple[window] = (values[window] > 0 ? values[window] : 0) / mean - 1;
            }
        }
        return ripple;
    }
}
