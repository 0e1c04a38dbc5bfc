package io.fabrictwin.twin.latency;

import io.fabrictwin.schemas.fabric.FabricSettings;

/** How long a packet can wait at most, whatever the traffic. */
public final class WaitLimit {
    /** The credit watchdog deletes a VOQ after 500 ms. This is the last whole latency bucket below that. */
    public static final double WATCHDOG_NS = 490e6;

    /** Two jumbo frames may still arrive after the pause is sent. */
    private static final double OVERSHOOT_BYTES = 2 * 9216;

    private WaitLimit() {}

    /** What so many ingress ports hold before they pause their senders; infinite where the config does not say. */
    public static double heldBytes(FabricSettings settings, double ports) {
        Long threshold = settings.pauseThresholdBytes();
        return threshold == null
                ? Double.POSITIVE_INFINITY
                : ports * (threshold + Math.min(OVERSHOOT_BYTES, threshold / 20.0));
    }

    /** The time that a backlog takes to drain, or the watchdog's where the rate is zero or not known. */
    public static double drainNs(double bytes, double bps) {
        double drainNs = bytes * 8e9 / bps;
        return drainNs < WATCHDOG_NS ? drainNs : bytes == 0 ? 0 : WATCHDOG_NS;
    }
}
