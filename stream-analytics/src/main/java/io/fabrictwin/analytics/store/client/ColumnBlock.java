package io.fabrictwin.analytics.store.client;

import com.clickhouse.data.ClickHouseFormat;
import io.fabrictwin.schemas.telemetry.Scope;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The rows that wait for one table, column by column, which the server takes with one copy each. Not thread-safe. */
public final class ColumnBlock {
    private final String table;
    private final Map<String, String> types;
    private final Map<String, ColumnBuffer> columns = new LinkedHashMap<>();
    private int rows;

    /** Takes the type that the table declares for each column. */
    public ColumnBlock(String table, Map<String, String> types) {
        this.table = table;
        this.types = types;
    }

    /** A column that is asked for must be given a value in every row. */
    public ColumnBuffer column(String name) {
        return columns.computeIfAbsent(
                name, unused -> new ColumnBuffer(name, Objects.requireNonNull(types.get(name), name)));
    }

    /** Counts rows that were added to every other column, and gives them their fabric and run. */
    public void endRows(Scope scope, int count) {
        column("fabric").add(scope.fabric(), count);
        column("run").add(scope.run(), count);
        rows += count;
    }

    public long size() {
        long bytes = 0;
        for (ColumnBuffer column : columns.values()) {
            bytes += column.size();
        }
        return bytes;
    }

    /** Keeps the rows if it fails. */
    public void insertInto(ClickHouse server) {
        if (rows == 0) {
            return;
        }
        List<RowBuffer> parts = Stream.concat(
                        Stream.of(new RowBuffer().length(columns.size()).length(rows)),
                        columns.values().stream().flatMap(column -> column.encoded(rows)))
                .toList();
        server.insert(table, List.copyOf(columns.keySet()), parts, ClickHouseFormat.Native);
        columns.values().forEach(ColumnBuffer::clear);
        rows = 0;
    }
}
