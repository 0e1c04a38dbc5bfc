package io.fabrictwin.analytics.store;

import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One fabric's jobs and its map of hosts to ports. A port is written {@code device|port}. Thread-safe. */
public final class JobTable {
    private static final String SELECT = "SELECT job, name, user, state, toUnixTimestamp64Nano(start),"
            + " ifNull(toUnixTimestamp64Nano(`end`), -1), hosts, ports FROM jobs WHERE fabric = ?";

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
            List<String> ports) {}

    /**
     * What was seen of one port during an allocation.
     *
     * @param seenNs for how long it had byte counters
     * @param worstP99Ns of its worst window
     * @param pausedNs the length of the windows in which its host sent pause frames
     */
    public record PortRun(String port, long seenNs, double meanOutBps, Estimate worstP99Ns, long pausedNs) {}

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
    private final String fabric;

    JobTable(ClickHouse server, String fabric) {
        this.server = server;
        this.fabric = fabric;
    }

    /** An allocation with the same job and start is replaced. */
    public void add(List<Allocation> allocations) {
        RowBuffer rows = new RowBuffer();
        for (Allocation job : allocations) {
            rows.text(fabric).text(job.job()).text(job.name()).text(job.user()).text(job.state());
            rows.int64(job.startNs())
                    .nullableInt64(job.endNs())
                    .texts(job.hosts())
                    .texts(job.ports());
        }
        if (!allocations.isEmpty()) {
            server.insert(
                    "jobs_data",
                    List.of("fabric", "job", "name", "user", "state", "start", "end", "hosts", "ports"),
                    rows);
        }
    }

    public void replaceHosts(Map<String, String> hostByPort) {
        List<String> ports = List.copyOf(hostByPort.keySet());
        RowBuffer row = new RowBuffer()
                .text(fabric)
                .texts(ports)
                .texts(ports.stream().map(hostByPort::get).toList());
        server.insert("host_maps_data", List.of("fabric", "ports", "hosts"), row);
    }

    public Map<String, String> hostByPort() {
        Map<String, String> hosts = new HashMap<>();
        server.list(
                        row -> Map.entry(row.getString(1), row.getString(2)),
                        "SELECT port, host FROM host_ports WHERE fabric = ?",
                        fabric)
                .forEach(entry -> hosts.put(entry.getKey(), entry.getValue()));
        return hosts;
    }

    /** A job's allocations, oldest first. */
    public List<Allocation> allocations(String job) {
        return server.list(JobTable::allocation, SELECT + " AND job = ? ORDER BY start", fabric, job);
    }

    /** The allocations that ran at some time in the range. */
    public List<Allocation> during(TimeRange range) {
        return server.list(
                JobTable::allocation,
                SELECT + " AND start <= ? AND (`end` IS NULL OR `end` >= ?) ORDER BY start, job",
                fabric,
                new Sql.Time(range.toNs()),
                new Sql.Time(range.fromNs()));
    }

    /** The ids of the jobs that started last. */
    public List<String> recentIds(int limit) {
        return server.list(
                row -> row.getString(1),
                "SELECT job FROM jobs WHERE fabric = ? GROUP BY job ORDER BY max(start) DESC LIMIT ?",
                fabric,
                limit);
    }

    /** The allocation's ports that have results in the range, worst latency first. */
    public List<PortRun> ports(Scope scope, Allocation allocation, TimeRange range) {
        return server.list(
                row -> new PortRun(
                        row.getString(1),
                        row.getLong(2),
                        row.getDouble(3),
                        Estimates.of(
                                row.getDouble(4) < 0 ? Double.NaN : row.getDouble(4),
                                row.getDouble(5),
                                row.getDouble(6) < 0 ? Double.POSITIVE_INFINITY : row.getDouble(6),
                                Basis.INFERRED),
                        row.getLong(7)),
                """
                SELECT concat(device, '|', port) AS name, sumIf(window_ns, out_bps IS NOT NULL), ifNull(avg(out_bps), 0),
                    ifNull(max(p99_ns), -1) AS worst, ifNull(max(p99_ns_low), 0) AS worst_low, ifNull(max(p99_ns_high), -1),
                    sumIf(window_ns, ifNull(pfc_in_per_s, 0) > 0)
                FROM port_windows
                WHERE ? AND ? AND name IN (SELECT arrayJoin(ports) FROM jobs WHERE fabric = ? AND job = ? AND start = ?)
                GROUP BY name ORDER BY worst DESC, worst_low DESC, name""",
                scope,
                range,
                fabric,
                allocation.job(),
                new Sql.Time(allocation.startNs()));
    }

    /** The symptoms whose cause no reported counter could show: silences, then pauses, each oldest first. */
    public List<Symptom> unexplained(Scope scope, Allocation allocation, TimeRange range) {
        return new UnexplainedWindows(server, scope, allocation, range).find();
    }

    private static Allocation allocation(ResultSet row) throws SQLException {
        return new Allocation(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getLong(5),
                row.getLong(6) < 0 ? null : row.getLong(6),
                texts(row, 7),
                texts(row, 8));
    }

    private static List<String> texts(ResultSet row, int column) throws SQLException {
        return Arrays.stream((Object[]) row.getArray(column).getArray())
                .map(Object::toString)
                .toList();
    }
}
