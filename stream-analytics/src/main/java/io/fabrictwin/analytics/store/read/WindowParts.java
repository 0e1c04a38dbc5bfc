package io.fabrictwin.analytics.store.read;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.RowStream;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.schema.ColumnarTable;
import io.fabrictwin.analytics.store.schema.MessageColumns;
import io.fabrictwin.analytics.store.schema.ResultTable;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.DeviceWindow;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.schemas.wire.results.PortWindow;
import io.fabrictwin.schemas.wire.results.VoqWindow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Chosen parts of a fabric as of one of its windows. A part with no recent result is left out. Thread-safe. */
public final class WindowParts {

    /**
     * The cables between two devices.
     *
     * @param known those whose state one of the two tells
     */
    public record Bundle(String a, String b, int cables, int known) {}

    /** What one leaf sends to another. It is {@code guessed} from port totals where no VOQ counts it. */
    public record Flow(String ingress, String egress, double bps, boolean guessed) {}

    /** The names go in the request's URL. */
    private static final int DEVICES_IN_A_QUERY = 512;

    private record Subquery(String text, List<Object> values) {
        /** Its own values, and then those of the query around it. */
        Object[] with(Object... more) {
            return Stream.concat(values.stream(), Arrays.stream(more)).toArray();
        }
    }

    private final ClickHouse server;
    private final Scope scope;
    private final TimeRange recent;
    private @Nullable Boolean earlierRows;

    WindowParts(ClickHouse server, Scope scope, TimeRange recent) {
        this.server = server;
        this.scope = scope;
        this.recent = recent;
    }

    public List<DeviceWindow> devices() {
        MessageColumns columns = ResultTable.DEVICES.columns();
        return server.list(
                row -> (DeviceWindow) columns.read(row, 1),
                "SELECT " + columns.selection()
                        + " FROM device_windows_data WHERE ? AND ? ORDER BY time DESC LIMIT 1 BY device",
                scope,
                recent);
    }

    /** Of all the fabric's packets. */
    public @Nullable LatencyWindow latency() {
        MessageColumns columns = ResultTable.LATENCIES.columns();
        List<LatencyWindow> last = server.list(
                row -> (LatencyWindow) columns.read(row, 1),
                "SELECT " + columns.selection()
                        + " FROM latency_windows_data WHERE ? AND ? AND device = '' ORDER BY time DESC LIMIT 1",
                scope,
                recent);
        return last.isEmpty() ? null : last.get(0);
    }

    public List<LinkWindow> linksOf(String device) {
        return linksOf(List.of(device));
    }

    public List<LinkWindow> linksOf(List<String> devices) {
        return whole(ColumnarTable.LINKS, LinkWindow.class, devices, "true");
    }

    /** The ends of other devices that name this one as their peer. */
    public List<LinkWindow> linksToward(String device) {
        return linksWhere("peer_device", "peer_device = ?", device);
    }

    /** The ends that are down or isolated. */
    public List<LinkWindow> linksOutOfUse() {
        return linksWhere("state", "state IN ('down', 'isolated')");
    }

    public List<LinkWindow> linksAtRisk() {
        return linksWhere("risk", "risk > 0");
    }

    public List<Bundle> bundles() {
        Subquery ends = latest(ColumnarTable.LINKS, null, "peer_device", "state");
        try (RowStream rows = server.rows("""
                SELECT least(device, peer_device) AS a, greatest(device, peer_device) AS b,
                    greatest(countIf(device = a), countIf(device != a)),
                    greatest(countIf(device = a AND state != 'unknown'), countIf(device != a AND state != 'unknown'))
                FROM %s WHERE peer_device != '' GROUP BY a, b""".formatted(ends.text), ends.with())) {
            List<Bundle> bundles = new ArrayList<>();
            while (rows.hasRow()) {
                bundles.add(new Bundle(rows.text(), rows.text(), (int) rows.int64(), (int) rows.int64()));
            }
            return bundles;
        } catch (IOException e) {
            throw server.failure(e);
        }
    }

    public List<LinkWindow> links(List<Endpoint> ends) {
        return whole(
                ColumnarTable.LINKS,
                LinkWindow.class,
                ends.stream().map(Endpoint::device).distinct().toList(),
                "concat(device, '|', link) IN ?",
                ends.stream().map(Endpoint::toString).toList());
    }

    public List<PortWindow> portsOf(List<String> devices) {
        return whole(ColumnarTable.PORTS, PortWindow.class, devices, "true");
    }

    /** Paused ports, then those with the longest latency that is certain, then the fullest. An idle one is left out. */
    public List<PortWindow> congestedPorts(int limit) {
        Subquery ports = latest(
                ColumnarTable.PORTS,
                null,
                "port",
                "p99_ns",
                "p99_ns_low",
                "out_bps",
                "speed_bps",
                "pfc_in_per_s",
                "pfc_out_per_s");
        List<Endpoint> worst = server.list(
                row -> new Endpoint(row.getString(1), row.getString(2)), """
                WITH ifNull(pfc_in_per_s, 0) + ifNull(pfc_out_per_s, 0) > 0 AS paused
                SELECT device, port FROM %s WHERE paused OR out_bps > 0
                ORDER BY paused DESC, coalesce(p99_ns, p99_ns_low) DESC, out_bps / speed_bps DESC, device, port LIMIT ?""".formatted(ports.text), ports.with(limit));
        return portsOf(worst.stream().map(Endpoint::device).toList()).stream()
                .filter(port -> worst.contains(new Endpoint(port.getDevice(), port.getPort())))
                .sorted(Comparator.comparingInt(port -> worst.indexOf(new Endpoint(port.getDevice(), port.getPort()))))
                .toList();
    }

    /** The active VOQs toward a leaf's ports. */
    public List<VoqWindow> voqsToward(String device) {
        return whole(ColumnarTable.VOQS, VoqWindow.class, List.of(device), "true");
    }

    public List<VoqWindow> voqsToward(Endpoint port) {
        return whole(ColumnarTable.VOQS, VoqWindow.class, List.of(port.device()), "egress_port = ?", port.name());
    }

    public List<Flow> flows() {
        Subquery voqs = latest(ColumnarTable.VOQS, null, "ingress_device", "drained_bps", "guessed");
        return server.list(
                row -> new Flow(row.getString(1), row.getString(2), row.getDouble(3), row.getBoolean(4)),
                "SELECT ingress_device, egress_device, sum(drained_bps), max(guessed) FROM " + voqs.text
                        + " WHERE drained_bps > 0 GROUP BY ingress_device, egress_device",
                voqs.with());
    }

    /** Reads one column of all links, and the others only of the devices that have such a link. */
    private List<LinkWindow> linksWhere(String column, String which, Object... values) {
        Subquery ends = latest(ColumnarTable.LINKS, null, column);
        List<String> devices = server.list(
                row -> row.getString(1),
                "SELECT DISTINCT device FROM " + ends.text + " WHERE " + which,
                ends.with(values));
        return whole(ColumnarTable.LINKS, LinkWindow.class, devices, which, values);
    }

    private <T> List<T> whole(
            ColumnarTable table, Class<T> type, List<String> devices, String which, Object... values) {
        List<T> found = new ArrayList<>();
        for (int first = 0; first < devices.size(); first += DEVICES_IN_A_QUERY) {
            Subquery rows = latest(
                    table,
                    devices.subList(first, Math.min(devices.size(), first + DEVICES_IN_A_QUERY)),
                    table.columns().columns().stream()
                            .map(MessageColumns.Column::name)
                            .toArray(String[]::new));
            found.addAll(server.list(
                    row -> type.cast(table.columns().read(row, 1)),
                    "SELECT " + table.columns().selection() + " FROM " + rows.text + " WHERE " + which,
                    rows.with(values)));
        }
        return found;
    }

    /** The rows of each device's last window, of the devices given or else of all. */
    private Subquery latest(ColumnarTable table, @Nullable List<String> devices, String... columns) {
        boolean earlier = holdsEarlierRows();
        String chosen = "? AND ?" + (devices == null ? "" : " AND " + table.owner() + " IN ?");
        String condition = "%1$s AND (%2$s, time) IN (SELECT %2$s, max(time) FROM %3$s WHERE %1$s GROUP BY %2$s)"
                .formatted(chosen, table.owner(), earlier ? table.view() : table.table());
        List<Object> once = devices == null ? List.of(scope, recent) : List.of(scope, recent, devices);
        return new Subquery(
                earlier
                        ? "(SELECT * FROM " + table.view() + " WHERE " + condition + ")"
                        : table.unfold(List.of(columns), condition),
                Stream.concat(once.stream(), once.stream()).toList());
    }

    /** What 0.1.0 stored can be read only through the views. */
    private synchronized boolean holdsEarlierRows() {
        if (earlierRows == null) {
            earlierRows = server.number(
                            "SELECT count() FROM system.tables WHERE database = currentDatabase() AND name IN ?",
                            Arrays.stream(ColumnarTable.values())
                                    .map(ColumnarTable::rowTable)
                                    .toList())
                    > 0;
        }
        return earlierRows;
    }
}
