package io.fabrictwin.collectors.gnmi.state;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A part of a box that has names of its own, as each of SONiC's ASICs has. Most boxes are one namespace. */
final class Namespace {
    /** Empty for the box as a whole. */
    final String chip;

    private final Map<String, Map<String, String>> tables = new HashMap<>();
    private final int maxRows;

    Namespace(String chip, int maxRows) {
        this.chip = chip;
        this.maxRows = maxRows;
    }

    /** Returns whether that is news. */
    boolean define(String table, String key, String value) {
        Map<String, String> rows = tables.computeIfAbsent(table, unused -> new HashMap<>());
        return (rows.size() < maxRows || rows.containsKey(key)) && !value.equals(rows.put(key, value));
    }

    @Nullable
    String lookUp(String table, String key) {
        return tables.getOrDefault(table, Map.of()).get(key);
    }

    Set<String> keysOf(String table) {
        return new TreeSet<>(tables.getOrDefault(table, Map.of()).keySet());
    }

    void clearTables() {
        tables.clear();
    }
}
