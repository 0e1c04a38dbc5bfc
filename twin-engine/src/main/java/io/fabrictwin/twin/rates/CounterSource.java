package io.fabrictwin.twin.rates;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Readings;
import java.util.List;

/**
 * Tells which protocol gave a counter. A frame does not name its protocol, but each gives its own set of counters. One byte of a
 * source stands for those in the frame, and one for those that share this one's stamp: within a protocol either may vary, but
 * hardly both.
 */
final class CounterSource {
    private CounterSource() {}

    /** Takes the metrics of the readings' kind. */
    static short of(Readings readings, Metric counter, List<Metric> metrics) {
        int row = 0;
        while (row < readings.rows() - 1 && !readings.has(row, counter)) {
            row++;
        }
        int inFrame = 0;
        int inRow = 0;
        for (Metric metric : metrics) {
            if (metric.type() == Metric.Type.COUNTER && readings.has(metric)) {
                inFrame = (31 * inFrame + metric.id()) % 251;
                inRow = readings.has(row, metric) ? (31 * inRow + metric.id()) % 251 : inRow;
            }
        }
        return (short) (inFrame << Byte.SIZE | inRow);
    }

    static boolean areSame(short one, short other) {
        return (byte) one == (byte) other || one >> Byte.SIZE == other >> Byte.SIZE;
    }
}
