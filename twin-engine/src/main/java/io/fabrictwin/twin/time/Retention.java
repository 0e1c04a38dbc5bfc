package io.fabrictwin.twin.time;

/** When the twin forgets a device that has stopped reporting, so that its state stays bounded. */
public final class Retention {
    private static final long HOUR_NS = 3_600_000_000_000L;
    private static final long KEPT_NS = 7 * 24 * HOUR_NS;

    private Retention() {}

    /** Whether this is the window, once an hour, in which to look. */
    public static boolean isDue(Window window) {
        return Math.floorMod(window.endNs(), HOUR_NS) < window.lengthNs();
    }

    public static boolean hasExpired(long lastHeardNs, Window window) {
        return window.endNs() - lastHeardNs > KEPT_NS;
    }
}
