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
    HOT_EXPERTS(true),
    HEAVY_TAILS(true),
    SEVERAL_JOBS(true),
    SLOW_RECEIVER(true),
    POISSON(true),
    MOVING_INCAST(true),
    LONG_BURSTS(true);

    private final boolean heldOut;

    Family(boolean heldOut) {
        this.heldOut = heldOut;
    }

    boolean isHeldOut() {
        return heldOut;
    }

    /** Whether it has a job on a healthy fabric, as a what-if needs. */
    boolean isHealthyJob() {
        return this != SHORTAGE && this != SLOW_RECEIVER && this != POISSON;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
