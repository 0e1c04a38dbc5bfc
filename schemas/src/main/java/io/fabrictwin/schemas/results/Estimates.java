package io.fabrictwin.schemas.results;

import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;

/** Short ways to make an {@link Estimate}. */
public final class Estimates {
    private Estimates() {}

    public static Estimate measured(double value) {
        return of(value, value, value, Basis.MEASURED);
    }

    /** A value that is NaN, or an upper bound that is infinite, is left out. The band is widened to hold the value. */
    public static Estimate of(double value, double low, double high, Basis basis) {
        boolean known = Double.isFinite(value);
        Estimate.Builder estimate = Estimate.newBuilder().setBasis(basis).setLow(known ? Math.min(low, value) : low);
        if (known) {
            estimate.setValue(value);
        }
        if (Double.isFinite(high)) {
            estimate.setHigh(known ? Math.max(high, value) : high);
        }
        return estimate.build();
    }

    public static Estimate band(double low, double high, Basis basis) {
        return of(Double.NaN, low, high, basis);
    }
}
