package io.fabrictwin.analytics.store.read;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.Row;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import java.util.List;

/** A run's latency over time, without the histograms. Thread-safe. */
public final class LatencySeries {
    private final ClickHouse server;
    private final Scope scope;

    public LatencySeries(ClickHouse server, Scope scope) {
        this.server = server;
        this.scope = scope;
    }

    /** The whole fabric's p50 and p99 in each window of the range that has them, oldest first. */
    public List<Windowed<LatencyWindow>> windows(TimeRange range, int limit) {
        return server.list(
                row -> new Windowed<>(
                        row.getLong(1),
                        row.getLong(2),
                        LatencyWindow.newBuilder()
                                .setNarrowWith(row.getString(3))
                                .setP50Ns(estimate(row, 4))
                                .setP99Ns(estimate(row, 7))
                                .build()),
                "SELECT toUnixTimestamp64Nano(time), window_ns, narrow_with, p50_ns, p50_ns_low, p50_ns_high, p99_ns,"
                        + " p99_ns_low, p99_ns_high FROM latency_windows WHERE ? AND ? AND device = '' ORDER BY time LIMIT ?",
                scope,
                range,
                limit);
    }

    /** From the end of the run's first window to the end of its last. */
    public TimeRange extent() {
        return server.list(
                        row -> new TimeRange(row.getLong(1), row.getLong(2)),
                        "SELECT toUnixTimestamp64Nano(min(time)), toUnixTimestamp64Nano(max(time)) FROM fabric_windows_data WHERE ?",
                        scope)
                .get(0);
    }

    private static Estimate estimate(Row row, int column) {
        double low = row.getDouble(column + 1);
        return Estimates.of(
                row.getDouble(column), Double.isNaN(low) ? 0 : low, row.getDouble(column + 2), Basis.INFERRED);
    }
}
