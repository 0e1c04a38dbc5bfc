package io.fabrictwin.analytics.store.read;

import io.fabrictwin.analytics.store.actions.IncidentLog;
import io.fabrictwin.analytics.store.actions.MaintenanceTable;
import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.Row;
import io.fabrictwin.analytics.store.client.RowStream;
import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.schema.ColumnarTable;
import io.fabrictwin.analytics.store.schema.MessageColumns;
import io.fabrictwin.analytics.store.schema.ReadingTables;
import io.fabrictwin.analytics.store.schema.ResultTable;
import io.fabrictwin.analytics.store.schema.StatusRows;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.results.LatencyMix;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.LatencyHistogram;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.schemas.wire.results.OpticWindow;
import io.fabrictwin.schemas.wire.results.PortWindow;
import io.fabrictwin.twin.topology.KnownFabric;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the store holds of one fabric and run. Thread-safe. */
public final class StoredRun {
    /** A device may report less often than windows close, so its latest result may be this many windows behind. */
    private static final int LAG_WINDOWS = 3;

    /**
     * What the twin took in.
     *
     * @param devices those that reported
     * @param span from the start of the first window to the end of the last
     */
    public record Totals(long devices, long values, long windows, TimeRange span) {}

    private final ClickHouse server;

    private final Scope scope;

    public StoredRun(ClickHouse server, Scope scope) {
        this.server = server;

        this.scope = scope;
    }

    public Scope scope() {
        return scope;
    }

    public IncidentLog incidentLog() {
        return new IncidentLog(server, scope);
    }

    public MaintenanceTable maintenance() {
        return new MaintenanceTable(server, scope);
    }

    public Totals totals(TimeRange range) {
        long devices = server.number(
                "SELECT uniqExact(device) FROM device_windows_data WHERE ? AND ? AND state = 'reporting'",
                scope,
                range);
        return server.list(
                        row -> new Totals(
                                devices, row.getLong(1), row.getLong(2), new TimeRange(row.getLong(3), row.getLong(4))),
                        "SELECT sum(`values`), count(), min(toUnixTimestamp64Nano(time) - window_ns),"
                                + " max(toUnixTimestamp64Nano(time)) FROM fabric_windows WHERE ? AND ?",
                        scope,
                        range)
                .get(0);
    }

    /** What the twin could not take in, in its own words. */
    public List<String> warnings(TimeRange range) {
        return server.list(
                row -> row.getString(1),
                "SELECT DISTINCT arrayJoin(warnings) AS warning FROM fabric_windows_data WHERE ? AND ? ORDER BY warning LIMIT 20",
                scope,
                range);
    }

    /** What Kafka deleted unread in the range. It is not known whose records they were. */
    public List<PipelineLosses.Loss> losses(TimeRange range) {
        return new PipelineLosses(server).noticed(range);
    }

    /** The incidents that were open at some time in the range, as they stand now, oldest first. */
    public List<Incident> incidents(TimeRange range) {
        MessageColumns columns = ResultTable.INCIDENTS.columns();
        return server.list(
                row -> (Incident) columns.read(row, 1),
                "SELECT " + columns.selection()
                        + " FROM incidents WHERE ? AND start <= ? AND (`end` IS NULL OR `end` >= ?) ORDER BY start, id",
                scope,
                new Sql.Time(range.toNs()),
                new Sql.Time(range.fromNs()));
    }

    /** The incidents that were open at a moment, as the twin then knew them, oldest first. */
    public List<Incident> openIncidents(long atNs) {
        MessageColumns columns = ResultTable.INCIDENT_VERSIONS.columns();
        return server.list(
                row -> (Incident) columns.read(row, 1),
                "SELECT " + columns.selection() + " FROM (SELECT * FROM incident_versions WHERE ? AND updated <= ?"
                        + " ORDER BY version DESC LIMIT 1 BY id) WHERE `end` IS NULL ORDER BY start, id",
                scope,
                new Sql.Time(atNs));
    }

    /** One incident as it stood after each change, oldest first; at most the last {@code limit}. */
    public List<Incident> incidentVersions(String id, int limit) {
        MessageColumns columns = ResultTable.INCIDENT_VERSIONS.columns();
        return server.list(
                row -> (Incident) columns.read(row, 1),
                "SELECT " + columns.selection() + " FROM (SELECT * FROM incident_versions WHERE ? AND id = ?"
                        + " ORDER BY version DESC LIMIT ?) ORDER BY version",
                scope,
                id,
                limit);
    }

    /** The latency of all of the fabric's packets in the range. */
    public LatencyMix latency(TimeRange range) {
        String sums = Stream.of("value", "low", "high", "uncovered")
                .map("sumMap(%1$s_buckets, %1$s_packets).1, sumMap(%1$s_buckets, %1$s_packets).2"::formatted)
                .collect(Collectors.joining(", "));
        LatencyMix mix = new LatencyMix();
        server.list(
                        StoredRun::summed,
                        "SELECT " + sums
                                + ", sum(ifNull(measured_share, 0) * arraySum(low_packets) AS measured) / greatest(sum(arraySum(low_packets)), 1e-9),"
                                + " avgWeighted(model_error, measured) FROM latency_windows WHERE ? AND ? AND device = ''",
                        scope,
                        range)
                .forEach(mix::add);
        return mix;
    }

    private static LatencyWindow summed(Row row) {
        LatencyWindow.Builder window = LatencyWindow.newBuilder()
                .setValue(histogram(row, 1))
                .setLow(histogram(row, 3))
                .setHigh(histogram(row, 5))
                .setUncovered(histogram(row, 7))
                .setMeasuredShare(row.getDouble(9));
        return (row.getDouble(10) >= 0 ? window.setModelError(row.getDouble(10)) : window).build();
    }

    private static LatencyHistogram histogram(Row row, int column) {
        LatencyHistogram.Builder histogram = LatencyHistogram.newBuilder();
        row.<Number>getList(column).forEach(bucket -> histogram.addBuckets(bucket.intValue()));
        row.<Number>getList(column + 1).forEach(packets -> histogram.addPackets(packets.doubleValue()));
        return histogram.build();
    }

    /** The fabric's last window in the range. */
    public @Nullable Windowed<FabricWindow> latestFabric(TimeRange range) {
        MessageColumns columns = ResultTable.FABRIC.columns();
        List<Windowed<FabricWindow>> last = server.list(
                row -> new Windowed<>(row.getLong(1), row.getLong(2), (FabricWindow) columns.read(row, 3)),
                "SELECT toUnixTimestamp64Nano(time), window_ns, " + columns.selection() + " FROM "
                        + ResultTable.FABRIC.view() + " WHERE ? AND time = (SELECT maxOrNull(time) FROM "
                        + ResultTable.FABRIC.table() + " WHERE ? AND ?)",
                scope,
                scope,
                range);
        return last.isEmpty() ? null : last.get(0);
    }

    /** Chosen parts as of one of the fabric's windows. */
    public WindowParts at(Windowed<?> window) {
        return new WindowParts(server, scope, recent(window));
    }

    /** Each device as of one of the fabric's windows. */
    public List<Windowed<DeviceWindow>> devices(Windowed<?> at) {
        return latest(ResultTable.DEVICES.view(), ResultTable.DEVICES.columns(), DeviceWindow.class, at, "device");
    }

    /** Each link end as of one of the fabric's windows. An end that has no recent result is left out. */
    public List<Windowed<LinkWindow>> links(Windowed<?> at) {
        return latest(ColumnarTable.LINKS.view(), ColumnarTable.LINKS.columns(), LinkWindow.class, at, "device, link");
    }

    /** Each NIC, and each port and link end of these devices or else of all, that was known at the end of one of the fabric's windows. */
    public List<EndFacts> ends(Windowed<?> at, @Nullable List<String> devices) {
        return EndFacts.at(server, scope, at.endNs(), devices);
    }

    /** Each optic as of one of the fabric's windows. Boxes read their optics seldom, so it may be a quarter of an hour old. */
    public List<OpticWindow> optics(Windowed<?> at) {
        TimeRange recent = new TimeRange(at.endNs() - Duration.ofMinutes(15).toNanos(), at.endNs());
        return windows(
                        ResultTable.OPTICS.view(),
                        ResultTable.OPTICS.columns(),
                        OpticWindow.class,
                        recent,
                        "ORDER BY device, port, time DESC LIMIT 1 BY device, port")
                .stream()
                .map(Windowed::value)
                .toList();
    }

    /** The latency of the fabric, whose device is empty, and toward each leaf, as of one of the fabric's windows. */
    public List<Windowed<LatencyWindow>> latencies(Windowed<?> at) {
        return latest(ResultTable.LATENCIES.view(), ResultTable.LATENCIES.columns(), LatencyWindow.class, at, "device");
    }

    /** The port with the highest p99 in one of the fabric's windows, with that and its name alone; null where none has a value. */
    public @Nullable PortWindow slowestPort(Windowed<?> at) {
        List<PortWindow> slowest = server.list(
                row -> PortWindow.newBuilder()
                        .setDevice(row.getString(1))
                        .setPort(row.getString(2))
                        .setP99Ns(Estimate.newBuilder().setValue(row.getDouble(3)))
                        .build(),
                "SELECT device, port, p99_ns FROM port_windows WHERE ? AND ? AND p99_ns > 0 ORDER BY p99_ns DESC LIMIT 1",
                scope,
                new TimeRange(at.endNs() - at.windowNs(), at.endNs()));
        return slowest.isEmpty() ? null : slowest.get(0);
    }

    private <T> List<Windowed<T>> latest(
            String view, MessageColumns columns, Class<T> type, Windowed<?> at, String key) {
        return windows(view, columns, type, recent(at), "ORDER BY " + key + ", time DESC LIMIT 1 BY " + key);
    }

    private static TimeRange recent(Windowed<?> at) {
        return new TimeRange(at.endNs() - LAG_WINDOWS * at.windowNs(), at.endNs());
    }

    private <T> List<Windowed<T>> windows(
            String view, MessageColumns columns, Class<T> type, TimeRange range, String rest) {

        return server.list(
                row -> new Windowed<>(row.getLong(1), row.getLong(2), type.cast(columns.read(row, 3))),
                "SELECT toUnixTimestamp64Nano(time), window_ns, " + columns.selection() + " FROM " + view
                        + " WHERE ? AND ? " + rest,
                scope,
                range);
    }

    /** The last status of each target that had one in the range, unless it was removed. */
    public List<TargetStatus> targets(TimeRange range) {
        try (RowStream rows = server.rows(
                "SELECT " + String.join(", ", StatusRows.COLUMNS)
                        + " FROM target_statuses_data WHERE ? AND arrival >= ? AND arrival <= ? AND (device, protocol, arrival) IN (SELECT device, protocol, max(arrival)"
                        + " FROM target_statuses_data WHERE ? AND arrival >= ? AND arrival <= ? GROUP BY device, protocol)"
                        + " ORDER BY device, protocol, arrival DESC, state = 'removed' DESC LIMIT 1 BY device, protocol",
                scope,
                new Sql.Time(range.fromNs()),
                new Sql.Time(range.toNs()),
                scope,
                new Sql.Time(range.fromNs()),
                new Sql.Time(range.toNs()))) {
            List<TargetStatus> targets = new ArrayList<>();
            while (rows.hasRow()) {
                targets.add(StatusRows.read(rows));
            }
            targets.removeIf(target -> target.state() == TargetStatus.State.REMOVED);
            return targets;
        } catch (IOException e) {
            throw server.failure(e);
        }
    }

    /**
     * The range's telemetry, with the facts that were given before it.
     *
     * @throws BadInputException where the range holds none
     */
    public TelemetrySource telemetry(TimeRange range) {
        return StoredTelemetry.open(server, scope, range);
    }

    /** The telemetry after a moment, with the window that its collector had only begun. */
    public TelemetrySource telemetryAfter(long fromNs) {
        return StoredTelemetry.openToTheEnd(server, scope, fromNs);
    }

    /** What a twin with no saved state should know. */
    public KnownFabric known() {
        Windowed<FabricWindow> last = latestFabric(TimeRange.ALL);
        if (last == null) {
            return KnownFabric.NOTHING;
        }
        Set<Endpoint> worked = new HashSet<>();
        Map<Endpoint, Endpoint> peers = new HashMap<>();
        record End(Endpoint end, boolean worked, @Nullable Endpoint peer) {}
        for (End end : server.list(
                row -> new End(
                        new Endpoint(row.getString(1), row.getString(2)),
                        row.getBoolean(3),
                        Endpoint.parse(row.getString(4))),
                """
    WITH maxIf(arrival, metric = ?) AS gone
    SELECT device, name, maxIf(arrival, metric = 'up' AND value != '0') > gone,
        if(maxIf(arrival, metric = 'peer' AND kind = 'link') > gone, argMaxIf(value, arrival, metric = 'peer'), '')
    FROM facts_data WHERE ? AND kind IN ('port', 'link') GROUP BY device, name""",
                ReadingTables.GONE,
                scope)) {
            if (end.worked()) {
                worked.add(end.end());
            }
            if (end.peer() != null) {
                peers.put(end.end(), end.peer());
            }
        }
        Set<String> devices = devices(last).stream()
                .filter(row -> row.endNs() == last.endNs() && row.value().getState() != DeviceWindow.State.UNMONITORED)
                .map(row -> row.value().getDevice())
                .collect(Collectors.toSet());
        return new KnownFabric(last.endNs(), devices, worked, peers, incidents(TimeRange.since(TimeRange.ALL.toNs())));
    }

    /** Keeps the answer of a what-if on this run, in place of the fabric's earlier one of that name. */
    public void putScenario(StoredScenario scenario) {
        ScenarioRow.of(scope, scenario).insertInto(server);
    }

    /** Notes that an import is stored whole. The note expires with its readings. */
    public void markComplete(String source) {
        server.execute(
                "INSERT INTO imports_data (fabric, run, source) SELECT ?, ?, ?", scope.fabric(), scope.run(), source);
    }

    public boolean isComplete() {
        return server.number("SELECT count() FROM imports WHERE ?", scope) > 0;
    }
}
