package io.fabrictwin.analytics.store;

import java.nio.ByteBuffer;

/** One column of a {@link NativeBlock}, gathered from RowBinary. Not thread-safe. */
@SuppressWarnings("ByteBufferBackingArray") // Rows come in a buffer that wraps a whole array.
final class NativeColumn {
    private static final long DICTIONARY_VERSION = 1;
    /** Says that indexes have 32 bits, and that the block brings its own dictionary. */
    private static final long OWN_DICTIONARY = 2 | 1 << 9 | 1 << 10;

    private static final byte[] ZEROS = new byte[Long.BYTES];

    private final String name;
    private final String declared;
    private final ColumnType type;
    private final int width;
    private final boolean indexed;

    /** For each row: whether it is NULL, where its array ends, or its index into the dictionary. */
    private final RowBuffer marks = new RowBuffer();

    private final RowBuffer values = new RowBuffer();
    private final TextDictionary dictionary = new TextDictionary();
    private long items;

    NativeColumn(String name, String declared) {
        this.name = name;
        this.declared = declared;
        type = ColumnType.parse(declared);
        width = type.scalar().bytes;
        indexed = declared.equals("LowCardinality(String)");
    }

    /** Reads this column's value of one row. */
    void take(ByteBuffer in) {
        if (indexed) {
            int from = in.position();
            marks.int32(dictionary.indexOf(in.array(), from, skipText(in)));
        } else if (type.array()) {
            int length = length(in);
            items += length;
            marks.int64(items);
            for (int item = 0; item < length; item++) {
                copy(in);
            }
        } else if (!type.nullable()) {
            copy(in);
        } else if (in.get() == 0) {
            marks.int8(0);
            copy(in);
        } else {
            marks.int8(1);
            values.append(ZEROS, 0, Math.max(1, width));
        }
    }

    /** Writes the column, and is then empty. */
    void moveTo(RowBuffer block, int rows) {
        block.text(name).text(declared);
        if (indexed) {
            block.int64(DICTIONARY_VERSION).int64(OWN_DICTIONARY).int64(dictionary.size());
            block.append(dictionary.texts()).int64(rows).append(marks);
        } else {
            block.append(marks).append(values);
        }
        marks.clear();
        values.clear();
        dictionary.clear();
        items = 0;
    }

    private void copy(ByteBuffer in) {
        switch (width) {
            case 1 -> values.int8(in.get());
            case 2 -> values.int16(in.getShort());
            case 4 -> values.int32(in.getInt());
            case 8 -> values.int64(in.getLong());
            default -> {
                int from = in.position();
                values.append(in.array(), from, skipText(in));
            }
        }
    }

    /** Returns where the text ends. */
    private static int skipText(ByteBuffer in) {
        int length = length(in);
        return in.position(in.position() + length).position();
    }

    private static int length(ByteBuffer in) {
        int length = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get();
            length |= (next & 0x7f) << shift;
            if (next >= 0) {
                return length;
            }
        }
    }
}
