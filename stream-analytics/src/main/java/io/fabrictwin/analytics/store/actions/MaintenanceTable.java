package io.fabrictwin.analytics.store.actions;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.Row;
import io.fabrictwin.analytics.store.client.RowBuffer;
import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.schemas.telemetry.Scope;
import java.time.Instant;
import java.util.List;

/** One run's maintenance windows. Thread-safe. */
public final class MaintenanceTable {
    private final ClickHouse server;
    private final Scope scope;

    public MaintenanceTable(ClickHouse server, Scope scope) {
        this.server = server;
        this.scope = scope;
    }

    /** Stores all or none. Each replaces any other with its id. */
    public void put(List<StoredWindow> windows) {
        RowBuffer rows = new RowBuffer();
        for (StoredWindow window : windows) {
            Signature ended = window.ended();
            rows.scope(scope).text(window.id()).texts(window.parts()).texts(window.covers());
            rows.int64(TimeRange.unixNs(window.from())).int64(TimeRange.unixNs(window.until()));
            rows.text(window.reason()).text(window.plan()).int32(window.wave());
            rows.int64(TimeRange.unixNs(window.added().at()))
                    .text(window.added().by());
            rows.nullableInt64(ended == null ? null : TimeRange.unixNs(ended.at()))
                    .text(ended == null ? "" : ended.by());
        }
        server.insert(
                "maintenance_windows_data",
                List.of(
                        "fabric",
                        "run",
                        "id",
                        "parts",
                        "covers",
                        "since",
                        "until",
                        "reason",
                        "plan",
                        "wave",
                        "added_at",
                        "added_by",
                        "ended_at",
                        "ended_by"),
                rows);
    }

    /** Those whose planned time meets the range, earliest first. */
    public List<StoredWindow> during(TimeRange range) {
        return server.list(
                MaintenanceTable::window, """
        SELECT id, parts, covers, toUnixTimestamp64Nano(since), toUnixTimestamp64Nano(until), reason, plan, wave,
            added_by, toUnixTimestamp64Nano(added_at), ended_by, ifNull(toUnixTimestamp64Nano(ended_at), -1)
        FROM maintenance_windows WHERE ? AND since <= ? AND until >= ? ORDER BY since, wave, id""", scope, new Sql.Time(range.toNs()), new Sql.Time(range.fromNs()));
    }

    private static StoredWindow window(Row row) {
        return new StoredWindow(
                row.getString(1),
                row.getList(2),
                row.getList(3),
                instant(row, 4),
                instant(row, 5),
                row.getString(6),
                row.getString(7),
                (int) row.getLong(8),
                new Signature(row.getString(9), instant(row, 10)),
                row.getLong(12) < 0 ? null : new Signature(row.getString(11), instant(row, 12)));
    }

    private static Instant instant(Row row, int column) {
        return Instant.ofEpochSecond(0, row.getLong(column));
    }
}
