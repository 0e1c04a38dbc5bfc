package io.fabrictwin.twin.senders;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.twin.rates.EntityTable;

/**
 * One port to a host in one window. What is not known is NaN.
 *
 * @param up 0 or 1
 * @param pausedByHostShare of the time, as timed; and {@code pausingShare}, that for which it paused its host
 * @param seconds the time that the counters cover; NaN where the window brought no news of them
 */
public record PortReading(
        String name,
        double up,
        double speedBps,
        double inBps,
        double outBps,
        double seconds,
        double pfcInPerS,
        double pfcOutPerS,
        double pausedByHostShare,
        double pausingShare) {
    /** A pause frame asks for at most 65,535 times the time of 512 bits. */
    public static final double LONGEST_PAUSE_BITS = 65_535 * 512.0;

    static PortReading of(EntityTable ports, int row) {
        return new PortReading(
                ports.name(row),
                ports.level(row, Metric.UP),
                ports.level(row, Metric.SPEED_BPS),
                8 * ports.rate(row, Metric.IN_BYTES),
                8 * ports.rate(row, Metric.OUT_BYTES),
                ports.seconds(row, Metric.OUT_BYTES),
                ports.rate(row, Metric.PFC_IN_FRAMES),
                ports.rate(row, Metric.PFC_OUT_FRAMES),
                Math.min(1, ports.rate(row, Metric.PFC_IN_NS) / 1e9),
                Math.min(1, ports.rate(row, Metric.PFC_OUT_NS) / 1e9));
    }

    /** A port that VOQs name, on a device that does not report it. */
    public static PortReading unseen(String name) {
        double unknown = Double.NaN;
        return new PortReading(name, unknown, unknown, unknown, unknown, unknown, unknown, unknown, unknown, unknown);
    }

    /** The same port, had it taken in traffic and paused its host at these rates. */
    PortReading takingIn(double bps, double overSeconds, double pausesPerS) {
        return new PortReading(
                name, up, speedBps, bps, outBps, overSeconds, pfcInPerS, pausesPerS, pausedByHostShare, pausingShare);
    }

    PortReading pausedFor(double byHost, double pausing) {
        return new PortReading(name, up, speedBps, inBps, outBps, seconds, pfcInPerS, pfcOutPerS, byHost, pausing);
    }

    /** The most of the time for which its host can have paused it: by its pause frames, or else as timed. */
    public double mostPausedShare() {
        return Double.isNaN(pfcInPerS) ? pausedByHostShare : pfcInPerS * LONGEST_PAUSE_BITS / speedBps;
    }

    /** Whether its host pauses it enough to matter. */
    public boolean isPausedByHost() {
        return mostPausedShare() > 0.01;
    }

    /** Whether it held so much that it paused its host. */
    public boolean pausesHost() {
        return pfcOutPerS > 0 || pausingShare > 0;
    }

    public boolean isDown() {
        return up == 0;
    }
}
