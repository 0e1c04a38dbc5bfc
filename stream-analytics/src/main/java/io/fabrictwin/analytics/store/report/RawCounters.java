package io.fabrictwin.analytics.store.report;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.Row;
import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.telemetry.Scope;
import java.time.Instant;
import java.util.List;

/** Readings as the boxes gave them, for a vendor's support. Thread-safe. */
public final class RawCounters {
    /** One value, at the device's own time. */
    public record Reading(String device, String kind, String name, Instant time, String metric, String value) {}

    /** One metric's first and last value in a range. */
    public record Span(String device, String kind, String name, String metric, String first, String last) {}

    private static final String OF_ENDS = """
      device IN ? AND (kind = 'device' OR kind IN ('port', 'link', 'optic', 'fec_bin')
          AND concat(device, '|', if(kind IN ('port', 'link'), name, replaceRegexpOne(name, '[|][0-9]+$', ''))) IN ?)""";

    private static final String SPANS = """
      SELECT device, kind, name, metric, argMin(value, arrival), argMax(value, arrival) FROM samples
      WHERE ? AND arrival >= ? AND arrival <= ? AND %s GROUP BY device, kind, name, metric ORDER BY device, kind, name, metric LIMIT ?""";

    private final ClickHouse server;
    private final Scope scope;

    public RawCounters(ClickHouse server, Scope scope) {
        this.server = server;
        this.scope = scope;
    }

    /** Of some devices themselves, and of some of their ports or link ends with their optics and FEC histograms. */
    public List<Reading> readings(List<String> devices, List<Endpoint> ends, TimeRange range, int limit) {
        return server.list(
                row -> new Reading(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        Instant.ofEpochSecond(0, row.getLong(4)),
                        row.getString(5),
                        row.getString(6)),
                "SELECT device, kind, name, toUnixTimestamp64Nano(time), metric, value FROM samples WHERE ? AND arrival > ? AND arrival <= ? AND "
                        + OF_ENDS + " ORDER BY arrival LIMIT ?",
                scope,
                new Sql.Time(range.fromNs()),
                new Sql.Time(range.toNs()),
                devices,
                ends.stream().map(Endpoint::toString).toList(),
                limit);
    }

    /** Of every link of these devices, and of the links that the twin knew to lead to them at a window's end. */
    public List<Span> ofCables(List<String> devices, long knownAtNs, TimeRange range, int limit) {
        return server.list(
                RawCounters::span,
                SPANS.formatted("""
        kind = 'link' AND (device IN ? OR (device, name) IN (
            SELECT device, link FROM link_windows WHERE ? AND time = ? AND peer_device IN ?))"""),
                scope,
                new Sql.Time(range.fromNs()),
                new Sql.Time(range.toNs()),
                devices,
                scope,
                new Sql.Time(knownAtNs),
                devices,
                limit);
    }

    /** Of the VOQs toward a port, on every leaf. */
    public List<Span> ofVoqs(Endpoint port, TimeRange range, int limit) {
        return server.list(
                RawCounters::span,
                SPANS.formatted("kind = 'voq' AND startsWith(name, ?)"),
                scope,
                new Sql.Time(range.fromNs()),
                new Sql.Time(range.toNs()),
                port + "|",
                limit);
    }

    private static Span span(Row row) {
        return new Span(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getString(5),
                row.getString(6));
    }
}
