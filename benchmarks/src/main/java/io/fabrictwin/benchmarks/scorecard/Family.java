package io.fabrictwin.benchmarks.scorecard;

import java.util.Locale;

/** A kind of traffic. Those that are held out must never be looked at while the twin is being tuned. */
enum Family {
    RING(false),
    ALL_TO_ALL(false),
    INCAST(false),
    STAGGERED(false),
    SHORTAGE(false),
    TRAINING(false),
    HOT_EXPERTS(false),
    HEAVY_TAILS(true),
    SEVERAL_JOBS(false),
    SLOW_RECEIVER(true),
    POISSON(false),
    MOVING_INCAST(false),
    LONG_BURSTS(true),
    NOISY_NEIGHBOURS(true),
    UNEVEN_SHORTAGE(true),
    TWO_TENANTS(true);

    private final boolean heldOut;

    Family(boolean heldOut) {
        this.heldOut = heldOut;
    }

    boolean isHeldOut() {
        return heldOut;
    }

    /** Whether it has a job on a healthy fabric, as a what-if needs. */
    boolean isHealthyJob() {
        return this != SHORTAGE && this != SLOW_RECEIVER && this != POISSON && this != UNEVEN_SHORTAGE;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
