package io.fabrictwin.analytics.store.write;

import io.fabrictwin.analytics.store.client.ColumnBlock;
import io.fabrictwin.analytics.store.client.ColumnBuffer;
import io.fabrictwin.analytics.store.schema.ReadingTables;
import io.fabrictwin.analytics.store.schema.Schema;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.Scope;
import java.util.List;

/** Copies the readings of one kind into their table's columns. */
final class ReadingRows {
    private final List<Metric> metrics;
    private final ColumnBlock block;

    ReadingRows(Kind kind, Schema schema) {
        metrics = Metric.of(kind);
        block = schema.block(ReadingTables.table(kind));
    }

    ColumnBlock block() {
        return block;
    }

    void add(Scope scope, Frame frame, Readings readings) {
        long[] present = new long[readings.rows()];
        for (Metric metric : metrics) {
            for (int row = 0; readings.has(metric) && row < present.length; row++) {
                present[row] |= readings.has(row, metric) ? ReadingTables.bit(metric) : 0;
            }
        }
        int count = addKeys(frame, readings, present);
        for (Metric metric : metrics) {
            addValues(
                    readings,
                    metric,
                    present,
                    count == present.length + readings.gone().size());
        }
        block.column("collector").add(frame.collector(), count);
        block.column("device").add(frame.device(), count);
        ColumnBuffer arrivals = block.column("arrival");
        for (int row = 0; row < count; row++) {
            arrivals.add(frame.arrivalNs());
        }
        block.endRows(scope, count);
    }

    /** What the device deleted comes first. Returns the number of rows. */
    private int addKeys(Frame frame, Readings readings, long[] present) {
        ColumnBuffer names = block.column("name");
        ColumnBuffer times = block.column("device_time");
        ColumnBuffer bits = block.column("present");
        int count = readings.gone().size();
        for (String name : readings.gone()) {
            names.add(name, 1);
            times.add(frame.arrivalNs());
            bits.add(0L);
        }
        for (int row = 0; row < present.length; row++) {
            if (present[row] != 0) {
                names.add(readings.name(row), 1);
                times.add(readings.timeNs(row));
                bits.add(present[row]);
                count++;
            }
        }
        return count;
    }

    private void addValues(Readings readings, Metric metric, long[] present, boolean whole) {
        ColumnBuffer column = block.column(metric.label());
        long bit = ReadingTables.bit(metric);
        readings.gone().forEach(name -> column.addAbsent());
        if (metric.type() != Metric.Type.TEXT && whole) {
            column.addAll(readings.numbers(metric));
            return;
        }
        for (int row = 0; row < present.length; row++) {
            if (present[row] == 0) {
                continue;
            }
            boolean has = (present[row] & bit) != 0;
            if (metric.type() == Metric.Type.TEXT) {
                column.add(has ? readings.text(row, metric) : "", 1);
            } else {
                column.add(has ? readings.number(row, metric) : 0);
            }
        }
    }
}
