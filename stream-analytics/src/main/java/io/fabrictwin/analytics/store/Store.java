package io.fabrictwin.analytics.store;

import io.fabrictwin.analytics.store.actions.MaintainedParts;
import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.RowBuffer;
import io.fabrictwin.analytics.store.client.StoreSettings;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.client.UserQuery;
import io.fabrictwin.analytics.store.read.CounterHistory;
import io.fabrictwin.analytics.store.read.History;
import io.fabrictwin.analytics.store.read.LatencySeries;
import io.fabrictwin.analytics.store.read.NameSearch;
import io.fabrictwin.analytics.store.read.PipelineLosses;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.report.RawCounters;
import io.fabrictwin.analytics.store.report.RunTrends;
import io.fabrictwin.analytics.store.schema.Retention;
import io.fabrictwin.analytics.store.schema.Schema;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.analytics.store.write.EarlierRows;
import io.fabrictwin.analytics.store.write.Rollups;
import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.Scope;
import java.io.Writer;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The store in one ClickHouse database. Every method throws {@link UnavailableException} where the server cannot be
 * reached or refuses, and may then be called again. Thread-safe.
 */
public final class Store implements AutoCloseable {
    private final ClickHouse server;
    private final Schema schema;
    private final Rollups rollups;
    private @Nullable EarlierRows earlier;

    private Store(ClickHouse server) {
        this.server = server;
        schema = new Schema(server);
        rollups = new Rollups(server, schema);
    }

    /** Follow it with {@link #migrate} to write, or with {@link #requireCurrentSchema} to read. */
    public static Store open(StoreSettings settings) {
        return new Store(new ClickHouse(settings));
    }

    /** Creates the database and its tables, or brings them up to date. */
    public void migrate(Retention retention) {
        schema.migrate(retention);
    }

    public void requireCurrentSchema() {
        schema.requireCurrent();
    }

    public BatchWriter writer() {
        return new BatchWriter(server, schema, earlierRows());
    }

    /** Rolls up the minutes and hours that have ended. Call it every few seconds while results are being written. */
    public void rollUp() {
        rollups.rollUp(false);
    }

    /** Rolls up all that is stored, as at the end of an import. */
    public void rollUpAll() {
        rollups.rollUp(true);
    }

    public PipelineLosses losses() {
        return new PipelineLosses(server);
    }

    /** The live runs that hold telemetry later than their last result. */
    public List<Scope> runsAheadOfTheTwin() {
        return server.list(row -> Scope.live(row.getString(1)), """
    SELECT fabric FROM (
        SELECT fabric, arrival + if(type = 'regular', 1, 0) AS time, true AS sent FROM ticks_data WHERE run = 'live'
        UNION ALL SELECT fabric, time, false FROM fabric_windows_data WHERE run = 'live')
    GROUP BY fabric HAVING maxIf(time, sent) > maxIf(time, NOT sent)""");
    }

    public JobTable jobs(Scope scope) {
        return new JobTable(server, scope);
    }

    public HostTable hosts(Scope scope) {
        return new HostTable(server, scope);
    }

    public AlertLog alertLog(Scope scope) {
        return new AlertLog(server, scope);
    }

    /** Tells the dashboards where a run's console is. The address has no slash at its end. */
    public void putConsoleAddress(Scope scope, URI url) {
        server.insert(
                "console_addresses_data",
                List.of("fabric", "run", "url"),
                new RowBuffer().scope(scope).text(url.toString()));
    }

    public RunTrends trends(Scope scope) {
        return new RunTrends(server, scope);
    }

    public RawCounters rawCounters(Scope scope) {
        return new RawCounters(server, scope);
    }

    public MaintainedParts maintainedParts(Scope scope) {
        return new MaintainedParts(server, scope);
    }

    public LatencySeries latencySeries(Scope scope) {
        return new LatencySeries(server, scope);
    }

    public History history(Scope scope, TimeRange range) {
        return new History(server, schema, scope, range);
    }

    public CounterHistory counters(Scope scope, TimeRange range) {
        return new CounterHistory(server, scope, range);
    }

    public NameSearch names(Scope scope) {
        return new NameSearch(server, scope);
    }

    public StoredRun run(Scope scope) {
        return new StoredRun(server, scope);
    }

    /** The runs that have results, the last one written first. */
    public List<Scope> runs() {
        return server.list(row -> new Scope(row.getString(1), row.getString(2)), """
                SELECT fabric, run FROM (
                    SELECT fabric, run, stored_at FROM fabric_windows_data
                    UNION ALL SELECT fabric, run, toDateTime64(stored_on, 3, 'UTC') FROM fabric_hours_data)
                GROUP BY fabric, run ORDER BY max(stored_at) DESC""");
    }

    /**
     * Writes the answer to a user's read-only SQL, as it arrives.
     *
     * @throws BadInputException where the server refuses the query
     */
    public void query(String sql, UserQuery.Layout layout, Writer out) {
        UserQuery.run(server, sql, layout, out);
    }

    @Override
    public void close() {
        server.close();
    }

    /** Read once, so that a sink can take a new writer while the server is away. */
    private synchronized EarlierRows earlierRows() {
        if (earlier == null) {
            earlier = new EarlierRows(server, schema);
        }
        return earlier;
    }
}
