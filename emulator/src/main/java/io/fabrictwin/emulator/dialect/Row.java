package io.fabrictwin.emulator.dialect;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The readings of one device, port, link or VOQ. */
record Row(Frame frame, Readings table, int index) {
    static List<Row> all(Frame frame, Kind kind) {
        Readings table = frame.readings(kind);
        return IntStream.range(0, table.rows())
                .mapToObj(index -> new Row(frame, table, index))
                .toList();
    }

    String name() {
        return table.name(index);
    }

    long timeNs() {
        return table.timeNs(index);
    }

    /** A {@link Long}, {@link Boolean} or {@link String}, as the metric's type has it; null where there is none. */
    @Nullable
    Object value(Metric metric) {
        if (!table.has(index, metric)) {
            return null;
        }
        return switch (metric.type()) {
            case TEXT -> table.text(index, metric);
            case FLAG -> is(metric);
            case COUNTER, LEVEL -> table.number(index, metric);
        };
    }

    /** Zero where there is none. */
    long number(Metric metric) {
        return table.has(index, metric) ? table.number(index, metric) : 0;
    }

    boolean is(Metric flag) {
        return number(flag) != 0;
    }
}
