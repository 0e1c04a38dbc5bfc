package io.fabrictwin.analytics.store.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Minutes and hours. Each view {@code x_steps} of {@code steps.sql} gets the tables {@code x_minutes} and {@code x_hours}
 * with its columns, and the view {@code x_history}, which reads the right one of the three.
 */
public final class RollupTables {
    static final String STEPS = "_steps";

    private RollupTables() {}

    /** How a column merges, by its suffix; null for one that is part of the key. */
    public static @Nullable String merged(String column) {
        int split = column.lastIndexOf('_') + 1;
        String histogram =
                "sumMap(" + column.substring(0, split) + "buckets, " + column.substring(0, split) + "packets)";
        return switch (column.substring(split)) {
            case "windows", "sum" -> "sum(" + column + ")";
            case "min" -> "min(" + column + ")";
            case "max" -> "max(" + column + ")";
            case "avg" -> "avgWeighted(" + column + ", windows)";
            case "last" -> "argMax(" + column + ", time)";
            case "buckets" -> "tupleElement(" + histogram + ", 1)";
            case "packets" -> "tupleElement(" + histogram + ", 2)";
            default -> null;
        };
    }

    /** Takes the columns of the subject's steps, with their types. */
    static List<String> statements(String subject, Map<String, String> steps) {
        List<String> declared = new ArrayList<>();
        StringBuilder names = new StringBuilder();
        steps.forEach((column, type) -> {
            if (!Set.of("fabric", "run", "time").contains(column)) {
                declared.add(column + " " + (type.equals("String") ? "LowCardinality(String)" : type) + " CODEC(ZSTD)");
                names.append(merged(column) == null ? ", " + column : "");
            }
        });
        declared.add(0, "time DateTime64(9, 'UTC') CODEC(Delta, ZSTD)");
        declared.add("rolled_at DateTime64(9, 'UTC') MATERIALIZED now64(9) CODEC(ZSTD)");
        String columns = String.join(", ", steps.keySet());
        List<String> statements = new ArrayList<>();
        for (Retention.Tier tier : List.of(Retention.Tier.MINUTES, Retention.Tier.HOURS)) {
            String view = subject + "_" + tier.label();
            String key = "fabric, run, " + (tier == Retention.Tier.MINUTES ? "toStartOfHour" : "toStartOfDay")
                    + "(time)" + names;
            statements.addAll(TableClauses.create(
                    view + Schema.TABLE_SUFFIX,
                    declared,
                    "ENGINE = ReplacingMergeTree(rolled_at) PRIMARY KEY (" + key + ") ORDER BY (" + key + ", time) "
                            + TableClauses.of(tier, "")));
            statements.add("CREATE OR REPLACE VIEW " + view + " AS SELECT " + columns + " FROM " + view
                    + Schema.TABLE_SUFFIX + " FINAL");
        }
        statements.add("""
    CREATE OR REPLACE VIEW %1$s_history AS
    WITH assumeNotNull((SELECT (tier, step_s) FROM history_step(fabric = {fabric:String}, run = {run:String},
        since = {since:DateTime}, until = {until:DateTime}, interval_s = {interval_s:UInt32}))) AS chosen
    SELECT *, toDateTime(intDiv(toUnixTimestamp(time), greatest(1, chosen.2)) * chosen.2, 'UTC') AS step FROM (
        SELECT * FROM %1$s_steps WHERE chosen.1 = 'steps' AND time > {since:DateTime}
        UNION ALL SELECT * FROM %1$s_minutes WHERE chosen.1 = 'minutes' AND time >= toStartOfMinute({since:DateTime})
        UNION ALL SELECT * FROM %1$s_hours WHERE chosen.1 = 'hours' AND time >= toStartOfHour({since:DateTime}))
    WHERE fabric = {fabric:String} AND run = {run:String} AND time <= {until:DateTime}""".formatted(subject));
        return statements;
    }
}
