package io.fabrictwin.analytics.store;

import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.telemetry.Scope;
import java.io.Writer;
import java.util.List;

/**
 * The store in one ClickHouse database. Every method throws {@link UnavailableException} where the server cannot be
 * reached or refuses, and may then be called again. Thread-safe.
 */
public final class Store implements AutoCloseable {
    private final ClickHouse server;
    private final Schema schema;
    private final Rollups rollups;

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
        return new BatchWriter(server, schema);
    }

    /** Rolls up the minutes and hours that have ended. Call it every few seconds while results are being written. */
    public void rollUp() {
        rollups.rollUp(false);
    }

    /** Rolls up all that is stored, as at the end of an import. */
    public void rollUpAll() {
        rollups.rollUp(true);
    }

    public JobTable jobs(String fabric) {
        return new JobTable(server, fabric);
    }

    public AlertLog alertLog(Scope scope) {
        return new AlertLog(server, scope);
    }

    public LatencySeries latencySeries(Scope scope) {
        return new LatencySeries(server, scope);
    }

    public StoredRun run(Scope scope) {
        return new StoredRun(server, schema, scope);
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
}
