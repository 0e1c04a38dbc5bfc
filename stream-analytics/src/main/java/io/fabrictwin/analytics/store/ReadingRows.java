package io.fabrictwin.analytics.store;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Readings;
import java.util.List;
import java.util.stream.Stream;

/** Encodes the readings of one kind as wide rows. */
final class ReadingRows {
    private final List<Metric> metrics;
    private final PendingRows pending;

    ReadingRows(Kind kind) {
        metrics = Metric.of(kind);
        pending = PendingRows.of(
                view(kind),
                Stream.concat(
                        Stream.of("collector", "device", "arrival", "name", "device_time", "present"),
                        metrics.stream().map(Metric::label)));
    }

    static String view(Kind kind) {
        return kind.label() + "_readings";
    }

    PendingRows pending() {
        return pending;
    }

    /** Takes the columns that the whole frame shares, up to its arrival. */
    void add(RowBuffer frameColumns, long arrivalNs, Readings readings) {
        RowBuffer out = pending.rows();
        for (String name : readings.gone()) {
            out.append(frameColumns).text(name).int64(arrivalNs);
            addValues(readings, 0, 0);
        }
        for (int row = 0; row < readings.rows(); row++) {
            long present = 0;
            for (Metric metric : metrics) {
                present |= readings.has(row, metric) ? 1L << metric.id() : 0;
            }
            if (present != 0) {
                out.append(frameColumns).text(readings.name(row)).int64(readings.timeNs(row));
                addValues(readings, row, present);
            }
        }
    }

    private void addValues(Readings readings, int row, long present) {
        RowBuffer out = pending.rows().int64(present);
        for (Metric metric : metrics) {
            if (metric.type() == Metric.Type.TEXT) {
                out.text(holds(present, metric) ? readings.text(row, metric) : "");
            } else {
                out.int64(holds(present, metric) ? readings.number(row, metric) : 0);
            }
        }
    }

    static boolean holds(long present, Metric metric) {
        return (present >>> metric.id() & 1) != 0;
    }
}
