package io.fabrictwin.analytics.store;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.Row;
import io.fabrictwin.analytics.store.client.RowBuffer;
import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.schemas.telemetry.Scope;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The jobs that one run of a fabric sees. A port is written {@code device|port}. Thread-safe. */
public final class JobTable {
    private static final String SELECT = "SELECT job, name, user, state, toUnixTimestamp64Nano(start),"
            + " ifNull(toUnixTimestamp64Nano(`end`), -1), hosts, ports FROM jobs WHERE fabric = ?"
            + " AND only_run IN ('', ?)";

    /**
     * One allocation of a job.
     *
     * @param endNs null where it was running when it was imported
     * @param ports those of its hosts, as they were mapped when it was imported
     */
    public record Allocation(
            String job,
            String name,
            String user,
            String state,
            long startNs,
            @Nullable Long endNs,
            List<String> hosts,
            List<String> ports) {
        public Allocation ended(String newState, @Nullable Long newEndNs) {
            return new Allocation(job, name, user, newState, startNs, newEndNs, hosts, ports);
        }
    }

    /** A window in which one of a job's ports showed a sign of trouble. */
    public record Symptom(Sign sign, String port, long endNs) {
        /** What the port did. */
        public enum Sign {
            /** It sent its host nothing. */
            SILENCE,
            /** It paused its host. */
            PAUSE
        }
    }

    private final ClickHouse server;
    private final Scope scope;

    JobTable(ClickHouse server, Scope scope) {
        this.server = server;
        this.scope = scope;
    }

    /** An allocation with the same job and start is replaced. */
    public void add(List<Allocation> allocations) {
        add(allocations, "");
    }

    /** Adds emulated jobs, which the fabric's other runs must not see. */
    public void addToThisRunAlone(List<Allocation> allocations) {
        add(allocations, scope.run());
    }

    private void add(List<Allocation> allocations, String onlyRun) {
        RowBuffer rows = new RowBuffer();
        for (Allocation job : allocations) {
            rows.text(scope.fabric())
                    .text(job.job())
                    .text(job.name())
                    .text(job.user())
                    .text(job.state());
            rows.int64(job.startNs())
                    .nullableInt64(job.endNs())
                    .texts(job.hosts())
                    .texts(job.ports())
                    .text(onlyRun);
        }
        if (!allocations.isEmpty()) {
            server.insert(
                    "jobs_data",
                    List.of("fabric", "job", "name", "user", "state", "start", "end", "hosts", "ports", "only_run"),
                    rows);
        }
    }

    public HostTable hosts() {
        return new HostTable(server, scope);
    }

    /** A job's allocations, oldest first. */
    public List<Allocation> allocations(String job) {
        return server.list(
                JobTable::allocation, SELECT + " AND job = ? ORDER BY start", scope.fabric(), scope.run(), job);
    }

    /** The allocations that ran at some time in the range. */
    public List<Allocation> during(TimeRange range) {
        return server.list(
                JobTable::allocation,
                SELECT + " AND start <= ? AND (`end` IS NULL OR `end` >= ?) ORDER BY start, job",
                scope.fabric(),
                scope.run(),
                new Sql.Time(range.toNs()),
                new Sql.Time(range.fromNs()));
    }

    /** The ids of the jobs that started last. */
    public List<String> recentIds(int limit) {
        return server.list(
                row -> row.getString(1),
                "SELECT job FROM jobs WHERE fabric = ? AND only_run IN ('', ?) GROUP BY job ORDER BY max(start) DESC LIMIT ?",
                scope.fabric(),
                scope.run(),
                limit);
    }

    public JobTraffic traffic(long windowNs) {
        return new JobTraffic(server, scope, windowNs);
    }

    public SavedWhatIfs whatIfs() {
        return new SavedWhatIfs(server, scope);
    }

    /** The symptoms whose cause no reported counter could show: silences, then pauses, each oldest first. */
    public List<Symptom> unexplained(Scope scope, Allocation allocation, TimeRange range) {
        return new UnexplainedWindows(server, scope, allocation, range).find();
    }

    private static Allocation allocation(Row row) {
        return new Allocation(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getLong(5),
                row.getLong(6) < 0 ? null : row.getLong(6),
                row.getList(7),
                row.getList(8));
    }
}
