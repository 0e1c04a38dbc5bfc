package io.fabrictwin.twin.time;

/** The arrivals in {@code [endNs - lengthNs, endNs)}, by the collectors' clocks. */
public record Window(long endNs, long lengthNs) {

    public long startNs() {
        return endNs - lengthNs;
    }

    public double seconds() {
        return lengthNs / 1e9;
    }
}
