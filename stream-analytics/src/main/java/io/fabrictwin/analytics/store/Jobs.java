package io.fabrictwin.analytics.store;

import io.fabrictwin.schemas.catalogue.Endpoint;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/** The scheduler's jobs on one fabric. Thread-safe. */
public final class Jobs {
    private final ClickHouse server;
    private final String fabric;

    Jobs(ClickHouse server, String fabric) {
        this.server = server;
        this.fabric = fabric;
    }

    /** Each replaces what was stored for its id and attempt. */
    public void put(Collection<StoredJob> jobs) {
        RowBuffer rows = new RowBuffer();
        for (StoredJob job : jobs) {
            rows.text(fabric)
                    .text(job.id())
                    .int32(job.attempt())
                    .text(job.name())
                    .text(job.user())
                    .text(job.state())
                    .int64(job.startNs())
                    .nullableInt64(job.endNs())
                    .texts(job.hosts())
                    .texts(job.ports().stream().map(Endpoint::toString).toList());
        }
        new PendingRows(
                        "jobs_data",
                        List.of("fabric", "job", "attempt", "name", "user", "state", "start", "end", "hosts", "ports"),
                        rows)
                .insertInto(server);
    }

    /** A job's attempts, oldest first. */
    public List<StoredJob> withId(String id) {
        return select(Sql.bind("job = ?", id));
    }

    /** The jobs that ran at some time in the range, oldest first. */
    public List<StoredJob> during(TimeRange range) {
        return select(Sql.bind(
                "start <= ? AND (`end` IS NULL OR `end` >= ?)",
                new Sql.Time(range.toNs()),
                new Sql.Time(range.fromNs())));
    }

    private List<StoredJob> select(String condition) {
        return server.list(
                row -> new StoredJob(
                        row.getString(1),
                        row.getInt(2),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5),
                        row.getLong(6),
                        (Long) row.getObject(7),
                        texts(row, 8),
                        texts(row, 9).stream()
                                .map(port -> Objects.requireNonNull(Endpoint.parse(port)))
                                .toList()),
                "SELECT job, attempt, name, user, state, toUnixTimestamp64Nano(start), toUnixTimestamp64Nano(`end`), hosts, ports"
                        + " FROM jobs WHERE fabric = ? AND " + condition + " ORDER BY start, job, attempt",
                fabric);
    }

    private static List<String> texts(ResultSet row, int column) throws SQLException {
        return Arrays.stream((Object[]) row.getArray(column).getArray())
                .map(String.class::cast)
                .toList();
    }
}
