package io.fabrictwin.schemas.recording;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import io.fabrictwin.schemas.wire.telemetry.ColumnBody;
import io.fabrictwin.schemas.wire.telemetry.FrameBody;
import io.fabrictwin.schemas.wire.telemetry.ReadingsBody;
import io.fabrictwin.schemas.wire.telemetry.TelemetryRecord;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Turns each number of a frame into its zigzagged difference from the last number of the same series, and back. A
 * counter's step is much shorter than its total, and a steady level becomes zero. Writer and reader each keep one.
 */
final class FrameDeltas {
    /** A writer starts afresh past this many remembered rows, which bounds both its memory and a reader's. */
    private static final int FULL_ROWS = 1 << 20;

    private static final int MAX_METRICS = 256;
    private static final long[] NO_NUMBERS = {};

    private record Table(String device, int kind) {}

    private static final class Row {
        long[] lastByMetric = NO_NUMBERS;
    }

    private final Map<Table, Map<String, Row>> tables = new HashMap<>();
    private int rows;

    boolean isFull() {
        return rows >= FULL_ROWS;
    }

    void clear() {
        tables.clear();
        rows = 0;
    }

    TelemetryRecord toDifferences(TelemetryRecord record) {
        return convert(record, true);
    }

    TelemetryRecord toTotals(TelemetryRecord record) {
        return convert(record, false);
    }

    private TelemetryRecord convert(TelemetryRecord record, boolean toDifferences) {
        if (!record.hasFrame()) {
            return record;
        }
        FrameBody.Builder frame = record.getFrame().toBuilder().clearReadings();
        for (ReadingsBody readings : record.getFrame().getReadingsList()) {
            Row[] known = rows(new Table(frame.getDevice(), readings.getKind()), readings);
            ReadingsBody.Builder converted = readings.toBuilder().clearColumns();
            for (ColumnBody column : readings.getColumnsList()) {
                converted.addColumns(column.getNumbersCount() == 0 ? column : convert(column, known, toDifferences));
            }
            frame.addReadings(converted);
        }
        return record.toBuilder().setFrame(frame).build();
    }

    private Row[] rows(Table table, ReadingsBody readings) {
        Map<String, Row> byName = tables.computeIfAbsent(table, unused -> new HashMap<>());
        int before = byName.size();
        Row[] known = new Row[readings.getNamesCount()];
        for (int row = 0; row < known.length; row++) {
            known[row] = byName.computeIfAbsent(readings.getNames(row), unused -> new Row());
        }
        rows += byName.size() - before;
        if (rows > 2 * FULL_ROWS) {
            throw new IllegalArgumentException("more than " + 2 * FULL_ROWS + " rows depend on each other");
        }
        return known;
    }

    private static ColumnBody convert(ColumnBody column, Row[] known, boolean toDifferences) {
        int metric = column.getMetric();
        if (metric < 0 || metric >= MAX_METRICS) {
            throw new IllegalArgumentException("metric " + metric + " is out of range");
        }
        byte[] present = column.getPresent().toByteArray();
        ColumnBody.Builder converted = column.toBuilder();
        int next = 0;
        for (int row = 0; row < known.length && next < column.getNumbersCount(); row++) {
            if (present.length > 0 && (row >> 3 >= present.length || (present[row >> 3] & (1 << (row & 7))) == 0)) {
                continue;
            }
            if (metric >= known[row].lastByMetric.length) {
                known[row].lastByMetric = Arrays.copyOf(known[row].lastByMetric, metric + 1);
            }
            long[] last = known[row].lastByMetric;
            long given = column.getNumbers(next);
            long total = toDifferences ? given : last[metric] + CodedInputStream.decodeZigZag64(given);
            converted.setNumbers(
                    next++, toDifferences ? CodedOutputStream.encodeZigZag64(total - last[metric]) : total);
            last[metric] = total;
        }
        return converted.build();
    }
}
