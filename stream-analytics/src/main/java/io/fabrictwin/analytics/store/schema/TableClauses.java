package io.fabrictwin.analytics.store.schema;

import java.util.List;

/** What follows every table's columns. The rules behind it are at the top of {@code tables.sql}. */
final class TableClauses {
    static final String DURABLE = "fsync_after_insert = 1, fsync_part_directory = 1";
    static final String STORED_ON = "stored_on Date MATERIALIZED toDate(now('UTC'))";

    private TableClauses() {}

    /** How a tier's rows are partitioned and expire. More settings may come first, each with its comma. */
    static String of(Retention.Tier tier, String moreSettings) {
        return "PARTITION BY %s TTL stored_on + INTERVAL %d DAY SETTINGS %sttl_only_drop_parts = 1, materialize_ttl_recalculate_only = 1, %s%s COMMENT '%s'"
                .formatted(
                        tier == Retention.Tier.HOURS ? "toYYYYMM(stored_on)" : "stored_on",
                        tier.defaultDays() + 1,
                        moreSettings,
                        DURABLE,
                        tier == Retention.Tier.HOURS ? "" : ", min_parts_to_merge_at_once = 10",
                        tier.label());
    }

    /** Makes the table, or gives one that exists the columns that it lacks. Each column is a name and its declaration. */
    static List<String> create(String table, List<String> columns, String rest) {
        return List.of(
                "CREATE TABLE IF NOT EXISTS " + table + " (fabric LowCardinality(String), run LowCardinality(String), "
                        + String.join(", ", columns) + ", " + STORED_ON + ") " + rest,
                addColumns(table, columns));
    }

    static String addColumns(String table, List<String> columns) {
        return "ALTER TABLE " + table + " ADD COLUMN IF NOT EXISTS "
                + String.join(", ADD COLUMN IF NOT EXISTS ", columns);
    }
}
