package io.fabrictwin.twin.latency;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;

/** How long a packet can wait at most, whatever the traffic. */
public final class WaitLimit {
    /** The credit watchdog deletes a VOQ after 500 ms. This is the last whole latency bucket below that. */
    public static final double WATCHDOG_NS = 490e6;

    /** Two jumbo frames may still arrive after the pause is sent. */
    private static final double OVERSHOOT_BYTES = 2 * 9216;

    private WaitLimit() {}

    /** The watchdog's time on this fabric, less a latency bucket. */
    public static double watchdogNs(FabricSettings settings) {
        return WATCHDOG_NS * settings.of(Setting.CREDIT_WATCHDOG_NS) / Setting.CREDIT_WATCHDOG_NS.usual();
    }

    /** What so many ingress ports hold before they pause their senders; infinite where the config does not say. */
    public static double heldBytes(FabricSettings settings, double ports) {
        return heldBytes(thresholdBytes(settings, Double.NaN), ports);
    }

    /** The same for a threshold, which is NaN where it is not known. */
    public static double heldBytes(double thresholdBytes, double ports) {
        return thresholdBytes > 0
                ? ports * (thresholdBytes + Math.min(OVERSHOOT_BYTES, thresholdBytes / 20))
                : Double.POSITIVE_INFINITY;
    }

    /** The config's pause threshold, or else the one that a device reports. */
    public static double thresholdBytes(FabricSettings settings, double reportedBytes) {
        Long given = settings.pauseThresholdBytes();
        return given == null ? reportedBytes : (double) given;
    }

    /** The time that a backlog takes to drain, or the watchdog's where the rate is zero or not known. */
    public static double drainNs(FabricSettings settings, double bytes, double bps) {
        double drainNs = bytes * 8e9 / bps;
        double watchdogNs = watchdogNs(settings);
        return drainNs < watchdogNs ? drainNs : bytes == 0 ? 0 : watchdogNs;
    }
}
