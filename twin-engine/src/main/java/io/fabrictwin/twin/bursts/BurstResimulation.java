package io.fabrictwin.twin.bursts;

import java.util.Arrays;

/**
 * The bursts of one pattern, played again through a port that drains at another rate. Times are in units of the time
 * that a mean burst takes at line rate.
 *
 * @param durations from a burst's first byte in to its last byte out
 */
public record BurstResimulation(WaitCurve durations, WaitCurve waits) {
    private static final int BURSTS = 48;

    /**
     * Plays the same bursts at any rate, so that two rehearsals differ by the rate alone.
     *
     * @param recorded the port that the pattern was fitted to
     * @param drainShare the new rate, over line rate
     * @param pauseAt the depth, over a mean burst, at which a VOQ pauses its senders; NaN keeps the pattern's own
     */
    public static BurstResimulation of(BurstPattern pattern, PortShape recorded, double drainShare, double pauseAt) {
        double limit = Double.isNaN(pauseAt) ? PlayedPattern.pauseLimit(pattern, recorded) : pauseAt;
        FluidPort port = new FluidPort(pattern, recorded.queues(), drainShare, 1);
        WaitTally waits = new WaitTally();
        double[] durations = new double[BURSTS];
        for (int i = 0; i < BURSTS; i++) {
            Burst burst = port.next(limit);
            durations[i] = burst.duration;
            for (int queue = 0; queue < recorded.queues(); queue++) {
                for (double wait : burst.waits[queue]) {
                    waits.add(WaitTally.bin(wait), burst.bytes[queue]);
                }
            }
        }
        Arrays.sort(durations);
        return new BurstResimulation(WaitCurve.of(level -> durations[(int) (level * (BURSTS - 1))]), waits.curve());
    }

    /** How long the slowest of so many ports takes. They share their senders, and so count as fewer. */
    public double duration(int ports) {
        return durations.quantile(1 - 1 / (1 + Math.sqrt(ports)));
    }
}
