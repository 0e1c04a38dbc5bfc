package io.fabrictwin.analytics.store;

import com.google.protobuf.Descriptors.EnumValueDescriptor;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The type of a column that holds a message's field. For an array, {@code nullable} is false. */
record ColumnType(Scalar scalar, boolean nullable, boolean array) {
    private static final Pattern DECLARATION =
            Pattern.compile("(Array\\()?(?:LowCardinality\\()?(Nullable\\()?(\\w+).*");

    enum Scalar {
        STRING,
        BOOL,
        UINT16,
        UINT32,
        UINT64,
        INT64,
        DATETIME64,
        FLOAT32,
        FLOAT64
    }

    static ColumnType parse(String declared) {
        Matcher type = DECLARATION.matcher(declared);
        if (!type.matches()) {
            throw new IllegalArgumentException(declared);
        }
        return new ColumnType(
                Scalar.valueOf(type.group(3).toUpperCase(Locale.ROOT)), type.group(2) != null, type.group(1) != null);
    }

    /** An absent value is NULL where the column can say so, and else empty or zero. */
    void write(@Nullable Object value, RowBuffer out) {
        if (array) {
            List<?> items = value == null ? List.of() : (List<?>) value;
            out.length(items.size());
            items.forEach(item -> writeScalar(item, out));
        } else if (!nullable) {
            writeScalar(value != null ? value : scalar == Scalar.STRING ? "" : (Object) 0, out);
        } else if (value == null || (value instanceof Double number && !Double.isFinite(number))) {
            out.int8(1);
        } else {
            writeScalar(value, out.int8(0));
        }
    }

    private void writeScalar(Object value, RowBuffer out) {
        switch (scalar) {
            case STRING ->
                out.text(
                        value instanceof EnumValueDescriptor constant
                                ? constant.getName().toLowerCase(Locale.ROOT)
                                : (String) value);
            case BOOL -> out.int8(Boolean.TRUE.equals(value) ? 1 : 0);
            case UINT16 -> out.int16(((Number) value).intValue());
            case UINT32 -> out.int32(((Number) value).intValue());
            case UINT64, INT64, DATETIME64 -> out.int64(((Number) value).longValue());
            case FLOAT32 -> out.float32(((Number) value).doubleValue());
            case FLOAT64 -> out.float64(((Number) value).doubleValue());
        }
    }
}
