package io.fabrictwin.twin.bursts;

/**
 * The VOQs that compete for one port, as one window's counters show them. Each array has an entry for each VOQ.
 *
 * @param senders identifies the set of VOQs, so that two windows are compared only when they hold the same ones
 * @param rates the bytes that left in a second
 * @param depths NaN where not reported
 * @param seconds the length of the window
 * @param drainRate bytes a second, during a burst
 * @param floorBytes a depth that is only the wait for a credit, and no queue
 * @param senderBusy how long a sending port is busy, over how long this one is
 * @param feeders the ports that feed each VOQ
 * @param dedicated whether they send to no other VOQ
 */
@SuppressWarnings("ArrayRecordComponent") // Made for every port in every window, and never compared.
public record PortSample(
        int senders,
        double[] rates,
        double[] peaks,
        double[] depths,
        double seconds,
        double drainRate,
        double floorBytes,
        double senderBusy,
        double feeders,
        boolean dedicated) {

    /** What the next window is compared with. */
    public record Trace(int senders, double[] rates, double[] peaks) {}

    public Trace trace() {
        return new Trace(senders, rates, peaks);
    }
}
