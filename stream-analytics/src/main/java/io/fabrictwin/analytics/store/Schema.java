package io.fabrictwin.analytics.store;

import io.fabrictwin.schemas.input.UnavailableException;
import io.fabrictwin.schemas.migrations.Migration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The tables as the server has them, and the migrations that make them. Thread-safe. */
final class Schema {
    /** A table is named after the view through which it is read. */
    static final String TABLE_SUFFIX = "_data";

    private final ClickHouse server;
    private final Map<ResultTable, MessageColumns> messages = new ConcurrentHashMap<>();
    private volatile Map<String, Map<String, String>> tables = Map.of();

    Schema(ClickHouse server) {
        this.server = server;
    }

    void migrate(Retention retention) {
        int version = version();
        if (version < Migration.latestVersion()) {
            if (version < 0) {
                server.createDatabase();
            }
            String engine = isReplicated() ? "ENGINE = Replicated" : "ENGINE = ";
            server.execute("CREATE TABLE IF NOT EXISTS migrations (version UInt32, name String,"
                    + " applied_at DateTime('UTC') DEFAULT now()) " + engine + "ReplacingMergeTree ORDER BY version");
            for (Migration migration : Migration.ALL) {
                if (migration.version() > version) {
                    migration.statements().forEach(sql -> server.execute(sql.replace("ENGINE = ", engine)));
                    server.execute(
                            "INSERT INTO migrations (version, name) SELECT ?, ?",
                            migration.version(),
                            migration.name());
                }
            }
        }
        retention.days().forEach(this::keep);
    }

    void requireCurrent() {
        int version = version();
        if (version < Migration.latestVersion()) {
            throw new UnavailableException("the database " + server.settings().database() + " at "
                    + server.settings().url()
                    + (version <= 0 ? " holds no store yet" : " holds the store of an earlier release")
                    + ": 'fabric-twin run' or 'ingest' brings it up to date");
        }
    }

    /** Is 0 for an empty database, and -1 where there is none. */
    private int version() {
        int version;
        try {
            version = (int) server.number("SELECT max(version) FROM migrations");
        } catch (UnavailableException e) {
            return switch (ClickHouse.code(e)) {
                case ClickHouse.UNKNOWN_DATABASE -> -1;
                case ClickHouse.UNKNOWN_TABLE -> 0;
                default -> throw e;
            };
        }
        if (version > Migration.latestVersion()) {
            throw new UnavailableException("the store has schema version " + version
                    + ", but this release knows only up to " + Migration.latestVersion() + ": upgrade Fabric Twin");
        }
        return version;
    }

    /** In a database of the engine {@code Replicated}, every table replicates too. */
    boolean isReplicated() {
        return server.number(
                        "SELECT count() FROM system.databases WHERE name = currentDatabase() AND engine = 'Replicated'")
                > 0;
    }

    private void keep(Retention.Tier tier, int days) {
        // The TTL counts from the start of the day on which a row was stored.
        String ttl = "TTL stored_on + toIntervalDay(" + (days + 1) + ")";
        List<String> differing = server.list(
                row -> row.getString(1),
                "SELECT name FROM system.tables WHERE database = currentDatabase() AND comment = ? AND position(engine_full, ?) = 0",
                tier.label(),
                ttl);
        for (String table : differing) {
            server.execute("ALTER TABLE " + Sql.name(table) + " MODIFY " + ttl);
        }
    }

    MessageColumns columns(ResultTable table) {
        return messages.computeIfAbsent(table, unused -> new MessageColumns(table.prototype(), columns(table.table())));
    }

    /** The columns that an insert may name, in order, each with its declared type. */
    Map<String, String> columns(String table) {
        return Objects.requireNonNull(tables().get(table), table);
    }

    Set<String> tableNames() {
        return tables().keySet();
    }

    private Map<String, Map<String, String>> tables() {
        if (tables.isEmpty()) {
            Map<String, Map<String, String>> found = new TreeMap<>();
            for (List<String> column : server.list(
                    row -> List.of(row.getString(1), row.getString(2), row.getString(3)),
                    "SELECT table, name, type FROM system.columns WHERE database = currentDatabase()"
                            + " AND endsWith(table, ?) AND default_kind != 'MATERIALIZED' ORDER BY table, position",
                    TABLE_SUFFIX)) {
                found.computeIfAbsent(column.get(0), unused -> new LinkedHashMap<>())
                        .put(column.get(1), column.get(2));
            }
            tables = found;
        }
        return tables;
    }
}
