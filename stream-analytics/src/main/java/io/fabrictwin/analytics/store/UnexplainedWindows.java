package io.fabrictwin.analytics.store;

import io.fabrictwin.analytics.store.JobTable.Allocation;
import io.fabrictwin.analytics.store.JobTable.Symptom;
import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.schema.ReadingTables;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Scope;
import java.util.ArrayList;
import java.util.List;

/** Finds signs of trouble on a job's ports whose cause the twin could only have named from VOQ counters it lacked. */
final class UnexplainedWindows {
    /** Less than this is a port's own chatter, such as LLDP. */
    private static final long QUIET_BPS = 1_000_000;

    private static final long STALL_METRICS =
            ReadingTables.bit(Metric.WATCHDOG_DELETES) | ReadingTables.bit(Metric.DEPTH_BYTES);

    private final ClickHouse server;
    private final Scope scope;
    private final Allocation job;
    private final TimeRange range;

    UnexplainedWindows(ClickHouse server, Scope scope, Allocation job, TimeRange range) {
        this.server = server;
        this.scope = scope;
        this.job = job;
        this.range = range;
    }

    List<Symptom> find() {
        List<Symptom> symptoms = new ArrayList<>();
        if (!hasStallCounters()) {
            symptoms.addAll(silences());
        }
        if (!hasTrafficMatrix()) {
            symptoms.addAll(pauses());
        }
        return symptoms;
    }

    private boolean hasStallCounters() {
        return exists(
                "voq_readings_data WHERE ? AND arrival >= ? AND arrival < ? AND bitAnd(present, ?) != 0",
                scope,
                new Sql.Time(range.fromNs()),
                new Sql.Time(range.toNs()),
                STALL_METRICS);
    }

    private boolean hasTrafficMatrix() {
        return exists("voq_windows WHERE ? AND ? AND drained_bps IS NOT NULL AND NOT guessed", scope, range);
    }

    private boolean exists(String rows, Object... parameters) {
        return !server.list(row -> row.getLong(1), "SELECT 1 FROM " + rows + " LIMIT 1", parameters)
                .isEmpty();
    }

    /**
     * A port's silence counts from its first traffic, so neither a job's start nor an unused rail is one. A job that
     * completed was not stalled at its end; any other may have been, even from its start.
     */
    private List<Symptom> silences() {
        boolean completed = job.state().equalsIgnoreCase("COMPLETED");
        return windows(Symptom.Sign.SILENCE, """
                , busy AS (SELECT name, min(time) AS first, max(time) AS last FROM seen WHERE out_bps >= ? GROUP BY name)
                SELECT toUnixTimestamp64Nano(time) AS end_ns, min(name) FROM seen LEFT JOIN busy USING name
                WHERE out_bps < ? AND if((SELECT count() FROM busy) = 0, NOT ?,
                    toUnixTimestamp64Nano(first) > 0 AND time > first AND (time < last OR NOT ?))
                """, QUIET_BPS, QUIET_BPS, completed ? 1 : 0, completed ? 1 : 0);
    }

    private List<Symptom> pauses() {
        return windows(
                Symptom.Sign.PAUSE,
                "SELECT toUnixTimestamp64Nano(time) AS end_ns, min(name) FROM seen WHERE pfc_out_per_s > 0");
    }

    /** Runs a query over {@code seen}, the windows of the job's ports. */
    private List<Symptom> windows(Symptom.Sign sign, String select, Object... more) {
        List<Object> parameters =
                new ArrayList<>(List.of(scope, range, scope.fabric(), job.job(), new Sql.Time(job.startNs())));
        parameters.addAll(List.of(more));
        return server.list(
                row -> new Symptom(sign, row.getString(2), row.getLong(1)),
                """
                WITH seen AS (SELECT time, concat(device, '|', port) AS name, out_bps, pfc_out_per_s FROM port_windows
                    WHERE ? AND ? AND name IN (SELECT arrayJoin(ports) FROM jobs WHERE fabric = ? AND job = ? AND start = ?))
                """ + select + " GROUP BY end_ns ORDER BY end_ns",
                parameters.toArray());
    }
}
