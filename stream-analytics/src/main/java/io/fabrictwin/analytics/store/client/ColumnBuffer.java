package io.fabrictwin.analytics.store.client;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One column of a {@link ColumnBlock}, in ClickHouse's Native format. Not thread-safe. */
public final class ColumnBuffer {
    private static final Pattern DECLARATION = Pattern.compile("(Array\\()?(LowCardinality\\()?(Nullable\\()?(\\w+).*");
    private static final long DICTIONARY_VERSION = 1;

    /** Says that indexes have 32 bits, and that the block brings its own dictionary. */
    private static final long OWN_DICTIONARY = 2 | 1 << 9 | 1 << 10;

    private final String name;
    private final String declared;
    private final boolean indexed;
    private final boolean nullable;

    /** Of one value; 0 for text. */
    private final int width;

    /** For each row: whether it is NULL, where its array ends, or its index into the dictionary. */
    private final RowBuffer marks = new RowBuffer();

    private final RowBuffer values = new RowBuffer();
    private final Map<String, Integer> dictionary = new HashMap<>();
    private long items;

    ColumnBuffer(String name, String declared) {
        Matcher type = DECLARATION.matcher(declared);
        if (!type.matches()) {
            throw new IllegalArgumentException(declared);
        }
        this.name = name;
        this.declared = declared;
        indexed = type.group(2) != null;
        nullable = type.group(3) != null;
        width = switch (type.group(4)) {
            case "String" -> 0;
            case "Bool" -> 1;
            case "Decimal" -> Long.BYTES;
            default -> Integer.parseInt(type.group(4).replaceAll("\\D", "")) / Byte.SIZE;
        };
    }

    public void add(long number) {
        present();
        switch (width) {
            case 1 -> values.int8((int) number);
            case 2 -> values.int16((int) number);
            case 4 -> values.int32((int) number);
            default -> values.int64(number);
        }
    }

    /** For a column of 64 bits that is never NULL. */
    public void addAll(long[] numbers) {
        items += numbers.length;
        values.int64s(numbers);
    }

    /** For a column of floats that is never NULL. */
    public void addAll(double[] numbers, int count) {
        items += count;
        values.floats(numbers, count, width);
    }

    /** What is not finite is NULL, where the column can say so. */
    public void add(double number) {
        if (nullable && !Double.isFinite(number)) {
            addAbsent();
        } else if (width == Float.BYTES) {
            present().float32(number);
        } else {
            present().float64(number);
        }
    }

    /** Adds a text for each of the next rows. */
    public void add(String text, int rows) {
        if (indexed) {
            Integer index = dictionary.get(text);
            if (index == null) {
                index = dictionary.size();
                dictionary.put(text, index);
                values.text(text);
            }
            for (int row = 0; row < rows; row++) {
                marks.int32(index);
            }
        } else {
            for (int row = 0; row < rows; row++) {
                present().text(text);
            }
        }
    }

    /** For a column with no dictionary. */
    public void addUtf8(byte[] bytes, int from, int to) {
        present().length(to - from).append(bytes, from, to);
    }

    /** NULL where the column can say so, and else empty or zero. */
    public void addAbsent() {
        if (indexed) {
            add("", 1);
            return;
        }
        if (nullable) {
            marks.int8(1);
        }
        for (int i = 0; i < Math.max(1, width); i++) {
            values.int8(0);
        }
    }

    /** Makes the values that were added since the last call one row's array. */
    public void endArray() {
        marks.int64(items);
    }

    int size() {
        return marks.size() + values.size();
    }

    Stream<RowBuffer> encoded(int rows) {
        RowBuffer head = new RowBuffer().text(name).text(declared);
        return indexed
                ? Stream.of(
                        head.int64(DICTIONARY_VERSION).int64(OWN_DICTIONARY).int64(dictionary.size()),
                        values,
                        new RowBuffer().int64(rows),
                        marks)
                : Stream.of(head, marks, values);
    }

    void clear() {
        marks.clear();
        values.clear();
        dictionary.clear();
        items = 0;
    }

    private RowBuffer present() {
        items++;
        if (nullable) {
            marks.int8(0);
        }
        return values;
    }
}
