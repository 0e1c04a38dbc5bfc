package io.fabrictwin.analytics.store.schema;

import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.schemas.catalogue.FixedPoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A table for each kind of entity, with a column for each of its metrics. A row's {@code present} has the {@link #bit}
 * of each metric that it holds, and one with no bit says that the device deleted the name. Each name's rows of one hour
 * lie together, so a counter is stored as its steps.
 */
public final class ReadingTables {
    /** In the view {@code facts}, the metric that ends a name. */
    public static final String GONE = "gone";

    private ReadingTables() {}

    public static String table(Kind kind) {
        return view(kind) + Schema.TABLE_SUFFIX;
    }

    /** No two metrics of one kind may share one, which a test checks. */
    public static long bit(Metric metric) {
        return 1L << (metric.id() % Long.SIZE);
    }

    static List<String> statements() {
        List<String> statements = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            List<String> columns = new ArrayList<>(List.of(
                    "collector LowCardinality(String)",
                    "device LowCardinality(String)",
                    "name LowCardinality(String) CODEC(ZSTD)",
                    "arrival DateTime64(9, 'UTC') CODEC(Delta, ZSTD)",
                    "device_time DateTime64(9, 'UTC') CODEC(Delta, ZSTD)",
                    "present UInt64 CODEC(ZSTD)"));
            Metric.of(kind).forEach(metric -> columns.add(Sql.name(metric.label()) + " " + declaration(metric)));
            String key = "fabric, run, toStartOfHour(arrival), device, name";
            statements.addAll(TableClauses.create(
                    table(kind),
                    columns,
                    "ENGINE = ReplacingMergeTree PRIMARY KEY (" + key + ") ORDER BY (" + key
                            + ", present, collector, arrival, device_time) "
                            + TableClauses.of(Retention.Tier.RAW, "")));
            statements.add("CREATE OR REPLACE VIEW " + view(kind)
                    + " AS SELECT fabric, run, collector, device, name, arrival, device_time, present, "
                    + each(
                            kind,
                            metric -> "if(bitAnd(present, %s) != 0, r.`%2$s`, NULL) AS `%2$s`"
                                    .formatted(Long.toUnsignedString(bit(metric)), metric.label()))
                    + " FROM " + table(kind) + " AS r FINAL");
        }
        statements.add("CREATE OR REPLACE VIEW samples AS "
                + Arrays.stream(Kind.values()).map(ReadingTables::samples).collect(Collectors.joining(" UNION ALL ")));
        return statements;
    }

    private static String view(Kind kind) {
        return kind.label() + "_readings";
    }

    /** T64 strips the leading zeros of numbers that change in every sample. */
    private static String declaration(Metric metric) {
        if (metric.type() == Metric.Type.DECIMAL) {
            return "Decimal(18, " + FixedPoint.DIGITS + ") CODEC(ZSTD)";
        }
        boolean busy =
                metric.label().matches(".*_(bytes|cells|ns)") && !metric.label().startsWith("dropped");
        return metric.type() == Metric.Type.TEXT
                ? "LowCardinality(String) CODEC(ZSTD)"
                : "UInt64 CODEC(" + (metric.type() == Metric.Type.COUNTER ? "Delta, " : "") + (busy ? "T64, " : "")
                        + "ZSTD)";
    }

    private static String samples(Kind kind) {
        return "SELECT fabric, run, device_time AS time, device, '%s' AS kind, name, m.2 AS metric, m.3 AS value, collector, arrival FROM %s FINAL ARRAY JOIN [%s] AS m WHERE bitAnd(present, m.1) != 0"
                .formatted(
                        kind.label(),
                        table(kind),
                        each(
                                kind,
                                metric -> "(toUInt64(%s), '%2$s', toString(`%2$s`))"
                                        .formatted(Long.toUnsignedString(bit(metric)), metric.label())));
    }

    private static String each(Kind kind, Function<Metric, String> part) {
        return Metric.of(kind).stream().map(part).collect(Collectors.joining(", "));
    }
}
