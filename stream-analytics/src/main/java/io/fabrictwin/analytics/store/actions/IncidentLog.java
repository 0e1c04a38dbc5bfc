package io.fabrictwin.analytics.store.actions;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.RowBuffer;
import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** What people did about one run's incidents, and what those incidents did afterwards. Thread-safe. */
public final class IncidentLog {
    /** What can be done about an incident. */
    public enum Action {
        ACKNOWLEDGE,
        UNACKNOWLEDGE,
        NOTE,
        CLOSE,
        REOPEN
    }

    /** One action, on the incident as it stood in that version. Only a note has text. */
    public record Entry(String incident, long version, Action action, Signature signature, String text) {}

    /**
     * A version in which an incident began, ended, reopened, or changed its kind or its gravity.
     *
     * @param fault the id of its cause, or else its own
     */
    public record Change(
            String incident,
            String fault,
            long version,
            long updatedNs,
            IncidentKind kind,
            boolean ended,
            boolean critical,
            boolean slowed) {
        public Change asEnded() {
            return new Change(incident, fault, version, updatedNs, kind, true, critical, slowed);
        }
    }

    /** Selects the incidents whose fault has one that meets a condition. */
    private static final String OF_FAULTS = """
    (SELECT id FROM incidents_data WHERE ? AND if(cause = '', id, cause) IN (
        SELECT if(cause = '', id, cause) FROM incidents_data WHERE ? AND %s))""";

    private final ClickHouse server;
    private final Scope scope;

    public IncidentLog(ClickHouse server, Scope scope) {
        this.server = server;
        this.scope = scope;
    }

    public void add(List<Entry> entries) {
        RowBuffer rows = new RowBuffer();
        for (Entry entry : entries) {
            rows.scope(scope).text(entry.incident()).int64(entry.version());
            rows.int64(TimeRange.unixNs(entry.signature().at()))
                    .text(entry.signature().by());
            rows.text(entry.action().name().toLowerCase(Locale.ROOT)).text(entry.text());
        }
        server.insert(
                "incident_actions_data",
                List.of("fabric", "run", "incident", "version", "at", "author", "action", "text"),
                rows);
    }

    /** What was done until a moment about the faults that were open at some time in a range, oldest first. */
    public List<Entry> entries(TimeRange open, long untilNs) {
        return server.list(
                row -> new Entry(
                        row.getString(1),
                        row.getLong(2),
                        Action.valueOf(row.getString(3).toUpperCase(Locale.ROOT)),
                        new Signature(row.getString(4), Instant.ofEpochSecond(0, row.getLong(5))),
                        row.getString(6)),
                "SELECT incident, version, action, author, toUnixTimestamp64Nano(at), text FROM incident_actions WHERE ? AND at <= ? AND incident IN "
                        + OF_FAULTS.formatted("start <= ? AND (`end` IS NULL OR `end` >= ?)") + " ORDER BY at, action",
                scope,
                new Sql.Time(untilNs),
                scope,
                scope,
                new Sql.Time(open.toNs()),
                new Sql.Time(open.fromNs()));
    }

    /** The changes until a moment of the incidents of every fault that somebody acted on. Each incident's are in order. */
    public List<Change> changes(long untilNs) {
        return server.list(
                row -> new Change(
                        row.getString(1),
                        row.getString(2),
                        row.getLong(3),
                        row.getLong(4),
                        IncidentKind.valueOf(row.getString(5).toUpperCase(Locale.ROOT)),
                        row.getLong(6) > 0,
                        row.getLong(7) > 0,
                        row.getLong(8) > 0),
                """
      SELECT id, state.1, version, toUnixTimestamp64Nano(updated), state.2, state.3, state.4, state.5 FROM (
          SELECT id, version, updated,
              (toString(if(cause = '', id, cause)), toString(kind), toInt8(`end` IS NOT NULL), toInt8(severity = 'critical'),
                  toInt8(impact_effect = 'slowed')) AS state,
              lagInFrame(state) OVER (PARTITION BY id ORDER BY version) AS before
          FROM incident_versions WHERE ? AND updated <= ? AND id IN %s)
      WHERE state != before ORDER BY id, version""".formatted(OF_FAULTS.formatted("id IN (SELECT incident FROM incident_actions_data WHERE ?)")),
                scope,
                new Sql.Time(untilNs),
                scope,
                scope,
                scope);
    }

    /** Whether any of these ports or link ends, each {@code device|name}, went down or counted a lost frame in the range. */
    public boolean faulted(List<Endpoint> ends, TimeRange range) {
        return server.number(
                        """
        SELECT count() FROM (
            SELECT 1 FROM (
                SELECT fabric, run, device, name, arrival, up, flaps, crc_errors, fec_uncorrected FROM link_readings UNION ALL
                SELECT fabric, run, device, name, arrival, up, flaps, crc_errors, fec_uncorrected FROM port_readings)
            WHERE ? AND device IN ? AND name IN ? AND concat(device, '|', name) IN ? AND arrival >= ? AND arrival <= ?
            GROUP BY device, name
            HAVING max(flaps) > argMin(flaps, arrival) OR max(crc_errors) > argMin(crc_errors, arrival)
                OR max(fec_uncorrected) > argMin(fec_uncorrected, arrival)
                OR maxIfOrNull(arrival, up = 0) > minIfOrNull(arrival, up = 1))""",
                        scope,
                        ends.stream().map(Endpoint::device).toList(),
                        ends.stream().map(Endpoint::name).toList(),
                        ends.stream().map(Endpoint::toString).toList(),
                        new Sql.Time(range.fromNs()),
                        new Sql.Time(range.toNs()))
                > 0;
    }
}
