package io.fabrictwin.analytics.store.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.analytics.store.client.ColumnBlock;
import io.fabrictwin.analytics.store.client.ColumnBuffer;
import io.fabrictwin.analytics.store.schema.ColumnarTable;
import io.fabrictwin.analytics.store.schema.MessageColumns.Column;
import io.fabrictwin.analytics.store.schema.Schema;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Results;
import java.util.Arrays;
import java.util.List;

/** Copies the rows of one {@link ColumnarTable} into its arrays: a stored row for each run of one device's rows. */
final class ColumnarRows {
    /** In a stored row's part, sets the fabric's own record apart from the devices'. */
    private static final long OF_THE_FABRIC = 1L << 31;

    private static final int RUN_BITS = 16;

    private final ColumnarTable table;
    private final List<Column> columns;
    private final int owner;
    private final int[] bases;
    private final ColumnBlock block;
    private final MessageScanner scanner;
    private final EarlierRows earlier;
    private double[] figures = {};

    ColumnarRows(ColumnarTable table, Schema schema, EarlierRows earlier) {
        this.table = table;
        this.earlier = earlier;
        columns = table.columns().columns();
        owner = columns.stream().map(Column::name).toList().indexOf(table.owner());
        bases = columns.stream()
                .mapToInt(column -> columns.indexOf(table.base(column)))
                .toArray();
        block = schema.block(table.table());
        scanner = new MessageScanner(columns);
    }

    ColumnarTable table() {
        return table;
    }

    ColumnBlock block() {
        return block;
    }

    MessageScanner scanner() {
        return scanner;
    }

    /** Adds what the scanner has read of a record's bytes. */
    void add(Scope scope, Results head, byte[] bytes) {
        long part = (head.getDevice().isEmpty() ? OF_THE_FABRIC : 0) | ((long) head.getPart() << RUN_BITS);
        for (int from = 0, to = 0; from < scanner.rows(); from = to, part++) {
            while (to < scanner.rows()
                    && Arrays.equals(
                            bytes,
                            scanner.textFrom(from, owner),
                            scanner.textTo(from, owner),
                            bytes,
                            scanner.textFrom(to, owner),
                            scanner.textTo(to, owner))) {
                to++;
            }
            String device = new String(
                    bytes,
                    scanner.textFrom(from, owner),
                    scanner.textTo(from, owner) - scanner.textFrom(from, owner),
                    UTF_8);
            if (earlier.holds(table, scope, device, head.getWindowEndNs())) {
                continue;
            }
            for (int column = 0; column < columns.size(); column++) {
                if (column != owner) {
                    addArray(column, from, to, bytes);
                }
            }
            block.column(table.owner()).add(device, 1);
            block.column("time").add(head.getWindowEndNs());
            block.column("window_ns").add(head.getWindowNs());
            block.column("part").add(part);
            block.endRows(scope, 1);
        }
    }

    private void addArray(int index, int from, int to, byte[] bytes) {
        Column column = columns.get(index);
        ColumnBuffer out = block.column(column.name());
        switch (column.field().getJavaType()) {
            case STRING -> {
                for (int row = from; row < to; row++) {
                    out.addUtf8(bytes, scanner.textFrom(row, index), scanner.textTo(row, index));
                }
            }
            case ENUM -> {
                for (int row = from; row < to; row++) {
                    out.add((long) scanner.number(row, index));
                }
            }
            default -> {
                figures = figures.length < to - from ? new double[to - from] : figures;
                fill(index, from, to);
                out.addAll(figures, to - from);
            }
        }
        out.endArray();
    }

    private void fill(int index, int from, int to) {
        Column column = columns.get(index);
        int base = bases[index];
        boolean isEstimate = column.isOfEstimate();
        boolean isBound = column.isBound();
        Precision measured = column.type().contains("Float32") && !column.name().endsWith("_bytes")
                ? Precision.MEASURED
                : Precision.EXACT;
        for (int row = from; row < to; row++) {
            double figure = scanner.number(row, index);
            if (base >= 0) {
                double of = scanner.number(row, base);
                double ratio = of > 0 ? figure / of : figure;
                figures[row - from] =
                        isBound && of > 0 ? Precision.COARSE.outward(ratio) : Precision.INFERRED.nearest(ratio);
            } else {
                // An estimate's basis follows its value, low and high.
                boolean inferred = isEstimate && scanner.number(row, index + 3) != Basis.MEASURED_VALUE;
                figures[row - from] = (inferred ? Precision.INFERRED : measured).nearest(figure);
            }
        }
    }
}
