package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.twin.rates.Series;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;

/**
 * One port to a host in one window. What is not known is NaN.
 *
 * @param up 0 or 1
 * @param seconds the time that the counters cover; NaN where the window brought no news of them
 */
record PortReading(
        String name,
        double up,
        double speedBps,
        double inBps,
        double outBps,
        double seconds,
        double pfcInPerS,
        double pfcOutPerS) {

    /** A pause frame asks for at most 65,535 times the time of 512 bits. */
    static final double LONGEST_PAUSE_BITS = 65_535 * 512.0;

    static PortReading of(Series ports, int row) {
        return new PortReading(
                ports.name(row),
                ports.level(row, Metric.UP),
                ports.level(row, Metric.SPEED_BPS),
                8 * ports.rate(row, Metric.IN_BYTES),
                8 * ports.rate(row, Metric.OUT_BYTES),
                ports.seconds(row, Metric.OUT_BYTES),
                ports.rate(row, Metric.PFC_IN_FRAMES),
                ports.rate(row, Metric.PFC_OUT_FRAMES));
    }

    /** A port that VOQs name, on a device that does not report it. */
    static PortReading unseen(String name) {
        double unknown = Double.NaN;
        return new PortReading(name, unknown, unknown, unknown, unknown, unknown, unknown, unknown);
    }

    boolean isDown() {
        return up == 0;
    }

    void write(Encoder out) {
        out.text(name).real(up).real(speedBps).real(inBps).real(outBps);
        out.real(seconds).real(pfcInPerS).real(pfcOutPerS);
    }

    static PortReading read(Decoder in) {
        return new PortReading(in.text(), in.real(), in.real(), in.real(), in.real(), in.real(), in.real(), in.real());
    }
}
