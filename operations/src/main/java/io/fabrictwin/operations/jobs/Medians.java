package io.fabrictwin.operations.jobs;

import java.util.stream.DoubleStream;

/** The median of what is known. */
final class Medians {
    private Medians() {}

    /** Leaves out NaN, and is NaN where nothing is left. Of two in the middle it is the higher. */
    static double of(DoubleStream values) {
        double[] sorted = values.filter(value -> !Double.isNaN(value)).sorted().toArray();
        return sorted.length == 0 ? Double.NaN : sorted[sorted.length / 2];
    }
}
