package io.fabrictwin.analytics.store.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.ColumnBlock;
import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.schemas.input.UnavailableException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Brings the store's tables and views to what this build declares. Every statement is safe to run twice, since a process
 * may die part-way, and two may start at once. Tables only gain columns, and views are replaced. Thread-safe.
 */
public final class Schema {
    /** A table is named after the view through which it is read. */
    public static final String TABLE_SUFFIX = "_data";

    /** Raise it for a change after which an earlier release must not write. New columns and views need no new version. */
    static final int VERSION = 7;

    private final ClickHouse server;
    private volatile Map<String, Map<String, String>> tables = Map.of();

    public Schema(ClickHouse server) {
        this.server = server;
    }

    public void migrate(Retention retention) {
        int version = version();
        if (version < 0) {
            server.createDatabase();
        }
        List<String> expired = server.list(
                row -> row.getString(1),
                "SELECT name FROM system.tables WHERE database = currentDatabase() AND total_rows = 0 AND name IN ?",
                Arrays.stream(ColumnarTable.values())
                        .map(ColumnarTable::rowTable)
                        .toList());
        if (!isCurrent(version) || !expired.isEmpty()) {
            declare(expired);
        }
        retention.days().forEach(this::keep);
    }

    public void requireCurrent() {
        int version = version();
        if (!isCurrent(version)) {
            throw new UnavailableException("the database " + server.settings().database() + " at "
                    + server.settings().url()
                    + (version <= 0 ? " holds no store yet" : " holds the store of an earlier release")
                    + ": 'fabric-twin run' or 'ingest' brings it up to date");
        }
    }

    private void declare(List<String> expired) {
        String engine = isReplicated() ? "ENGINE = Replicated" : "ENGINE = ";
        Consumer<String> run = sql -> server.execute(sql.replace("ENGINE = ", engine));
        Map<String, Map<String, String>> before = describe(TABLE_SUFFIX);
        declarations(table -> expired.contains(table)
                        ? Set.of()
                        : before.getOrDefault(table, Map.of()).keySet())
                .forEach(run);
        describe(RollupTables.STEPS)
                .forEach((view, columns) -> RollupTables.statements(view.replace(RollupTables.STEPS, ""), columns)
                        .forEach(run));
        statements("views.sql").forEach(run);
        expired.forEach(table -> server.execute("DROP TABLE IF EXISTS " + table));
        server.list(
                        row -> row.getString(1),
                        "SELECT name FROM system.tables WHERE database = currentDatabase() AND endsWith(name, ?) AND position(engine_full, 'fsync_after_insert') = 0",
                        TABLE_SUFFIX)
                .forEach(table -> server.execute("ALTER TABLE " + table + " MODIFY SETTING " + TableClauses.DURABLE));
        server.execute(
                "INSERT INTO migrations (version, name) SELECT ?, 'declared' WHERE ? NOT IN (SELECT version FROM migrations)",
                VERSION,
                VERSION);
        server.execute("INSERT INTO declarations (digest) SELECT ?", digest());
        tables = Map.of();
    }

    private static List<String> declarations(Function<String, Set<String>> existingColumns) {
        List<String> all = new ArrayList<>(statements("tables.sql"));
        all.addAll(ReadingTables.statements());
        Arrays.stream(ResultTable.values()).forEach(table -> all.addAll(table.statements()));
        Arrays.stream(ColumnarTable.values())
                .forEach(table -> all.addAll(table.statements(existingColumns.apply(table.rowTable()))));
        all.addAll(statements("steps.sql"));
        return all;
    }

    private static String digest() {
        String declared =
                declarations(table -> Set.of()) + resource("views.sql") + RollupTables.statements("", Map.of());
        return UUID.nameUUIDFromBytes(declared.getBytes(UTF_8)).toString();
    }

    private boolean isCurrent(int version) {
        return version == VERSION && server.number("SELECT count() FROM declarations WHERE digest = ?", digest()) > 0;
    }

    /** Each ends with a semicolon at the end of a line. {@code $raw} and the other tiers stand for their {@link TableClauses}. */
    private static List<String> statements(String file) {
        String sql = resource(file)
                .lines()
                .filter(line -> !line.stripLeading().startsWith("--"))
                .collect(Collectors.joining("\n", "", "\n"))
                .replace("$stored_on", TableClauses.STORED_ON)
                .replace("$durable", TableClauses.DURABLE);
        for (Retention.Tier tier : Retention.Tier.values()) {
            sql = sql.replace("$" + tier.label(), TableClauses.of(tier, ""));
        }
        return Arrays.stream(sql.split(";\n"))
                .filter(statement -> !statement.isBlank())
                .toList();
    }

    private static String resource(String file) {
        try (InputStream in = Objects.requireNonNull(Schema.class.getResourceAsStream(file), file)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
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
        if (version > VERSION) {
            throw new UnavailableException("the store has schema version " + version
                    + ", but this release knows only up to " + VERSION + ": upgrade Fabric Twin");
        }
        return version;
    }

    /** In a database of the engine {@code Replicated}, every table replicates too. */
    public boolean isReplicated() {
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

    /** The columns that an insert may name, in order, each with its declared type. */
    public Map<String, String> columns(String table) {
        return Objects.requireNonNull(tables().get(table), table);
    }

    public Set<String> tableNames() {
        return tables().keySet();
    }

    public ColumnBlock block(String table) {
        return new ColumnBlock(table, columns(table));
    }

    private Map<String, Map<String, String>> tables() {
        if (tables.isEmpty()) {
            tables = describe(TABLE_SUFFIX);
        }
        return tables;
    }

    private Map<String, Map<String, String>> describe(String suffix) {
        Map<String, Map<String, String>> found = new TreeMap<>();
        for (List<String> column : server.list(
                row -> List.of(row.getString(1), row.getString(2), row.getString(3)),
                "SELECT table, name, type FROM system.columns WHERE database = currentDatabase() AND endsWith(table, ?) AND default_kind != 'MATERIALIZED' ORDER BY table, position",
                suffix)) {
            found.computeIfAbsent(column.get(0), unused -> new LinkedHashMap<>())
                    .put(column.get(1), column.get(2));
        }
        return found;
    }
}
