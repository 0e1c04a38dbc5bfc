package io.fabrictwin.analytics.store;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.Row;
import io.fabrictwin.analytics.store.client.RowBuffer;
import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.schema.ReadingTables;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Scope;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What one run of a fabric knows of its hosts: where they are cabled, and what they report. Thread-safe. */
public final class HostTable {
    /** How far before a span a counter's earlier sample is looked for, and how late a sample may have arrived. */
    private static final long SLACK_NS = Duration.ofMinutes(5).toNanos();
    /** The names go in the request's URL. */
    private static final int HOSTS_IN_A_QUERY = 512;

    /** A row of the map that the user gave.
     *
     * @param nic empty where it gave none */
    public record Mapped(String port, String host, String nic) {}

    /** What a box last said of one of its ports. Either text may be empty. */
    public record PortFacts(String port, String peer, String description) {}

    private final ClickHouse server;
    private final Scope scope;

    HostTable(ClickHouse server, Scope scope) {
        this.server = server;
        this.scope = scope;
    }

    /** Replaces the map of all of the fabric's runs. */
    public void replaceMap(List<Mapped> map) {
        RowBuffer row = new RowBuffer()
                .text(scope.fabric())
                .texts(map.stream().map(Mapped::port).toList())
                .texts(map.stream().map(Mapped::host).toList())
                .texts(map.stream().map(Mapped::nic).toList());
        server.insert("host_maps_data", List.of("fabric", "ports", "hosts", "nics"), row);
    }

    public List<Mapped> map() {
        return server.list(
                row -> new Mapped(row.getString(1), row.getString(2), row.getString(3)),
                "SELECT port, host, nic FROM host_ports WHERE fabric = ?",
                scope.fabric());
    }

    /** A port that is down hears no neighbour, so it keeps the last that it heard. */
    public List<PortFacts> portFacts() {
        return server.list(row -> new PortFacts(row.getString(1), row.getString(2), row.getString(3)), """
        SELECT concat(device, '|', name), argMaxIf(value, arrival, metric = 'peer' AND value != ''),
            argMaxIf(value, arrival, metric = 'description')
        FROM facts_data WHERE ? AND kind = 'port' AND metric IN ('peer', 'description') GROUP BY device, name""", scope);
    }

    /** The hosts that any stored job ran on. */
    public List<String> hostsOfJobs() {
        return server.list(
                row -> row.getString(1),
                "SELECT DISTINCT arrayJoin(hosts) FROM jobs_data WHERE fabric = ? AND only_run IN ('', ?)",
                scope.fabric(),
                scope.run());
    }

    /** The hosts that reported in or near the range, with the kinds that each reported. */
    public Map<String, Set<Kind>> reporting(TimeRange range) {
        String tables = Arrays.stream(Kind.values())
                .filter(Kind::isOfHost)
                .map(kind -> "SELECT fabric, run, arrival, device, %d AS kind FROM %s"
                        .formatted(kind.id(), ReadingTables.table(kind)))
                .collect(Collectors.joining(" UNION ALL "));
        Map<String, Set<Kind>> kinds = new TreeMap<>();
        server.list(
                        row -> Map.entry(row.getString(1), Objects.requireNonNull(Kind.byId((int) row.getLong(2)))),
                        "SELECT DISTINCT device, kind FROM (" + tables + ") WHERE ? AND arrival > ? AND arrival <= ?",
                        scope,
                        new Sql.Time(range.fromNs()),
                        new Sql.Time(range.toNs() + SLACK_NS))
                .forEach(seen -> kinds.computeIfAbsent(seen.getKey(), unused -> EnumSet.noneOf(Kind.class))
                        .add(seen.getValue()));
        return kinds;
    }

    /** The hosts' series of one kind. Span i lies between the rising edges i and i + 1. */
    public List<HostSeries> series(Kind kind, List<String> hosts, List<Long> edgesNs) {
        List<Metric> numbers = Metric.of(kind).stream()
                .filter(metric -> metric.type() != Metric.Type.TEXT)
                .toList();
        String sql = """
        WITH toUnixTimestamp64Nano(device_time) AS ns
        SELECT device, name, arrayCount(edge -> edge < ns, %s) AS span, %s, %s FROM %s_readings
        WHERE ? AND device IN ? AND arrival > ? AND arrival <= ? AND ns <= ? GROUP BY device, name, span ORDER BY device, name, span""".formatted(
                        edgesNs,
                        Metric.ALIASES.appliesTo(kind) ? "ifNull(max(aliases), '')" : "''",
                        numbers.stream()
                                .map(metric -> "avg(`%1$s`), argMax(`%1$s`, ns), maxIf(ns, `%1$s` IS NOT NULL)"
                                        .formatted(metric.label()))
                                .collect(Collectors.joining(", ")),
                        kind.label());
        long lastNs = edgesNs.get(edgesNs.size() - 1);
        Map<List<String>, HostSeries> all = new LinkedHashMap<>();
        for (int first = 0; first < hosts.size(); first += HOSTS_IN_A_QUERY) {
            server.list(
                    row -> read(
                            row,
                            numbers,
                            all.computeIfAbsent(
                                    List.of(row.getString(1), row.getString(2)),
                                    key -> new HostSeries(key.get(0), key.get(1), edgesNs.size() - 1))),
                    sql,
                    scope,
                    hosts.subList(first, Math.min(hosts.size(), first + HOSTS_IN_A_QUERY)),
                    new Sql.Time(edgesNs.get(0) - SLACK_NS),
                    new Sql.Time(lastNs + SLACK_NS),
                    lastNs);
        }
        return List.copyOf(all.values());
    }

    private static HostSeries read(Row row, List<Metric> numbers, HostSeries series) {
        series.alias(row.getString(4));
        int column = 5;
        for (Metric metric : numbers) {
            if (!Double.isNaN(row.getDouble(column))) {
                series.put(
                        metric,
                        (int) row.getLong(3) - 1,
                        new HostSeries.Summary(
                                row.getDouble(column), row.getDouble(column + 1), row.getDouble(column + 2)));
            }
            column += 3;
        }
        return series;
    }
}
