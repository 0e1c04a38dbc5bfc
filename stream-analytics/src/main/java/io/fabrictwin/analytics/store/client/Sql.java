package io.fabrictwin.analytics.store.client;

import io.fabrictwin.schemas.telemetry.Scope;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A statement with its values, which the server binds: text stays text. */
public record Sql(String text, Map<String, Object> values) {
    /** A parameter that is an instant. */
    public record Time(long unixNs) {}

    /** Each {@code ?} takes a parameter. A {@link Scope} or a {@link TimeRange} becomes the condition that selects it. */
    static Sql of(String sql, Object... parameters) {
        Map<String, Object> values = new HashMap<>();
        if (parameters.length == 0) {
            return new Sql(sql, values);
        }
        String[] parts = sql.split("\\?", -1);
        if (parts.length != parameters.length + 1) {
            throw new IllegalArgumentException(parameters.length + " parameters for " + sql);
        }
        StringBuilder text = new StringBuilder(parts[0]);
        for (int i = 0; i < parameters.length; i++) {
            text.append(placeholder(parameters[i], values)).append(parts[i + 1]);
        }
        return new Sql(text.toString(), values);
    }

    public static String name(String column) {
        return '`' + column + '`';
    }

    private static String placeholder(Object value, Map<String, Object> values) {
        if (value instanceof Long || value instanceof Integer) {
            return value.toString();
        } else if (value instanceof Time time) {
            return "fromUnixTimestamp64Nano(toInt64(" + time.unixNs() + "), 'UTC')";
        } else if (value instanceof Scope scope) {
            return "fabric = " + placeholder(scope.fabric(), values) + " AND run = " + placeholder(scope.run(), values);
        } else if (value instanceof TimeRange range) {
            return "time > " + placeholder(new Time(range.fromNs()), values) + " AND time <= "
                    + placeholder(new Time(range.toNs()), values);
        }
        String name = "p" + values.size();
        values.put(name, value instanceof Collection<?> texts ? List.copyOf(texts) : (String) value);
        return "{" + name + (value instanceof Collection ? ":Array(String)}" : ":String}");
    }
}
