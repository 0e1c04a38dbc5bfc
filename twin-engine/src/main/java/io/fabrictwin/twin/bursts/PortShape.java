package io.fabrictwin.twin.bursts;

/**
 * What is known of a port before any pattern is tried, in coarse steps so that few sets of patterns are ever played.
 *
 * @param queues how many VOQs compete
 * @param drainShare the rate at which the port drains during a burst, over its line rate
 * @param paused whether its VOQs pause their senders
 */
public record PortShape(int queues, double drainShare, boolean paused) {
    private static final int[] QUEUE_STEPS = {1, 2, 3, 4, 6, 8, 12, 16};

    public static PortShape nearest(int queues, double drainShare, boolean paused) {
        int step = 0;
        while (step < QUEUE_STEPS.length - 1
                && queues > Math.sqrt((double) QUEUE_STEPS[step] * QUEUE_STEPS[step + 1])) {
            step++;
        }
        double excess = Math.min(8, 1 / drainShare - 1);
        // A lone VOQ holds only what the port cannot drain, so a small excess matters to it alone.
        double least = step == 0 ? 0.004 : 0.09;
        double perDoubling = (step == 0 ? 2 : 1) / Math.log(2);
        double rounded = excess < least ? 0 : Math.exp(Math.rint(Math.log(excess) * perDoubling) / perDoubling);
        return new PortShape(QUEUE_STEPS[step], 1 / (1 + rounded), paused);
    }
}
