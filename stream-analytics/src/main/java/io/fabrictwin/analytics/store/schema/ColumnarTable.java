package io.fabrictwin.analytics.store.schema;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.analytics.store.schema.MessageColumns.Column;
import io.fabrictwin.schemas.wire.results.LinkWindow;
import io.fabrictwin.schemas.wire.results.PortWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.schemas.wire.results.VoqWindow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The results that are many. One stored row holds a device's window, with an array for each field, and a view unfolds it.
 *
 * <p>A figure that mostly follows from another is stored as its ratio to that one, and so takes next to no room: the ends
 * of a band to its value, or a credit rate to the rate drained. Where the other is absent or zero, the figure itself is
 * stored. An absent number is NaN.
 */
@SuppressWarnings("ImmutableEnumChecker") // The columns never change.
public enum ColumnarTable {
    LINKS("link", LinkWindow.getDefaultInstance(), Results.LINKS_FIELD_NUMBER, "device", Map.of()),
    PORTS(
            "port",
            PortWindow.getDefaultInstance(),
            Results.PORTS_FIELD_NUMBER,
            "device",
            Map.of(
                    "offered_bps",
                    "out_bps",
                    "credit_bps",
                    "out_bps",
                    "wait_ns",
                    "p99_ns",
                    "p50_ns",
                    "p99_ns",
                    "p999_ns",
                    "p99_ns")),
    VOQS(
            "voq",
            VoqWindow.getDefaultInstance(),
            Results.VOQS_FIELD_NUMBER,
            "egress_device",
            Map.of("offered_bps", "drained_bps", "credit_bps", "drained_bps"));

    /** What hosts send, from {@code port_windows}. A query of a view reads all of that view's arrays. */
    public static final String PORT_INTAKE = "port_intake";

    private final String subject;
    private final MessageColumns columns;
    private final int field;
    private final String owner;
    private final Map<String, String> bases;

    ColumnarTable(String subject, Message prototype, int field, String owner, Map<String, String> bases) {
        this.subject = subject;
        this.columns = new MessageColumns(prototype);
        this.field = field;
        this.owner = owner;
        this.bases = bases;
    }

    public String view() {
        return subject + "_windows";
    }

    public String table() {
        return subject + "_columns" + Schema.TABLE_SUFFIX;
    }

    /** Where 0.1.0 kept a row for each. The view reads it too, until its last row has expired. */
    public String rowTable() {
        return view() + Schema.TABLE_SUFFIX;
    }

    public MessageColumns columns() {
        return columns;
    }

    /** The number of the field of {@link Results} that holds its rows. */
    public int field() {
        return field;
    }

    /** The column that names the device, and is no array. */
    public String owner() {
        return owner;
    }

    /** The column that this one is stored as a ratio to. */
    public @Nullable Column base(Column column) {
        String base = column.isBound() ? column.name().replaceFirst("_[a-z]+$", "") : bases.get(column.name());
        return columns.columns().stream()
                .filter(other -> other.name().equals(base))
                .findAny()
                .orElse(null);
    }

    /** Takes the columns of the {@link #rowTable}, which are none where the store has no such table. */
    List<String> statements(Set<String> rowColumns) {
        List<Column> arrays = columns.columns().stream()
                .filter(column -> !column.name().equals(owner))
                .toList();
        List<String> declared = new ArrayList<>(List.of(
                "time DateTime64(9, 'UTC') CODEC(Delta, ZSTD)",
                "window_ns Int64 CODEC(ZSTD)",
                owner + " LowCardinality(String)",
                "part UInt32 CODEC(ZSTD)"));
        arrays.forEach(column -> declared.add(declaration(column, arrays.get(0))));
        String key = "fabric, run, toStartOfTenMinutes(time), " + owner;
        List<String> statements = new ArrayList<>(TableClauses.create(
                table(),
                declared,
                "ENGINE = ReplacingMergeTree PRIMARY KEY (" + key + ") ORDER BY (" + key + ", time, part) "
                        + TableClauses.of(Retention.Tier.RAW, "index_granularity = 128, ")));
        statements.add("ALTER TABLE " + table() + " ADD INDEX IF NOT EXISTS by_time time TYPE minmax");
        statements.add(view(view(), columns.columns(), rowColumns));
        if (this == PORTS) {
            statements.add(view(
                    PORT_INTAKE,
                    columns.columns().stream()
                            .filter(column -> Set.of(owner, "port", "in_bps").contains(column.name()))
                            .toList(),
                    rowColumns));
        }
        return statements;
    }

    /**
     * A subquery like the view, of some columns, over the stored rows that a condition picks. It reads no other row's
     * arrays, where the view's FINAL would read those of all ten minutes around them.
     */
    public String unfold(Collection<String> names, String condition) {
        List<Column> wanted = columns.columns().stream()
                .filter(column ->
                        names.contains(column.name()) && !column.name().equals(owner))
                .toList();
        List<String> arrays = wanted.stream()
                .flatMap(column -> Stream.iterate(column, Objects::nonNull, this::base))
                .map(Column::name)
                .distinct()
                .toList();
        return "(SELECT %s, %s FROM (SELECT %1$s, %s FROM %s WHERE %s LIMIT 1 BY %1$s, part) AS t ARRAY JOIN %s)"
                .formatted(
                        owner,
                        wanted.stream()
                                .map(column -> unfolded(column) + " AS " + Sql.name(column.name()))
                                .collect(Collectors.joining(", ")),
                        arrays.stream().map(Sql::name).collect(Collectors.joining(", ")),
                        table(),
                        condition,
                        arrays.stream().map("t.`%1$s` AS `%1$s_`"::formatted).collect(Collectors.joining(", ")));
    }

    private String view(String name, List<Column> shown, Set<String> rowColumns) {
        return "CREATE OR REPLACE VIEW " + name + " AS "
                + select(shown, column -> column.name().equals(owner) ? owner : unfolded(column)) + " FROM " + table()
                + " AS t FINAL ARRAY JOIN "
                + shown.stream()
                        .filter(column -> !column.name().equals(owner))
                        .map(column -> "t.%s AS `%s_`".formatted(Sql.name(column.name()), column.name()))
                        .collect(Collectors.joining(", "))
                + (rowColumns.isEmpty()
                        ? ""
                        : " UNION ALL "
                                + select(
                                        shown,
                                        column -> rowColumns.contains(column.name())
                                                ? Sql.name(column.name())
                                                : "defaultValueOfTypeName('" + column.type() + "')")
                                + " FROM " + rowTable() + " FINAL");
    }

    private static String select(List<Column> shown, Function<Column, String> value) {
        return "SELECT fabric, run, time, window_ns, "
                + shown.stream()
                        .map(column -> value.apply(column) + " AS " + Sql.name(column.name()))
                        .collect(Collectors.joining(", "));
    }

    /** In rows that were stored before a field was added, its array is as long as the first one, and says nothing. */
    private static String declaration(Column column, Column first) {
        FieldDescriptor.JavaType type = column.field().getJavaType();
        String item = type == FieldDescriptor.JavaType.STRING
                ? "String"
                : type == FieldDescriptor.JavaType.ENUM
                        ? "UInt8"
                        : column.type().contains("64") ? "Float64" : "Float32";
        String absent = item.equals("String")
                ? "''"
                : item.equals("UInt8") || !column.type().startsWith("Nullable") ? "0" : "nan";
        return Sql.name(column.name()) + " Array(" + item + ")"
                + (column.equals(first)
                        ? ""
                        : " DEFAULT arrayWithConstant(length(%s), %s)".formatted(Sql.name(first.name()), absent))
                + " CODEC(ZSTD)";
    }

    private String unfolded(Column column) {
        String item = "`" + column.name() + "_`";
        return switch (column.field().getJavaType()) {
            case STRING -> item;
            case ENUM ->
                column.field().getEnumType().getValues().stream()
                        .map(value -> column.isOfEstimate() && value.getNumber() == 0
                                ? "''"
                                : "'" + value.getName().toLowerCase(Locale.ROOT) + "'")
                        .collect(Collectors.joining(", ", "[", "][" + item + " + 1]"));
            default ->
                column.type().startsWith("Nullable")
                        ? "CAST(if(isNaN(%s), NULL, %s) AS %s)"
                                .formatted(
                                        item,
                                        column.type().contains("Float")
                                                ? number(column)
                                                : "ifNotFinite(" + item + ", 0)",
                                        column.type())
                        : "CAST(%s AS %s)".formatted(item, column.type());
        };
    }

    private String number(Column column) {
        Column base = base(column);
        return "`" + column.name() + "_`"
                + (base == null ? "" : " * if(`%s_` > 0, %s, 1)".formatted(base.name(), number(base)));
    }
}
