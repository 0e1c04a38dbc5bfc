package io.fabrictwin.analytics.store;

import com.clickhouse.data.ClickHouseFormat;
import java.util.List;
import java.util.stream.Stream;

/** The rows that wait for one table. */
record PendingRows(String table, List<String> columns, RowBuffer rows) {

    /** Takes the columns that follow the fabric and the run. */
    static PendingRows of(String view, Stream<String> columns) {
        return new PendingRows(
                view + Schema.TABLE_SUFFIX,
                Stream.concat(Stream.of("fabric", "run"), columns).toList(),
                new RowBuffer());
    }

    /** Keeps the rows if it fails. */
    void insertInto(ClickHouse server) {
        if (rows.size() > 0) {
            server.insert(table, columns, rows);
            rows.clear();
        }
    }

    /** The same for a table that takes many rows, which go column by column. */
    void insertInto(ClickHouse server, NativeBlock block) {
        if (rows.size() > 0) {
            server.insert(table, columns, block.of(rows), ClickHouseFormat.Native);
            rows.clear();
        }
    }
}
