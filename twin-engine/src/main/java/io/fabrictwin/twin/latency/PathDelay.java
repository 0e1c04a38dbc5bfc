package io.fabrictwin.twin.latency;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.twin.bursts.WaitCurve;

/** The latency of a packet that meets no queue in its VOQ: pipelines and fibre, and a little queueing on the links. */
public final class PathDelay {
    /** What is taken for the idle path where the config does not give it, and how far that may be off either way. */
    private static final double USUAL_BASE_NS = 4000;

    private static final double USUAL_BASE_ERROR = 3;

    private static final double MOST_LOAD = 0.995;
    private static final double SATURATED_LOAD = 0.9;

    private final double baseNs;
    private final double baseError;
    private final double linkQueueNs;

    /**
     * @param linkBps the speed of one fabric link; NaN where not known
     * @param burstLoad the share of the links' capacity in use during a burst
     */
    public PathDelay(FabricSettings settings, double linkBps, double burstLoad) {
        Long given = settings.baseLatencyNs();
        baseNs = given == null ? USUAL_BASE_NS : given;
        baseError = given == null ? USUAL_BASE_ERROR : 1;
        // Once links are saturated, credits hold the excess in the VOQs, and the links' own queues stay short.
        double load = burstLoad > 1.003 ? SATURATED_LOAD : Math.min(MOST_LOAD, burstLoad);
        // The tail of an M/D/1 queue falls by e in about this time. Spraying in turn is smoother, so it is a ceiling.
        linkQueueNs = linkBps > 0 && load > 0
                ? 8 * settings.of(Setting.CELL_BYTES) / linkBps * 1e9 * load / (2 * (1 - load))
                : 0;
    }

    /** The idle path between leaves. A VOQ that drains in less holds only what waits for its first credit. */
    public static double baseNs(FabricSettings settings) {
        Long given = settings.baseLatencyNs();
        return given == null ? USUAL_BASE_NS : given;
    }

    /** The distribution in nanoseconds. A path within a leaf is shorter, by an amount that no counter tells. One over two stages has twice the links and the same two leaves, so it takes between once and twice as long. */
    public WaitCurve curve(EstimateBound side, Route route) {
        boolean local = route == Route.WITHIN_LEAF;
        boolean far = route == Route.TWO_STAGES;
        double fixedNs = switch (side) {
            case VALUE -> baseNs * (local ? 0.85 : far ? 1.5 : 1);
            case LOW -> baseNs / baseError * (local ? 0.55 : 0.95);
            case HIGH -> baseNs * baseError * (far ? 2 : 1.05);
        };
        double tailNs = switch (side) {
            case VALUE -> local ? 0 : linkQueueNs / 4;
            case LOW -> 0;
            case HIGH -> (local ? 0 : linkQueueNs) + baseNs / 20;
        };
        return WaitCurve.of(level -> fixedNs - tailNs * Math.log(1 - Math.min(level, 0.9999)));
    }
}
