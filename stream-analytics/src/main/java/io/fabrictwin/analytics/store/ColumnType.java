package io.fabrictwin.analytics.store;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The type of a column that holds a message's field. For an array, {@code nullable} is false. */
record ColumnType(Scalar scalar, boolean nullable, boolean array) {
    private static final Pattern DECLARATION =
            Pattern.compile("(Array\\()?(?:LowCardinality\\()?(Nullable\\()?(\\w+).*");

    enum Scalar {
        STRING(0),
        BOOL(1),
        UINT16(2),
        UINT32(4),
        UINT64(8),
        INT64(8),
        DATETIME64(8),
        FLOAT32(4),
        FLOAT64(8);

        /** Of one value; 0 where that varies. */
        final int bytes;

        Scalar(int bytes) {
            this.bytes = bytes;
        }
    }

    static ColumnType parse(String declared) {
        Matcher type = DECLARATION.matcher(declared);
        if (!type.matches()) {
            throw new IllegalArgumentException(declared);
        }
        return new ColumnType(
                Scalar.valueOf(type.group(3).toUpperCase(Locale.ROOT)), type.group(2) != null, type.group(1) != null);
    }
}
