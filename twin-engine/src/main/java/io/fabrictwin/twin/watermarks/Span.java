package io.fabrictwin.twin.watermarks;

import org.jspecify.annotations.Nullable;

/**
 * The time that a watermark covers, by the ends of the windows in which it and the one before arrived.
 *
 * @param isNew whether it arrived in this window
 * @param held whether it stands for more than one sample, so that the traffic may have changed since
 */
public record Span(long startNs, long endNs, boolean isNew, boolean held) {
    public double seconds() {
        return (endNs - startNs) / 1e9;
    }

    /** The span of a figure that rests on both readings: it is as stale as the staler. */
    public Span with(@Nullable Span other) {
        return other == null
                ? this
                : new Span(
                        Math.min(startNs, other.startNs),
                        Math.min(endNs, other.endNs),
                        isNew && other.isNew,
                        held || other.held);
    }
}
