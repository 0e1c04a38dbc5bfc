package io.fabrictwin.operations.jobs;

import io.fabrictwin.operations.output.Format;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The stretch in which a job's hosts sent the least, against what they send when it runs well. A job sends the same bytes
 * in each iteration, so its throughput is its speed.
 *
 * @param until null where it lasts to the end of the data
 * @param lostShare of its usual speed; 1 where it stood still
 * @param usualBps the mean over its ports
 */
public record Slowdown(Instant since, @Nullable Instant until, double lostShare, double usualBps, double bps) {
    private static final double STOPPED_SHARE = 0.9;

    boolean isStop() {
        return lostShare >= STOPPED_SHARE;
    }

    String describe() {
        return (isStop() ? "it stood still" : "it ran " + Format.percent(lostShare) + " slower than usual")
                + (until == null
                        ? " since " + Format.time(since)
                        : " from " + Format.time(since) + " to " + Format.time(until));
    }
}
