package io.fabrictwin.schemas.table;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The last frames of a table, in which a row's previous value can be looked up. */
final class RecentValues {
    private static final int MAX_FRAMES = 1024;
    private static final int MAX_VALUES = 100_000;

    private final Deque<Frame> newestFirst = new ArrayDeque<>();
    private int values;

    void add(Frame frame) {
        newestFirst.addFirst(frame);
        values += frame.valueCount();
        while (newestFirst.size() > MAX_FRAMES || values > MAX_VALUES) {
            values -= newestFirst.removeLast().valueCount();
        }
    }

    @Nullable
    Long lastValue(String device, Kind kind, String name, Metric metric) {
        for (Frame frame : newestFirst) {
            Readings table = frame.readings(kind);
            for (int row = 0; frame.device().equals(device) && row < table.rows(); row++) {
                if (table.name(row).equals(name) && table.has(row, metric) && metric.type() != Metric.Type.TEXT) {
                    return table.number(row, metric);
                }
            }
        }
        return null;
    }
}
