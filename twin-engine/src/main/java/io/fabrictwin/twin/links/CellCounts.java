package io.fabrictwin.twin.links;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.twin.rates.EntityTable;

/**
 * What one end carried since its last sample, in cells. Where it counts only bytes, every cell is taken to be full.
 *
 * @param in NaN where the window brought no news of it, as is {@code out}
 * @param net all that it has ever sent, less all that it has received
 * @param readNs when the sample arrived
 * @param steady whether the end was up throughout, with counters that did not begin anew
 */
record CellCounts(double in, double out, double net, double seconds, long readNs, boolean steady) {

    static CellCounts of(EntityTable series, int row, boolean wasUp, double cellBytes) {
        boolean cells = series.has(Metric.IN_CELLS);
        Metric in = cells ? Metric.IN_CELLS : Metric.IN_BYTES;
        Metric out = cells ? Metric.OUT_CELLS : Metric.OUT_BYTES;
        double unit = cells ? 1 : cellBytes;
        boolean fell = series.delta(row, Metric.FLAPS) > 0 || series.timesSeenFalling(row) > 0;
        boolean reset = series.wasReset(row, in) || series.wasReset(row, out);
        return new CellCounts(
                series.delta(row, in) / unit,
                series.delta(row, out) / unit,
                (series.level(row, out) - series.level(row, in)) / unit,
                series.seconds(row, in),
                series.arrivalNs(row, in),
                wasUp && series.isLive(row) && !fell && !reset);
    }

    boolean isKnown() {
        return !Double.isNaN(in);
    }

    /** Both ways together. */
    double cells() {
        return Double.isNaN(out) ? in : in + out;
    }

    /** Whether both cover the same time, as the links of one sample do. */
    boolean isOfSameSample(CellCounts other) {
        return Math.abs(seconds - other.seconds) < 0.01 * seconds
                && (double) Math.abs(readNs - other.readNs) / 1e9 < 0.1 * seconds;
    }

    long startNs() {
        return readNs - (long) (seconds * 1e9);
    }
}
