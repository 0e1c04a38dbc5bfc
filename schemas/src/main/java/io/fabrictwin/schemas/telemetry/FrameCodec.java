package io.fabrictwin.schemas.telemetry;

import com.google.protobuf.ByteString;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.wire.telemetry.ColumnBody;
import io.fabrictwin.schemas.wire.telemetry.FrameBody;
import io.fabrictwin.schemas.wire.telemetry.ReadingsBody;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** A frame's columns as protobuf. Kinds and metrics that a later release added are skipped on reading. */
final class FrameCodec {
    private FrameCodec() {}

    static FrameBody encode(Frame frame) {
        FrameBody.Builder body = FrameBody.newBuilder().setDevice(frame.device());
        for (Readings readings : frame.tables()) {
            ReadingsBody.Builder table =
                    ReadingsBody.newBuilder().setKind(readings.kind().id()).addAllGone(readings.gone());
            long previousNs = frame.arrivalNs();
            for (int row = 0; row < readings.rows(); row++) {
                table.addNames(readings.name(row)).addTimeStepsNs(readings.timeNs(row) - previousNs);
                previousNs = readings.timeNs(row);
            }
            for (Metric metric : Metric.ALL) {
                if (readings.has(metric)) {
                    table.addColumns(encode(metric, readings.column(metric), readings.rows()));
                }
            }
            body.addReadings(table);
        }
        return body.build();
    }

    private static ColumnBody encode(Metric metric, Column column, int rows) {
        ColumnBody.Builder body = ColumnBody.newBuilder().setMetric(metric.id());
        BitSet present = column.present();
        if (present.cardinality() < rows) {
            body.setPresent(ByteString.copyFrom(present.toByteArray()));
        }
        for (int row = present.nextSetBit(0); row >= 0; row = present.nextSetBit(row + 1)) {
            if (metric.type() == Metric.Type.TEXT) {
                body.addTexts(column.text(row));
            } else {
                body.addNumbers(column.number(row));
            }
        }
        return body.build();
    }

    static Frame decode(String collector, long arrivalNs, FrameBody body) {
        List<Readings> tables = new ArrayList<>();
        for (ReadingsBody table : body.getReadingsList()) {
            Kind kind = Kind.byId(table.getKind());
            if (kind == null) {
                continue;
            }
            if (tables.stream().anyMatch(earlier -> earlier.kind() == kind)) {
                throw new IllegalArgumentException("it has two tables of kind " + kind.label());
            }
            tables.add(decode(kind, arrivalNs, table));
        }
        return new Frame(collector, arrivalNs, body.getDevice(), tables);
    }

    private static Readings decode(Kind kind, long arrivalNs, ReadingsBody table) {
        int rows = table.getNamesCount();
        long[] timesNs = new long[rows];
        long timeNs = arrivalNs;
        for (int row = 0; row < rows; row++) {
            timeNs += table.getTimeStepsNs(row);
            timesNs[row] = timeNs;
        }
        Column[] columns = new Column[Metric.ALL.size()];
        for (ColumnBody column : table.getColumnsList()) {
            Metric metric = Metric.byId(column.getMetric());
            if (metric != null && metric.appliesTo(kind)) {
                columns[metric.id()] = decode(metric, column, rows);
            }
        }
        return new Readings(kind, table.getNamesList(), timesNs, columns, table.getGoneList());
    }

    private static Column decode(Metric metric, ColumnBody body, int rows) {
        BitSet present = BitSet.valueOf(body.getPresent().toByteArray());
        if (body.getPresent().isEmpty()) {
            present.set(0, rows);
        }
        boolean isText = metric.type() == Metric.Type.TEXT;
        if (present.length() > rows
                || present.cardinality() != (isText ? body.getTextsCount() : body.getNumbersCount())) {
            throw new IllegalArgumentException("column " + metric.label() + " does not match its rows");
        }
        Column column = new Column(metric, rows);
        int next = 0;
        for (int row = present.nextSetBit(0); row >= 0; row = present.nextSetBit(row + 1)) {
            if (isText) {
                column.set(row, body.getTexts(next++));
            } else {
                column.set(row, body.getNumbers(next++));
            }
        }
        return column;
    }
}
