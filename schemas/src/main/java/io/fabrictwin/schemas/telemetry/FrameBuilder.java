package io.fabrictwin.schemas.telemetry;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gathers one device's readings into frames. A later value for the same name, time and metric replaces the earlier one.
 * Reusable after {@link #build}; not thread-safe.
 */
public final class FrameBuilder {
    /** A producer builds a frame once it {@linkplain #isFull() holds this many rows}, to stay within a Kafka record. */
    public static final int FULL_ROWS = 4096;

    private final String device;
    private final Map<Kind, Table> tables = new EnumMap<>(Kind.class);
    private int rows;

    public FrameBuilder(String device) {
        this.device = device;
    }

    public FrameBuilder put(Kind kind, String name, long timeNs, Metric metric, long unsignedValue) {
        check(kind, metric, metric.type() != Metric.Type.TEXT);
        Table table = table(kind);
        int row = table.row(name, timeNs);
        table.column(metric).set(row, unsignedValue);
        return this;
    }

    public FrameBuilder put(Kind kind, String name, long timeNs, Metric metric, String text) {
        check(kind, metric, metric.type() == Metric.Type.TEXT);
        Table table = table(kind);
        int row = table.row(name, timeNs);
        table.column(metric).set(row, text);
        return this;
    }

    /** Notes that the device deleted a port, link or VOQ. Build first where the name has rows from before that. */
    public FrameBuilder gone(Kind kind, String name) {
        table(kind).gone.add(name);
        rows++;
        return this;
    }

    public boolean isEmpty() {
        return rows == 0;
    }

    public boolean isFull() {
        return rows >= FULL_ROWS;
    }

    /** Returns what was gathered, and starts afresh. */
    public Frame build(String collector, long arrivalNs) {
        List<Readings> built = new ArrayList<>(tables.size());
        tables.forEach((kind, table) ->
                built.add(new Readings(kind, table.names, table.timesNs, table.columns, List.copyOf(table.gone))));
        tables.clear();
        rows = 0;
        return new Frame(collector, arrivalNs, device, built);
    }

    private static void check(Kind kind, Metric metric, boolean typeFits) {
        if (!typeFits || !metric.appliesTo(kind)) {
            throw new IllegalArgumentException("a " + kind.label() + " has no " + metric.label() + " of that type");
        }
    }

    private Table table(Kind kind) {
        Table table = tables.get(kind);
        if (table == null) {
            table = new Table();
            tables.put(kind, table);
        }
        return table;
    }

    private final class Table {
        final List<String> names = new ArrayList<>();
        final List<String> gone = new ArrayList<>();
        final Map<String, Integer> latestRow = new HashMap<>();
        final @Nullable Column[] columns = new Column[Metric.ALL.size()];
        long[] timesNs = new long[16];

        int row(String name, long timeNs) {
            int last = names.size() - 1;
            if (last >= 0 && timesNs[last] == timeNs && names.get(last).equals(name)) {
                return last;
            }
            Integer known = latestRow.get(name);
            if (known != null && timesNs[known] == timeNs) {
                return known;
            }
            int row = last + 1;
            if (row == timesNs.length) {
                timesNs = Arrays.copyOf(timesNs, 2 * row);
            }
            timesNs[row] = timeNs;
            names.add(name);
            latestRow.put(name, row);
            rows++;
            return row;
        }

        Column column(Metric metric) {
            Column column = columns[metric.id()];
            if (column == null) {
                column = new Column(metric, timesNs.length);
                columns[metric.id()] = column;
            }
            return column;
        }
    }
}
