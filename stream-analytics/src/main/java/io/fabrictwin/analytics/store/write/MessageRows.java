package io.fabrictwin.analytics.store.write;

import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.fabrictwin.analytics.store.client.ColumnBlock;
import io.fabrictwin.analytics.store.client.ColumnBuffer;
import io.fabrictwin.analytics.store.schema.MessageColumns;
import io.fabrictwin.analytics.store.schema.ResultTable;
import io.fabrictwin.analytics.store.schema.Schema;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Results;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Copies the rows of one {@link ResultTable} into its columns. */
final class MessageRows {
    private final ResultTable table;
    private final ColumnBlock block;

    MessageRows(ResultTable table, Schema schema) {
        this.table = table;
        block = schema.block(table.table());
    }

    ColumnBlock block() {
        return block;
    }

    void add(Scope scope, Results results) {
        List<? extends Message> rows = table.rowsOf(results);
        if (rows.isEmpty()) {
            return;
        }
        for (MessageColumns.Column column : table.columns().columns()) {
            ColumnBuffer out = block.column(column.name());
            rows.forEach(row -> add(valueOf(row, column), out));
        }
        for (int row = 0; table.isWindowed() && row < rows.size(); row++) {
            block.column("time").add(results.getWindowEndNs());
            block.column("window_ns").add(results.getWindowNs());
        }
        block.endRows(scope, rows.size());
    }

    private static @Nullable Object valueOf(Message row, MessageColumns.Column column) {
        Object value = row;
        for (FieldDescriptor field : column.path()) {
            if (field.hasPresence() && !((Message) value).hasField(field)) {
                return column.field().isRepeated() ? List.of() : null;
            }
            value = ((Message) value).getField(field);
        }
        return value;
    }

    private static void add(@Nullable Object value, ColumnBuffer out) {
        if (value == null) {
            out.addAbsent();
        } else if (value instanceof List<?> items) {
            for (Object item : items) {
                add(item instanceof Double packets ? (Object) Precision.COARSE.nearest(packets) : item, out);
            }
            out.endArray();
        } else if (value instanceof String text) {
            out.add(text, 1);
        } else if (value instanceof EnumValueDescriptor constant) {
            out.add(constant.getName().toLowerCase(Locale.ROOT), 1);
        } else if (value instanceof Double figure) {
            out.add(figure.doubleValue());
        } else {
            out.add(value instanceof Boolean flag ? (flag ? 1L : 0L) : ((Number) value).longValue());
        }
    }
}
