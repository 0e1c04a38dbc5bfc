package io.fabrictwin.analytics.store;

import io.fabrictwin.schemas.results.LatencyMix;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.LatencyHistogram;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the store holds of one fabric and run. Thread-safe. */
public final class StoredRun {
    /** Parts of the twin run at their own pace, so a part's latest result may be this many windows behind. */
    private static final int LAG_WINDOWS = 3;

    /**
     * What the twin took in.
     *
     * @param devices those that reported
     * @param span from the start of the first window to the end of the last
     */
    public record Totals(long devices, long values, long windows, TimeRange span) {}

    private final ClickHouse server;
    private final Schema schema;
    private final Scope scope;

    StoredRun(ClickHouse server, Schema schema, Scope scope) {
        this.server = server;
        this.schema = schema;
        this.scope = scope;
    }

    public Scope scope() {
        return scope;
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

    /** The incidents that were open at some time in the range, as they stand now, oldest first. */
    public List<Incident> incidents(TimeRange range) {
        MessageColumns columns = schema.columns(ResultTable.INCIDENTS);
        return server.list(
                row -> (Incident) columns.read(row),
                "SELECT " + columns.selection()
                        + " FROM incidents WHERE ? AND start <= ? AND (`end` IS NULL OR `end` >= ?) ORDER BY start, id",
                scope,
                new Sql.Time(range.toNs()),
                new Sql.Time(range.fromNs()));
    }

    /** The incidents that were open at a moment, as the twin then knew them, oldest first. */
    public List<Incident> openIncidents(long atNs) {
        MessageColumns columns = schema.columns(ResultTable.INCIDENT_VERSIONS);
        return server.list(
                row -> (Incident) columns.read(row),
                "SELECT " + columns.selection() + " FROM (SELECT * FROM incident_versions WHERE ? AND updated <= ?"
                        + " ORDER BY version DESC LIMIT 1 BY id) WHERE `end` IS NULL ORDER BY start, id",
                scope,
                new Sql.Time(atNs));
    }

    /** The latency of all of the fabric's packets in the range. */
    public LatencyMix latency(TimeRange range) {
        String sums = Stream.of("value", "low", "high")
                .map(h ->
                        "sumMap(%1$s_buckets, %1$s_packets) AS %1$s_sum, tupleElement(%1$s_sum, 1) AS %1$s_b, tupleElement(%1$s_sum, 2) AS %1$s_p"
                                .formatted(h))
                .collect(Collectors.joining(", "));
        LatencyMix mix = new LatencyMix();
        server.list(
                        row -> LatencyWindow.newBuilder()
                                .setValue(histogram(row, "value"))
                                .setLow(histogram(row, "low"))
                                .setHigh(histogram(row, "high"))
                                .build(),
                        "SELECT " + sums + " FROM latency_windows WHERE ? AND ? AND device = ''",
                        scope,
                        range)
                .forEach(mix::add);
        return mix;
    }

    private static LatencyHistogram histogram(ResultSet row, String name) throws SQLException {
        LatencyHistogram.Builder histogram = LatencyHistogram.newBuilder();
        for (Object bucket : (Object[]) row.getArray(name + "_b").getArray()) {
            histogram.addBuckets(((Number) bucket).intValue());
        }
        for (Object packets : (Object[]) row.getArray(name + "_p").getArray()) {
            histogram.addPackets(((Number) packets).doubleValue());
        }
        return histogram.build();
    }

    /** The fabric's last window in the range. */
    public @Nullable Windowed<FabricWindow> latestFabric(TimeRange range) {
        List<Windowed<FabricWindow>> last =
                windows(ResultTable.FABRIC, FabricWindow.class, range, "ORDER BY time DESC LIMIT 1");
        return last.isEmpty() ? null : last.get(0);
    }

    /** Each device as of one of the fabric's windows. */
    public List<Windowed<DeviceWindow>> devices(Windowed<?> at) {
        return latest(ResultTable.DEVICES, DeviceWindow.class, at, "device");
    }

    /** Each link end as of one of the fabric's windows. An end that has no recent result is left out. */
    public List<Windowed<LinkWindow>> links(Windowed<?> at) {
        return latest(ResultTable.LINKS, LinkWindow.class, at, "device, link");
    }

    /** The latency of the fabric, whose device is empty, and toward each leaf, as of one of the fabric's windows. */
    public List<Windowed<LatencyWindow>> latencies(Windowed<?> at) {
        return latest(ResultTable.LATENCIES, LatencyWindow.class, at, "device");
    }

    private <T> List<Windowed<T>> latest(ResultTable table, Class<T> type, Windowed<?> at, String key) {
        TimeRange recent = new TimeRange(at.endNs() - LAG_WINDOWS * at.windowNs(), at.endNs());
        return windows(table, type, recent, "ORDER BY " + key + ", time DESC LIMIT 1 BY " + key);
    }

    private <T> List<Windowed<T>> windows(ResultTable table, Class<T> type, TimeRange range, String rest) {
        MessageColumns columns = schema.columns(table);
        return server.list(
                row -> new Windowed<>(row.getLong(1), row.getLong(2), type.cast(columns.read(row))),
                "SELECT toUnixTimestamp64Nano(time), window_ns, " + columns.selection() + " FROM " + table.view()
                        + " WHERE ? AND ? " + rest,
                scope,
                range);
    }

    /** The last status of each target that had one in the range, unless it was removed. */
    public List<TargetStatus> targets(TimeRange range) {
        try (RowStream rows = server.rows(
                "SELECT " + String.join(", ", StatusRows.COLUMNS)
                        + " FROM target_statuses WHERE ? AND arrival >= ? AND arrival <= ?"
                        + " ORDER BY device, protocol, arrival DESC, state = 'removed' DESC LIMIT 1 BY device, protocol",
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
