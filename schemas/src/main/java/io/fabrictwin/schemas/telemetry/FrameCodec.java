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

    static FrameBody encode(Frame frame, NumberCoding coding) {
        FrameBody.Builder body = FrameBody.newBuilder().setDevice(frame.device());
        for (Readings readings : frame.tables()) {
            ReadingsBody.Builder table =
                    ReadingsBody.newBuilder().setKind(readings.kind().id()).addAllGone(readings.gone());
            long previousNs = frame.arrivalNs();
            for (int row = 0; row < readings.rows(); row++) {
                table.addNames(readings.name(row)).addTimeStepsNs(readings.timeNs(row) - previousNs);
                previousNs = readings.timeNs(row);
            }
            NumberCoding.Table coded = coding.table(frame.device(), readings.kind(), readings.names());
            for (Metric metric : Metric.ALL) {
                if (readings.has(metric)) {
                    table.addColumns(encode(metric, readings.column(metric), readings.rows(), coded));
                }
            }
            body.addReadings(table);
        }
        return body.build();
    }

    private static ColumnBody encode(Metric metric, Column column, int rows, NumberCoding.Table coding) {
        ColumnBody.Builder body = ColumnBody.newBuilder().setMetric(metric.id());
        BitSet present = column.present();
        boolean dense = present.cardinality() == rows;
        if (!dense) {
            body.setPresent(ByteString.copyFrom(present.toByteArray()));
        }
        if (metric.type() == Metric.Type.TEXT) {
            present.stream().forEach(row -> body.addTexts(column.text(row)));
            return body.build();
        }
        long[] numbers = column.copyNumbers(rows);
        coding.apply(metric, present, numbers);
        for (int row = 0; row < rows; row++) {
            if (dense || present.get(row)) {
                body.addNumbers(numbers[row]);
            }
        }
        return body.build();
    }

    static Frame decode(String collector, long arrivalNs, FrameBody body, NumberCoding coding) {
        List<Readings> tables = new ArrayList<>();
        for (ReadingsBody table : body.getReadingsList()) {
            Kind kind = Kind.byId(table.getKind());
            if (kind == null) {
                continue;
            }
            if (tables.stream().anyMatch(earlier -> earlier.kind() == kind)) {
                throw new IllegalArgumentException("it has two tables of kind " + kind.label());
            }
            tables.add(decode(kind, arrivalNs, table, coding.table(body.getDevice(), kind, table.getNamesList())));
        }
        return new Frame(collector, arrivalNs, body.getDevice(), tables);
    }

    private static Readings decode(Kind kind, long arrivalNs, ReadingsBody table, NumberCoding.Table coding) {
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
                columns[metric.id()] = decode(metric, column, rows, coding);
            }
        }
        return new Readings(kind, table.getNamesList(), timesNs, columns, table.getGoneList());
    }

    private static Column decode(Metric metric, ColumnBody body, int rows, NumberCoding.Table coding) {
        BitSet present = BitSet.valueOf(body.getPresent().toByteArray());
        if (body.getPresent().isEmpty()) {
            present.set(0, rows);
        }
        boolean isText = metric.type() == Metric.Type.TEXT;
        if (present.length() > rows
                || present.cardinality() != (isText ? body.getTextsCount() : body.getNumbersCount())) {
            throw new IllegalArgumentException("column " + metric.label() + " does not match its rows");
        }
        if (!isText) {
            long[] numbers = new long[rows];
            boolean dense = body.getNumbersCount() == rows;
            for (int row = 0, next = 0; row < rows; row++) {
                if (dense || present.get(row)) {
                    numbers[row] = body.getNumbers(next++);
                }
            }
            coding.apply(metric, present, numbers);
            return new Column(present, numbers);
        }
        Column column = new Column(metric, rows);
        for (int row = present.nextSetBit(0), next = 0; row >= 0; row = present.nextSetBit(row + 1)) {
            column.set(row, body.getTexts(next++));
        }
        return column;
    }
}
