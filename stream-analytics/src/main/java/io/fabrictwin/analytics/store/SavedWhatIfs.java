package io.fabrictwin.analytics.store;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import java.util.List;
import java.util.Set;

/** The what-ifs that were stored for a fabric, and when their changes came about. Thread-safe. */
public final class SavedWhatIfs {
    private static final int LATEST = 20;

    /**
     * One what-if.
     *
     * @param untilNs the end of the data that it was predicted from
     * @param slowdown of the collectives of the worst-hit job on the leaves that were asked for
     */
    public record Saved(String name, List<String> changes, long untilNs, Estimate slowdown) {}

    private final ClickHouse server;
    private final Scope scope;

    SavedWhatIfs(ClickHouse server, Scope scope) {
        this.server = server;
        this.scope = scope;
    }

    /** The latest that have a figure. Where none of the leaves has one, it is that of the whole fabric. */
    public List<Saved> on(Set<String> leaves) {
        return server.list(
                row -> new Saved(
                        row.getString(1),
                        row.getList(2),
                        row.getLong(3),
                        Estimates.of(
                                row.getDouble(4),
                                row.getDouble(5),
                                Double.isNaN(row.getDouble(6)) ? Double.POSITIVE_INFINITY : row.getDouble(6),
                                Basis.PREDICTED)),
                """
        SELECT name, changes, toUnixTimestamp64Nano(until), band.1 AS figure, band.2, band.3
        FROM scenarios ARRAY JOIN leaves AS leaf, leaf_slowdown AS band
        WHERE fabric = ? AND (leaf = '' OR leaf IN ?) AND figure IS NOT NULL
        ORDER BY stored_at DESC, leaf = '', figure DESC LIMIT 1 BY name LIMIT ?""",
                scope.fabric(),
                leaves,
                LATEST);
    }

    /** The ends of the windows in which no link of a box, a chip or a cable was in service, oldest first. */
    public List<Long> windowsWithout(String part, TimeRange range) {
        return server.list(row -> row.getLong(1), """
        WITH ? AS part
        SELECT toUnixTimestamp64Nano(time) AS ns FROM link_windows
        WHERE ? AND ? AND (has([device, peer_device, concat(device, '|', link), concat(peer_device, '|', peer_link)], part)
            OR startsWith(device, concat(part, '/')) OR startsWith(peer_device, concat(part, '/')))
        GROUP BY ns HAVING countIf(state IN ('down', 'isolated')) * 2 >= count() AND countIf(state = 'up' AND in_bps > 0) = 0
        ORDER BY ns""", part, scope, range);
    }
}
