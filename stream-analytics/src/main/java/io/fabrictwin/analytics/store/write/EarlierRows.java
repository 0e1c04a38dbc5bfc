package io.fabrictwin.analytics.store.write;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.schema.ColumnarTable;
import io.fabrictwin.analytics.store.schema.Schema;
import io.fabrictwin.schemas.telemetry.Scope;
import java.util.HashMap;
import java.util.Map;

/** How far 0.1.0 had stored each device's results in a table of rows, so that no window is then stored in both forms. */
public final class EarlierRows {
    private record Device(ColumnarTable table, Scope scope, String name) {}

    private final Map<Device, Long> lastNs = new HashMap<>();

    public EarlierRows(ClickHouse server, Schema schema) {
        for (ColumnarTable table : ColumnarTable.values()) {
            if (schema.tableNames().contains(table.rowTable())) {
                server.list(
                                row -> Map.entry(
                                        new Device(
                                                table, new Scope(row.getString(1), row.getString(2)), row.getString(3)),
                                        row.getLong(4)),
                                "SELECT fabric, run, " + table.owner() + ", toUnixTimestamp64Nano(max(time)) FROM "
                                        + table.rowTable()
                                        // Rows from a clock that ran ahead must not hide the hours to come.
                                        + " WHERE time <= (SELECT min(applied_at) FROM migrations WHERE version > 6) GROUP BY ALL")
                        .forEach(last -> lastNs.put(last.getKey(), last.getValue()));
            }
        }
    }

    boolean holds(ColumnarTable table, Scope scope, String device, long windowEndNs) {
        return !lastNs.isEmpty()
                && windowEndNs <= lastNs.getOrDefault(new Device(table, scope, device), Long.MIN_VALUE);
    }
}
