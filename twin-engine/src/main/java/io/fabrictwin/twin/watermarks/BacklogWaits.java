package io.fabrictwin.twin.watermarks;

import io.fabrictwin.twin.bursts.WaitBand;
import io.fabrictwin.twin.bursts.WaitCurve;
import io.fabrictwin.twin.latency.EstimateBound;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The waits behind a {@link Backlog}, as shares of the time that it takes to drain. A steady backlog grows and drains
 * in straight lines, so its waits are uniform, with a flat top where it paused its senders. One that comes by chance is
 * a random walk in each VOQ, so its waits fall off exponentially, and the longest are a multiple of the mean.
 */
public final class BacklogWaits {
    private static final int STEPS = 8;

    /** The mean wait in a random walk, over the drain time of its senders' peaks. */
    private static final double MEAN_BY_CHANCE = 0.44;

    /** The sum of an incast's peaks over its real backlog grows with their scatter, by about this much and this far. */
    private static final double APART_PER_SCATTER = 25;

    private static final double MOST_APART = 3;

    /** By the share that came by chance, and then by the share that was paused. */
    private static final List<WaitBand> SHAPES = IntStream.rangeClosed(0, STEPS)
            .boxed()
            .flatMap(chance -> IntStream.rangeClosed(0, STEPS)
                    .mapToObj(paused -> shape((double) chance / STEPS, (double) paused / STEPS)))
            .toList();

    private BacklogWaits() {}

    public static WaitBand shape(Backlog backlog) {
        double chance = backlog.bytes() > 0 ? backlog.chanceBytes() / backlog.bytes() : 0;
        return SHAPES.get((int) (Math.round(chance * STEPS) * (STEPS + 1) + Math.round(backlog.pausedShare() * STEPS)));
    }

    /**
     * The bytes that drain before the last one of a typical burst. A watermark is of the largest of many bursts, and
     * senders whose peaks differ did not reach them together. A paused sender is at its threshold in every burst.
     */
    public static double drainedBytes(Backlog backlog, EstimateBound side) {
        double steady = backlog.bytes() > 0 ? backlog.steadyBytes() / backlog.bytes() : 1;
        double apart = Math.min(MOST_APART, 1 + APART_PER_SCATTER * steady * Math.max(0, backlog.scatter() - 0.002));
        double paused = backlog.pausedShare();
        // A paused sender with many destinations fills up with the bytes of the slowest, which are few of its bytes.
        double blocked = 1 + 2 * paused * (1 - steady);
        return switch (side) {
            case VALUE -> backlog.bytes() / apart * blocked * (0.95 + 0.1 * paused);
            case LOW -> backlog.leastBytes() / apart * (0.4 + 0.2 * steady);
            case HIGH -> backlog.mostBytes() / Math.sqrt(apart) * blocked * (1.35 + 0.4 * paused);
        };
    }

    private static WaitBand shape(double chance, double paused) {
        return new WaitBand(
                curve(chance, paused, 1),
                curve(chance, paused / 2, 1.4),
                curve(chance, Math.min(1, 1.5 * paused), 0.8));
    }

    /** A {@code bend} above 1 makes short waits likelier, as where bursts differ in size. */
    private static WaitCurve curve(double chance, double flat, double bend) {
        return WaitCurve.of(level -> (1 - chance) * (level >= 1 - flat ? 1 : StrictMath.pow(level / (1 - flat), bend))
                - chance * MEAN_BY_CHANCE * StrictMath.log(1 - Math.min(level, 0.9995)));
    }
}
