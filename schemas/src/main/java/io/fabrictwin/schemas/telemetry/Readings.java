package io.fabrictwin.schemas.telemetry;

import io.fabrictwin.schemas.catalogue.FixedPoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A frame's readings of one kind: a row for each name and device time, and a column for each metric. A name has several
 * rows where its values carry different times. Immutable.
 */
public final class Readings {
    private static final List<Readings> EMPTY = Arrays.stream(Kind.values())
            .map(kind -> new Readings(kind, List.of(), new long[0], new Column[Metric.ALL.size()], List.of()))
            .toList();

    private final Kind kind;
    private final List<String> names;
    private final long[] timesNs;
    private final @Nullable Column[] columns;
    private final List<String> gone;

    Readings(Kind kind, List<String> names, long[] timesNs, @Nullable Column[] columns, List<String> gone) {
        this.kind = kind;
        this.names = names;
        this.timesNs = timesNs;
        this.columns = columns;
        this.gone = gone;
    }

    static Readings empty(Kind kind) {
        return EMPTY.get(kind.id());
    }

    public Kind kind() {
        return kind;
    }

    public int rows() {
        return names.size();
    }

    List<String> names() {
        return names;
    }

    public String name(int row) {
        return names.get(row);
    }

    /** The row's time by the device's clock, in Unix nanoseconds. */
    public long timeNs(int row) {
        return timesNs[row];
    }

    /** Whether any row has this metric. */
    public boolean has(Metric metric) {
        return columns[metric.id()] != null;
    }

    public boolean has(int row, Metric metric) {
        Column column = columns[metric.id()];
        return column != null && column.present().get(row);
    }

    /** An unsigned number, or a {@link FixedPoint} one. Only for a value that the row {@linkplain #has(int, Metric) has}. */
    public long number(int row, Metric metric) {
        return column(metric).number(row);
    }

    /** A new array with a number for each row, and 0 where the row lacks the metric. */
    public long[] numbers(Metric metric) {
        return has(metric) ? column(metric).copyNumbers(rows()) : new long[rows()];
    }

    /** Only for a text metric that the row {@linkplain #has(int, Metric) has}. */
    public String text(int row, Metric metric) {
        return column(metric).text(row);
    }

    /** Names that the device says no longer exist. They are removed before the rows apply. */
    public List<String> gone() {
        return gone;
    }

    public int valueCount() {
        int count = 0;
        for (Column column : columns) {
            count += column == null ? 0 : column.present().cardinality();
        }
        return count;
    }

    /** The same readings under other names. */
    public Readings renamed(UnaryOperator<String> rename) {
        return new Readings(
                kind,
                names.stream().map(rename).toList(),
                timesNs,
                columns,
                gone.stream().map(rename).toList());
    }

    /** The same readings with other values of a text metric, given by row. */
    public Readings withTexts(Metric metric, IntFunction<String> texts) {
        Column replaced = new Column(metric, rows());
        column(metric).present().stream().forEach(row -> replaced.set(row, texts.apply(row)));
        @Nullable Column[] all = columns.clone();
        all[metric.id()] = replaced;
        return new Readings(kind, names, timesNs, all, gone);
    }

    /** A value as a sample table spells it. */
    public String format(int row, Metric metric) {
        return switch (metric.type()) {
            case TEXT -> text(row, metric);
            case DECIMAL -> FixedPoint.format(number(row, metric));
            case COUNTER, LEVEL, FLAG -> Long.toUnsignedString(number(row, metric));
        };
    }

    Column column(Metric metric) {
        return Objects.requireNonNull(columns[metric.id()], metric.label());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Readings that
                && kind == that.kind
                && names.equals(that.names)
                && gone.equals(that.gone)
                && Arrays.equals(timesNs, 0, rows(), that.timesNs, 0, rows())
                && Metric.ALL.stream().allMatch(metric -> sameColumn(metric, that));
    }

    private boolean sameColumn(Metric metric, Readings that) {
        if (!has(metric) || !that.has(metric)) {
            return has(metric) == that.has(metric);
        }
        return column(metric).present().equals(that.column(metric).present())
                && column(metric).present().stream()
                        .allMatch(row -> format(row, metric).equals(that.format(row, metric)));
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, names, gone);
    }

    @Override
    public String toString() {
        return kind.label() + "[" + rows() + " rows, " + valueCount() + " values]";
    }
}
