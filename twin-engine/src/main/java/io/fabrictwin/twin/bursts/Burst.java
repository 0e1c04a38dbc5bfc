package io.fabrictwin.twin.bursts;

/** What one burst did to each VOQ of a port, in the units of {@link BurstPattern}. */
final class Burst {
    final double[] bytes;
    final double[] peak;

    /** How long each VOQ held anything. */
    final double[] busy;

    /** The integral of each VOQ's depth over time. */
    final double[] area;

    /** The waits of bytes spread evenly through each VOQ's share. */
    final double[][] waits;

    /** From the first byte in to the last byte out, had the whole burst been of the mean size. */
    double duration;

    Burst(int queues, int waitsPerQueue) {
        bytes = new double[queues];
        peak = new double[queues];
        busy = new double[queues];
        area = new double[queues];
        waits = new double[queues][waitsPerQueue];
    }
}
