package io.fabrictwin.benchmarks.scorecard;

import io.fabrictwin.schemas.wire.results.Estimate;

/**
 * An estimate beside its truth.
 *
 * @param value NaN where the twin gave only a band
 * @param high infinite where it gave no bound
 */
record Guess(double truth, double value, double low, double high) {

    static Guess of(double truth, Estimate estimate) {
        return new Guess(
                truth,
                estimate.hasValue() ? estimate.getValue() : Double.NaN,
                estimate.getLow(),
                estimate.hasHigh() ? estimate.getHigh() : Double.POSITIVE_INFINITY);
    }

    /** Declining to give a value is no way to a better score: it counts as infinitely wrong. */
    double error() {
        return Double.isNaN(value) ? Double.POSITIVE_INFINITY : Math.abs(value / truth - 1);
    }

    double covered() {
        return low <= truth && truth <= high ? 1 : 0;
    }

    double width() {
        return high / low;
    }
}
