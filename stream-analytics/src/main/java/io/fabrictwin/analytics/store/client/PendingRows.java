package io.fabrictwin.analytics.store.client;

import java.util.List;
import java.util.stream.Stream;

/** The rows that wait for one table. */
public record PendingRows(String table, List<String> columns, RowBuffer rows) {

    /** Takes the columns that follow the fabric and the run. */
    public static PendingRows of(String view, Stream<String> columns) {
        return new PendingRows(
                view + "_data",
                Stream.concat(Stream.of("fabric", "run"), columns).toList(),
                new RowBuffer());
    }

    /** Keeps the rows if it fails. */
    public void insertInto(ClickHouse server) {
        if (rows.size() > 0) {
            server.insert(table, columns, rows);
            rows.clear();
        }
    }
}
