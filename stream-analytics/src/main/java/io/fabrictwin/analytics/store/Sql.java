package io.fabrictwin.analytics.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.schemas.telemetry.Scope;
import java.util.Collection;
import java.util.HexFormat;
import java.util.stream.Collectors;

/** Puts values into SQL, so that text stays text. */
final class Sql {
    private Sql() {}

    /** A parameter that is an instant. */
    record Time(long unixNs) {}

    /** Replaces each {@code ?}. A {@link Scope} becomes the condition that selects it. */
    static String bind(String sql, Object... parameters) {
        if (parameters.length == 0) {
            return sql;
        }
        String[] parts = sql.split("\\?", -1);
        if (parts.length != parameters.length + 1) {
            throw new IllegalArgumentException(parameters.length + " parameters for " + sql);
        }
        StringBuilder bound = new StringBuilder(parts[0]);
        for (int i = 0; i < parameters.length; i++) {
            bound.append(literal(parameters[i])).append(parts[i + 1]);
        }
        return bound.toString();
    }

    static String name(String column) {
        return '`' + column + '`';
    }

    private static String literal(Object value) {
        if (value instanceof Long || value instanceof Integer) {
            return value.toString();
        } else if (value instanceof Time time) {
            return "fromUnixTimestamp64Nano(toInt64(" + time.unixNs() + "), 'UTC')";
        } else if (value instanceof Scope scope) {
            return "fabric = " + literal(scope.fabric()) + " AND run = " + literal(scope.run());
        } else if (value instanceof TimeRange range) {
            return "time > " + literal(new Time(range.fromNs())) + " AND time <= " + literal(new Time(range.toNs()));
        } else if (value instanceof Collection<?> items) {
            return items.stream().map(Sql::literal).collect(Collectors.joining(", ", "[", "]"));
        }
        // All but plain characters go as hexadecimal escapes, which neither the driver nor the server can misread.
        StringBuilder text = new StringBuilder("'");
        for (byte b : ((String) value).getBytes(UTF_8)) {
            if (b > 0 && (Character.isLetterOrDigit(b) || b == '-' || b == '_' || b == '|' || b == '.')) {
                text.append((char) b);
            } else {
                text.append("\\x").append(HexFormat.of().toHexDigits(b));
            }
        }
        return text.append('\'').toString();
    }
}
