package io.fabrictwin.analytics.store;

import io.fabrictwin.analytics.store.JobTable.Allocation;
import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.schema.ColumnarTable;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What jobs' ports carried, from the finest of windows, minutes and hours that holds a range in few rows. Thread-safe. */
public final class JobTraffic {
    private static final long MAX_PERIODS = 2000;
    /** Past so many windows of ports, minutes are read. */
    private static final long MAX_ROWS = 500_000;

    /** But never for so few windows that there would be too few minutes to compare. */
    private static final long FEWEST_PERIODS = 120;

    /** A job's ranks keep step, so its pace is read from whole leaves that hold about this many of its ports. */
    private static final int SAMPLED_PORTS = 256;

    private static final String DEVICE_OF_PORT = "splitByChar('|', name)[1]";
    private static final String INTAKE = "(SELECT *, in_bps AS in_bps_avg FROM " + ColumnarTable.PORT_INTAKE + ")";
    private static final long MINUTE_NS = 60_000_000_000L;

    /** What a job's hosts sent in one period, as the mean of its ports that were seen. */
    public record Step(long fromNs, long toNs, double bps) {}

    /**
     * One port over a range. What it does not count is NaN.
     *
     * @param seenShare of the time, it had byte counters
     * @param worstP99Ns of its worst window
     * @param pausedShare of the periods, its host sent pause frames
     */
    public record PortRun(
            String port,
            double seenShare,
            double speedBps,
            double meanInBps,
            double meanOutBps,
            Estimate worstP99Ns,
            double pausedShare,
            double pfcInPerS,
            double pfcOutPerS) {}

    /** A window's time is its end, and a rollup's is its start. */
    private record Tier(String view, long periodNs, long endsAfterNs) {
        /** The times of the periods that lie wholly in a range. */
        TimeRange within(TimeRange range) {
            return endsAfterNs == 0 ? range : new TimeRange(range.fromNs() - 1, range.toNs() - endsAfterNs);
        }
    }

    private final ClickHouse server;
    private final Scope scope;
    private final List<Tier> tiers;

    JobTraffic(ClickHouse server, Scope scope, long windowNs) {
        this.server = server;
        this.scope = scope;
        tiers = List.of(
                new Tier("port_steps", windowNs, 0),
                new Tier("port_minutes", MINUTE_NS, MINUTE_NS),
                new Tier("port_hours", 60 * MINUTE_NS, 60 * MINUTE_NS));
    }

    /** For each of the allocations, oldest first. A period in which under half its ports were seen is left out. */
    public Map<Allocation, List<Step>> steps(List<Allocation> jobs, TimeRange range) {
        Map<String, Allocation> byKey = new HashMap<>();
        jobs.forEach(job -> byKey.put(job.startNs() + " " + job.job(), job));
        Map<String, List<Step>> steps = new HashMap<>();
        String only = jobs.size() == 1 ? jobs.get(0).job() : "";
        finest(
                        range,
                        jobs.stream()
                                .mapToLong(job ->
                                        Math.min(SAMPLED_PORTS, job.ports().size()))
                                .sum(),
                        tier -> server.list(
                                row -> Map.entry(
                                        row.getString(1),
                                        new Step(
                                                row.getLong(2) + tier.endsAfterNs - tier.periodNs,
                                                row.getLong(2) + tier.endsAfterNs,
                                                row.getDouble(3))),
                                """
        WITH j AS (
                                    SELECT concat(toString(toUnixTimestamp64Nano(start)), ' ', job) AS key,
                                        arrayFilter((name, leaf) -> (leaf - 1) %% greatest(1, intDiv(length(ports), %d)) = 0,
                                            ports, arrayEnumerateDense(arrayMap(name -> %s, ports))) AS sampled
                                    FROM jobs_data FINAL WHERE fabric = ? AND ? IN ('', job) AND start <= ? AND (`end` IS NULL OR `end` >= ?))
                                SELECT key, toUnixTimestamp64Nano(time) AS ns, avg(in_bps_avg)
                                FROM (SELECT time, concat(device, '|', port) AS name, in_bps_avg FROM %s
                                    WHERE ? AND ? AND in_bps_avg IS NOT NULL AND device IN (SELECT %2$s FROM j ARRAY JOIN sampled AS name)) AS p
                                INNER JOIN (SELECT key, length(sampled) AS size, arrayJoin(sampled) AS name FROM j) AS held USING name
                                GROUP BY key, ns HAVING 2 * count() >= any(size) ORDER BY ns""".formatted(
                                        SAMPLED_PORTS, DEVICE_OF_PORT, tier.endsAfterNs == 0 ? INTAKE : tier.view),
                                scope.fabric(),
                                only,
                                new Sql.Time(range.toNs()),
                                new Sql.Time(range.fromNs()),
                                scope,
                                tier.within(range)))
                .forEach(row -> {
                    Allocation job = byKey.get(row.getKey());
                    Step step = row.getValue();
                    if (job != null
                            && step.fromNs >= job.startNs()
                            && (job.endNs() == null || step.toNs <= job.endNs())) {
                        steps.computeIfAbsent(row.getKey(), unused -> new ArrayList<>())
                                .add(step);
                    }
                });
        return byKey.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getValue, job -> steps.getOrDefault(job.getKey(), List.of())));
    }

    /** The allocation's ports that have results in the range, worst latency first. */
    public List<PortRun> ports(Allocation job, TimeRange range) {
        return finest(range, job.ports().size(), tier -> {
            TimeRange times = tier.within(range);
            double periods = Math.max(
                    1, Math.floorDiv(times.toNs(), tier.periodNs) - Math.floorDiv(times.fromNs(), tier.periodNs));
            return server.list(
                    row -> new PortRun(
                            row.getString(1),
                            Math.min(1, row.getDouble(2) / periods),
                            row.getDouble(3),
                            row.getDouble(4),
                            row.getDouble(5),
                            Estimates.of(
                                    row.getDouble(6),
                                    row.getDouble(7),
                                    Double.isNaN(row.getDouble(8)) ? Double.POSITIVE_INFINITY : row.getDouble(8),
                                    Basis.INFERRED),
                            row.getDouble(9),
                            row.getDouble(10),
                            row.getDouble(11)),
                    """
        WITH held AS (SELECT arrayJoin(ports) AS name FROM jobs_data FINAL WHERE fabric = ? AND job = ? AND start = ?)
                    SELECT concat(device, '|', port) AS name, sumIf(windows, out_bps_avg IS NOT NULL) / max(windows), max(speed_bps_max),
            avg(in_bps_avg), avg(out_bps_avg), max(p99_ns_max) AS worst, ifNull(max(p99_ns_low_max), 0) AS worst_low,
            max(p99_ns_high_max), avg(ifNull(pfc_in_per_s_max, 0) > 0), avg(pfc_in_per_s_max), avg(pfc_out_per_s_max)
        FROM %s WHERE ? AND ? AND device IN (SELECT %s FROM held) AND name IN held
        GROUP BY name ORDER BY worst DESC, worst_low DESC, name""".formatted(tier.view, DEVICE_OF_PORT),
                    scope.fabric(),
                    job.job(),
                    new Sql.Time(job.startNs()),
                    scope,
                    times);
        });
    }

    /** A finer tier may have expired. */
    private <T> List<T> finest(TimeRange range, long ports, Function<Tier, List<T>> query) {
        for (Tier tier : tiers) {
            long periods = (range.toNs() - range.fromNs()) / tier.periodNs;
            boolean tooMany = tier.endsAfterNs == 0 && periods > FEWEST_PERIODS && periods * ports > MAX_ROWS;
            boolean fits = (periods <= MAX_PERIODS && !tooMany) || tier.equals(tiers.get(tiers.size() - 1));
            List<T> rows = fits ? query.apply(tier) : List.of();
            if (!rows.isEmpty()) {
                return rows;
            }
        }
        return List.of();
    }
}
