package io.fabrictwin.analytics.store.report;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.schemas.telemetry.Scope;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run over a long range, from whichever tier still holds each part of it. Thread-safe. */
public final class RunTrends {
    /**
     * The fabric in one step of a range. A step with no result is left out, and NaN is unknown.
     *
     * @param linksUpShare over the whole step; the other figures of links and headroom are its worst
     */
    public record Step(
            long startNs,
            double seenS,
            double healthyS,
            double suspectS,
            double degradedS,
            double impairedS,
            double linksUpShare,
            double linksUp,
            double linksTotal,
            double headroom) {}

    /** A figure in the step that starts then, with its band. */
    public record Point(long startNs, double value, double low, double high) {}

    /**
     * Something that a box has said differently since then.
     *
     * @param metric {@code gone} where the box dropped the name, and {@code new} where the device first reported
     */
    public record Change(
            Instant time, String device, String kind, String name, String metric, String before, String after) {}

    /** A device that first reports this soon after the run began was there all along. */
    private static final int START_UP_S = 600;

    private static final String HISTORY =
            "(fabric = ?, run = ?, since = toDateTime(?), until = toDateTime(?), interval_s = ?)";

    private final ClickHouse server;
    private final Scope scope;

    public RunTrends(ClickHouse server, Scope scope) {
        this.server = server;
        this.scope = scope;
    }

    /** From its first result to its last; null where it has none. */
    public @Nullable TimeRange extent() {
        return server
                .list(
                        row -> new TimeRange(row.getLong(1), row.getLong(2)),
                        "SELECT toUnixTimestamp64Nano(first), toUnixTimestamp64Nano(last) FROM runs WHERE ?",
                        scope)
                .stream()
                .findAny()
                .orElse(null);
    }

    /**
     * Unlike the history views, this reads the finest tier that holds each part of the range. A minute or an hour that is
     * partly in the range counts by that part.
     */
    public List<Step> steps(TimeRange range, long stepS) {
        String columns =
                "time, windows, seconds_sum, healthy_sum, suspect_sum, degraded_sum, impaired_sum, links_up_min, links_total_max, headroom_min";
        return server.list(
                row -> new Step(
                        row.getLong(1),
                        row.getDouble(2),
                        row.getDouble(3),
                        row.getDouble(4),
                        row.getDouble(5),
                        row.getDouble(6),
                        row.getDouble(7),
                        row.getDouble(8),
                        row.getDouble(9),
                        row.getDouble(10)),
                """
      WITH (SELECT ifNull(minOrNull(time), now64(9) + INTERVAL 1 DAY) FROM fabric_windows_data WHERE ?) AS raw,
          (SELECT ifNull(minOrNull(time), now64(9) + INTERVAL 1 DAY) FROM fabric_minutes_data WHERE ?) AS minutes,
          toUnixTimestamp64Nano(time) AS time_ns,
          if(period_ns = 0, 1, (least(time_ns + period_ns, ?) - greatest(time_ns, ?)) / period_ns) AS share,
          share * seconds_sum AS seen, seen / windows AS each
      SELECT intDiv(time_ns, ?) * ? AS step, sum(seen), sum(each * healthy_sum), sum(each * suspect_sum),
          sum(each * degraded_sum), sum(each * impaired_sum), sum(seen * links_up_min) / sum(seen * links_total_max),
          min(links_up_min), max(links_total_max), min(headroom_min)
      FROM (
          SELECT %1$s, toInt64(0) AS period_ns FROM fabric_steps WHERE ? AND ?
          UNION ALL SELECT %1$s, toInt64(60e9) FROM fabric_minutes WHERE ? AND time < toStartOfMinute(raw)
          UNION ALL SELECT %1$s, toInt64(3600e9) FROM fabric_hours WHERE ? AND time < toStartOfHour(least(raw, minutes)))
      WHERE share > 0 GROUP BY step ORDER BY step""".formatted(columns),
                scope,
                scope,
                range.toNs(),
                range.fromNs(),
                stepS * 1_000_000_000L,
                stepS * 1_000_000_000L,
                scope,
                range,
                scope,
                scope);
    }

    /** The leaves' usable fabric capacity together, each leaf at its least in the step. */
    public List<Point> capacityBps(TimeRange range, long stepS) {
        return points(
                "SELECT toInt64(step), sum(least) AS total, total, total FROM (SELECT step, min(capacity_bps_min) AS least FROM device_history"
                        + HISTORY + " WHERE role_last = 'leaf' GROUP BY step, device) GROUP BY step ORDER BY step",
                range,
                stepS);
    }

    public List<Point> p99Ns(TimeRange range, long stepS) {
        return points(
                "SELECT toInt64(step), p99_ns, p99_ns_low, p99_ns_high FROM latency_quantiles" + HISTORY
                        + " WHERE device = '' ORDER BY step",
                range,
                stepS);
    }

    /** Recabling, new speeds and optics, parts shut on purpose, and what came or went; oldest first. */
    public List<Change> changes(TimeRange range, int limit) {
        return server.list(
                row -> new Change(
                        Instant.ofEpochSecond(0, row.getLong(1)),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5),
                        row.getString(6),
                        row.getString(7)),
                """
        SELECT toUnixTimestamp64Nano(time), device, kind, name, metric, before, after FROM (
            SELECT arrival AS time, device, kind, name, metric, value AS after,
                lagInFrame(value) OVER (PARTITION BY device, kind, name, metric ORDER BY arrival) AS before
            FROM facts_data
            WHERE ? AND (metric IN ('gone', 'enabled') OR metric IN ('role', 'peer', 'speed_bps', 'serial') AND value NOT IN ('', '0'))
            UNION ALL
            SELECT min(arrival) AS time, device, 'device', '', 'new', '', '' FROM facts_data WHERE ? GROUP BY device
            HAVING time > (SELECT min(arrival) FROM facts_data WHERE ?) + INTERVAL ? SECOND)
        WHERE ? AND (metric IN ('gone', 'new') OR before != '' AND before != after)
        ORDER BY time, device, name LIMIT ?""",
                scope,
                scope,
                scope,
                START_UP_S,
                range,
                limit);
    }

    private List<Point> points(String sql, TimeRange range, long stepS) {
        return server.list(
                row -> new Point(row.getLong(1) * 1_000_000_000L, row.getDouble(2), row.getDouble(3), row.getDouble(4)),
                sql,
                scope.fabric(),
                scope.run(),
                range.fromNs() / 1_000_000_000L,
                (range.toNs() + 999_999_999) / 1_000_000_000L,
                stepS);
    }
}
