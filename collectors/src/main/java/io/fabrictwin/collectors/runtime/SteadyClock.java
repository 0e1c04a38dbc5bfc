package io.fabrictwin.collectors.runtime;

import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The wall clock, but for steps that do not last: those are bridged by the monotonic clock, so that a time service which is
 * wrong for a moment moves no window. Thread-safe.
 */
final class SteadyClock implements LongSupplier {
    private static final Logger LOG = LoggerFactory.getLogger(SteadyClock.class);
    private static final long LEAST_STEP_NS = 2_000_000_000L;
    private static final long BELIEVED_AFTER_NS = 60_000_000_000L;
    private static final long TOLD_FOR_NS = 600_000_000_000L;

    private final LongSupplier wallNs;
    private final LongSupplier monotonicNs;
    private long offsetNs;
    private boolean stepping;
    private long steppedNs;
    private String step = "";

    SteadyClock(LongSupplier wallNs, LongSupplier monotonicNs) {
        this.wallNs = wallNs;
        this.monotonicNs = monotonicNs;
        offsetNs = wallNs.getAsLong() - monotonicNs.getAsLong();
    }

    @Override
    public synchronized long getAsLong() {
        long nowNs = monotonicNs.getAsLong();
        long stepNs = wallNs.getAsLong() - nowNs - offsetNs;
        boolean stepped = Math.abs(stepNs) >= LEAST_STEP_NS;
        if (stepped && !stepping) {
            steppedNs = nowNs;
            step = "the collector's clock stepped " + Math.abs(Math.round(stepNs / 1e9)) + " s "
                    + (stepNs > 0 ? "ahead" : "back") + ": check its time service";
            LOG.warn("{}. The step is believed if it lasts a minute", step);
        }
        stepping = stepped && nowNs - steppedNs < BELIEVED_AFTER_NS;
        offsetNs += stepping ? 0 : stepNs;
        return nowNs + offsetNs;
    }

    /** A step within the last ten minutes, in words; otherwise empty. */
    synchronized String recentStep() {
        return monotonicNs.getAsLong() - steppedNs < TOLD_FOR_NS ? step : "";
    }
}
