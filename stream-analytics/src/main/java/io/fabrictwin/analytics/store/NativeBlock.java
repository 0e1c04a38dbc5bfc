package io.fabrictwin.analytics.store;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Turns rows into one block of ClickHouse's columnar Native format. The server takes that with a copy for each column,
 * where RowBinary costs it a call for each value and a dictionary lookup for each name. Not thread-safe.
 */
final class NativeBlock {
    private final NativeColumn[] columns;
    private final RowBuffer block = new RowBuffer();

    /** Takes the columns of a row, and the type that the table declares for each. */
    NativeBlock(List<String> names, Map<String, String> types) {
        columns = names.stream()
                .map(name -> new NativeColumn(name, Objects.requireNonNull(types.get(name), name)))
                .toArray(NativeColumn[]::new);
    }

    /** The result holds until the next call. */
    RowBuffer of(RowBuffer rows) {
        int count = 0;
        for (ByteBuffer in = rows.view(); in.hasRemaining(); count++) {
            for (NativeColumn column : columns) {
                column.take(in);
            }
        }
        block.clear().length(columns.length).length(count);
        for (NativeColumn column : columns) {
            column.moveTo(block, count);
        }
        return block;
    }
}
