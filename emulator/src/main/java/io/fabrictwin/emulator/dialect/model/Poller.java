package io.fabrictwin.emulator.dialect.model;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import org.jspecify.annotations.Nullable;

/** A device's own polling of its chip. Between two polls it repeats the first. */
public final class Poller {
    private static final long SECOND_NS = 1_000_000_000L;
    /** Spreads the devices' polls over the period. */
    private static final long STAGGER_NS = 1_370_000_000L;

    private final long periodNs;
    private final long phaseNs;
    private @Nullable Frame held;
    private long heldPoll;

    public Poller(int periodS, int device) {
        this(periodS, 0, device);
    }

    /** One that polls so many seconds before the others of its period. */
    public Poller(int periodS, int aheadS, int device) {
        periodNs = periodS * SECOND_NS;
        phaseNs = device * STAGGER_NS + aheadS * SECOND_NS;
    }

    public boolean isDue(Frame now) {
        return held == null
                || pollAt(now) != heldPoll
                || Row.device(now).number(Metric.UPTIME_S) < Row.device(held).number(Metric.UPTIME_S);
    }

    /** A reboot empties what it holds. */
    public Frame latest(Frame now) {
        if (held == null || isDue(now)) {
            held = now;
            heldPoll = pollAt(now);
        }
        return held;
    }

    private long pollAt(Frame frame) {
        return (frame.readings(Kind.DEVICE).timeNs(0) + phaseNs) / periodNs;
    }
}
