package io.fabrictwin.analytics.store.read;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.schema.RollupTables;
import io.fabrictwin.analytics.store.schema.Schema;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.schemas.telemetry.Scope;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The twin's results for one subject over time, from the tier that suits the range. The columns are those of the view
 * {@code x_steps}, so a figure that is added there is served with no change here. Thread-safe.
 */
public final class History {
    /** About as many as a chart has pixels. */
    public static final int MOST_POINTS = 720;

    /** Past so many windows of ports, a group of them is read by the minute. */
    private static final long MOST_PORT_WINDOWS = 500_000;

    private static final List<String> OF_A_GROUP = List.of(
            "in_bps_avg",
            "out_bps_avg",
            "pfc_in_per_s_max",
            "pfc_out_per_s_max",
            "depth_bytes_max",
            "depth_bytes_low_max",
            "depth_bytes_high_max",
            "p99_ns_max",
            "p99_ns_low_max",
            "p99_ns_high_max");
    private static final List<String> QUANTILES = List.of(
            "p50_ns",
            "p50_ns_low",
            "p50_ns_high",
            "p99_ns",
            "p99_ns_low",
            "p99_ns_high",
            "p999_ns",
            "p999_ns_low",
            "p999_ns_high");
    private static final String WINDOWS = "steps";

    /** Each point stands for {@code stepS} seconds, a whole number of the tier's periods. */
    private record Tier(String name, long periodS, long stepS) {}

    private final ClickHouse server;
    private final Schema schema;
    private final Scope scope;
    private final TimeRange range;

    public History(ClickHouse server, Schema schema, Scope scope, TimeRange range) {
        this.server = server;
        this.schema = schema;
        this.scope = scope;
        this.range = range;
    }

    public Series fabric() {
        return one("fabric", "true");
    }

    public Series device(String device) {
        return one("device", "device = ?", device);
    }

    public Series link(Endpoint end) {
        return one("link", "device = ? AND link = ?", end.device(), end.name());
    }

    public Series port(Endpoint port) {
        return one("port", "device = ? AND port = ?", port.device(), port.name());
    }

    public Series voq(String ingress, VoqName voq) {
        return one(
                "voq",
                "egress_device = ? AND egress_port = ? AND ingress_device = ? AND traffic_class = ?",
                voq.egressDevice(),
                voq.egressPort(),
                ingress,
                voq.trafficClass());
    }

    /** Quantiles of the packets toward a leaf, or of all where the device is empty. */
    public Series latency(String device) {
        Tier tier = tier();
        String columns = String.join(", ", QUANTILES);
        return tier.name().equals(WINDOWS)
                ? read(
                        QUANTILES,
                        "SELECT toUnixTimestamp64Milli(time), " + columns
                                + " FROM latency_windows WHERE ? AND ? AND device = ? ORDER BY time",
                        List.of(scope, range, device))
                : read(
                        QUANTILES,
                        "SELECT toUnixTimestamp(step) * 1000, " + columns
                                + " FROM latency_quantiles(fabric = ?, run = ?, since = ?, until = ?, interval_s = ?) WHERE device = ? ORDER BY step",
                        with(viewParameters(), device));
    }

    public Series portsOf(String device) {
        return group(tier(), "device = ?", device);
    }

    public Series ports(Collection<Endpoint> ports) {
        return group(
                tier(),
                "device IN ? AND concat(device, '|', port) IN ?",
                ports.stream().map(Endpoint::device).toList(),
                ports.stream().map(Endpoint::toString).toList());
    }

    /** The ports of a job's allocations in the range, also before and after it held them. */
    public Series portsOfJob(String job) {
        String held =
                "FROM job_ports WHERE fabric = ? AND only_run IN ('', ?) AND job = ? AND start <= ? AND (`end` IS NULL OR `end` >= ?)";
        List<Object> which =
                List.of(scope.fabric(), scope.run(), job, new Sql.Time(range.toNs()), new Sql.Time(range.fromNs()));
        Tier tier = tier();
        long portWindows = server.number("SELECT count() " + held, which.toArray()) * lengthS() / tier.periodS();
        return group(
                tier.name().equals(WINDOWS) && portWindows > MOST_PORT_WINDOWS ? new Tier("minutes", 60, 60) : tier,
                "device IN (SELECT device " + held + ") AND (device, port) IN (SELECT device, port " + held + ")",
                with(which, which.toArray()).toArray());
    }

    private Series one(String subject, String which, Object... names) {
        List<String> columns = schema.columns(subject + "_minutes" + Schema.TABLE_SUFFIX).entrySet().stream()
                .filter(column -> RollupTables.merged(column.getKey()) != null
                        && !column.getValue().matches(".*(String|Array).*"))
                .map(Map.Entry::getKey)
                .toList();
        Tier tier = tier();
        return read(
                columns,
                "SELECT toUnixTimestamp64Milli(max(time)) AS ms, " + join(columns, RollupTables::merged) + " FROM "
                        + subject + "_" + tier.name() + " WHERE ? AND ? AND " + which + " GROUP BY " + step(tier)
                        + " ORDER BY ms",
                with(List.of(scope, widened(tier)), names));
    }

    /** Rates are summed over the ports that have them, which {@code ports_reporting} counts. The rest are the worst port's. A port that
     * misses part of a step counts as the mean of the others then. */
    private Series group(Tier tier, String which, Object... names) {
        return read(
                Stream.concat(Stream.of("ports_reporting"), OF_A_GROUP.stream()).toList(),
                "SELECT toUnixTimestamp64Milli(max(time)) AS ms, max(ports), "
                        + join(
                                OF_A_GROUP,
                                column -> (column.endsWith("_avg")
                                                ? "max(ports) * avgWeighted(each_%s, weight)"
                                                : "max(each_%s)")
                                        .formatted(column))
                        + " FROM (SELECT time, count(out_bps_avg) AS ports, sumIf(windows, out_bps_avg IS NOT NULL) AS weight, "
                        + join(OF_A_GROUP, column -> RollupTables.merged(column) + " AS each_" + column)
                        + " FROM port_" + tier.name() + " WHERE ? AND ? AND " + which
                        + " GROUP BY time) GROUP BY " + step(tier) + " ORDER BY ms",
                with(List.of(scope, widened(tier)), names));
    }

    private Series read(List<String> columns, String sql, List<Object> parameters) {
        return Series.of(
                columns,
                server.list(
                        row -> new Series.Point(
                                row.getLong(1),
                                IntStream.range(0, columns.size())
                                        .mapToDouble(i -> row.getDouble(i + 2))
                                        .toArray()),
                        sql,
                        parameters.toArray()),
                0);
    }

    private Tier tier() {
        return server.list(
                        row -> new Tier(row.getString(1), row.getLong(2), row.getLong(3)),
                        "SELECT tier, period_s, step_s FROM history_step(fabric = ?, run = ?, since = ?, until = ?, interval_s = ?)",
                        viewParameters().toArray())
                .get(0);
    }

    private List<Object> viewParameters() {
        long fromS = TimeUnit.NANOSECONDS.toSeconds(range.fromNs());
        return List.of(
                scope.fabric(),
                scope.run(),
                fromS,
                fromS + lengthS(),
                Math.max(1, (lengthS() + MOST_POINTS - 1) / MOST_POINTS));
    }

    private long lengthS() {
        return TimeUnit.NANOSECONDS.toSeconds(range.toNs()) - TimeUnit.NANOSECONDS.toSeconds(range.fromNs());
    }

    /** A rollup's time is the start of its period. */
    private TimeRange widened(Tier tier) {
        return tier.name().equals(WINDOWS)
                ? range
                : new TimeRange(range.fromNs() - TimeUnit.SECONDS.toNanos(tier.periodS()), range.toNs());
    }

    private static String step(Tier tier) {
        return "intDiv(toUnixTimestamp(time), " + tier.stepS() + ")";
    }

    private static String join(List<String> columns, Function<String, @Nullable String> expression) {
        return columns.stream().map(expression).collect(Collectors.joining(", "));
    }

    private static List<Object> with(List<Object> first, Object... more) {
        return Stream.concat(first.stream(), Arrays.stream(more)).toList();
    }
}
