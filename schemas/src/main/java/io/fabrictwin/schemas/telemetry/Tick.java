package io.fabrictwin.schemas.telemetry;

/**
 * A collector's promise that it has sent everything that arrived before {@code arrivalNs}. It goes to every partition.
 *
 * <p>A collector sends one before its first frame, and one at each multiple of {@code windowNs} since the epoch. A
 * window holds the arrivals in {@code [end - windowNs, end)}.
 *
 * @param windowNs the sample period, which windows follow
 */
public record Tick(String collector, long arrivalNs, long windowNs, Type type) implements Telemetry {
    public static final long MIN_WINDOW_NS = 100_000_000L;

    /** Why the tick was sent. Ordinals are stored: append, never reorder. */
    public enum Type {
        REGULAR,
        /** The collector stopped, or its file ended: close what it began, and wait for it no longer. */
        END,
        /** Written for a collector that fell silent, so that the others' windows can close. */
        TIMEOUT
    }

    public Tick {
        if (windowNs < MIN_WINDOW_NS) {
            throw new IllegalArgumentException("a window must last 100 ms or more, not " + windowNs + " ns");
        }
    }

    public static Tick regular(String collector, long arrivalNs, long windowNs) {
        return new Tick(collector, arrivalNs, windowNs, Type.REGULAR);
    }
}
