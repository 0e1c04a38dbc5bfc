package io.fabrictwin.twin.links;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.twin.rates.Series;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;

/**
 * What one end carried since its last sample, in cells. Where it counts only bytes, a cell is taken to hold 256.
 *
 * @param in NaN where the window brought no news of it, as is {@code out}
 * @param net all that it has ever sent, less all that it has received
 * @param readNs when the sample arrived
 * @param steady whether the end was up throughout, with counters that did not begin anew
 */
record Flow(double in, double out, double net, double seconds, long readNs, boolean steady) {
    static final double CELL_BYTES = 256;

    static Flow of(Series series, int row, boolean wasUp) {
        boolean cells = series.has(Metric.IN_CELLS);
        Metric in = cells ? Metric.IN_CELLS : Metric.IN_BYTES;
        Metric out = cells ? Metric.OUT_CELLS : Metric.OUT_BYTES;
        double unit = cells ? 1 : CELL_BYTES;
        boolean fell = series.delta(row, Metric.FLAPS) > 0 || series.timesSeenFalling(row) > 0;
        boolean reset = series.wasReset(row, in) || series.wasReset(row, out);
        return new Flow(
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
    boolean isOfSameSample(Flow other) {
        return Math.abs(seconds - other.seconds) < 0.01 * seconds;
    }

    long startNs() {
        return readNs - (long) (seconds * 1e9);
    }

    void write(Encoder to, long nowNs) {
        to.real(in).real(out).real(net).real(seconds).number(nowNs - readNs).flag(steady);
    }

    static Flow read(Decoder from, long nowNs) {
        return new Flow(from.real(), from.real(), from.real(), from.real(), nowNs - from.number(), from.flag());
    }
}
