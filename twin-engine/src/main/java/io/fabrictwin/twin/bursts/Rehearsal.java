package io.fabrictwin.twin.bursts;

/**
 * The bursts of one pattern, played again through a port that drains at another rate. Times are in units of the time
 * that a mean burst takes at line rate.
 *
 * @param duration from a burst's first byte in to its last byte out
 */
public record Rehearsal(double duration, WaitCurve waits) {
    private static final int BURSTS = 48;

    /**
     * Plays the same bursts at any rate, so that two rehearsals differ by the rate alone.
     *
     * @param recorded the port that the pattern was fitted to
     * @param drainShare the new rate, over line rate
     * @param pauseAt the depth, over a mean burst, at which a VOQ pauses its senders; NaN keeps the pattern's own
     */
    public static Rehearsal of(BurstPattern pattern, PortShape recorded, double drainShare, double pauseAt) {
        double limit = Double.isNaN(pauseAt) ? PlayedPattern.pauseLimit(pattern, recorded) : pauseAt;
        FluidPort port = new FluidPort(pattern, recorded.queues(), drainShare, 1);
        WaitTally waits = new WaitTally();
        double duration = 0;
        for (int i = 0; i < BURSTS; i++) {
            Burst burst = port.next(limit);
            duration += burst.duration;
            for (int queue = 0; queue < recorded.queues(); queue++) {
                for (double wait : burst.waits[queue]) {
                    waits.add(WaitTally.bin(wait), burst.bytes[queue]);
                }
            }
        }
        return new Rehearsal(duration / BURSTS, waits.curve());
    }
}
