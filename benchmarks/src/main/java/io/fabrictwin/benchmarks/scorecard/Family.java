package io.fabrictwin.benchmarks.scorecard;

import java.util.Locale;

/**
 * A kind of traffic. Those that are held out must never be looked at while the twin is being tuned. One that has led to a
 * change is opened, and a new one takes its place.
 */
enum Family {
    RING(false),
    ALL_TO_ALL(false),
    INCAST(false),
    STAGGERED(false),
    SHORTAGE(false),
    TRAINING(false),
    HOT_EXPERTS(false),
    HEAVY_TAILS(false),
    SEVERAL_JOBS(false),
    SLOW_RECEIVER(false),
    POISSON(false),
    MOVING_INCAST(false),
    LONG_BURSTS(true),
    NOISY_NEIGHBOURS(true),
    UNEVEN_SHORTAGE(true),
    TWO_TENANTS(true),
    SLOW_HOSTS(true),
    CHECKPOINT(true),
    JOB_CHANGE(true);

    private final boolean heldOut;

    Family(boolean heldOut) {
        this.heldOut = heldOut;
    }

    boolean isHeldOut() {
        return heldOut;
    }

    /** Whether it has jobs that run throughout on a healthy fabric, as a what-if needs. */
    boolean isHealthyJob() {
        return switch (this) {
            case SHORTAGE, SLOW_RECEIVER, POISSON, UNEVEN_SHORTAGE, SLOW_HOSTS, CHECKPOINT, JOB_CHANGE -> false;
            default -> true;
        };
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
