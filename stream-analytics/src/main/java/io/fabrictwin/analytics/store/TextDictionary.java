package io.fabrictwin.analytics.store;

import java.util.Arrays;

/** Numbers encoded texts in the order of their first use, with no object for each. Not thread-safe. */
final class TextDictionary {
    private final RowBuffer texts = new RowBuffer();

    /** Text i lies from bound i up to the next. */
    private int[] bounds = new int[33];

    /** An open-addressed table of indexes plus one, at most half full. */
    private int[] table = new int[64];

    private int size;
    private int last;

    int indexOf(byte[] bytes, int from, int to) {
        // Most rows repeat the text of the row before.
        if (last < size && holds(last, bytes, from, to)) {
            return last;
        }
        int slot = slot(bytes, from, to);
        last = table[slot] - 1;
        if (last < 0) {
            last = size++;
            table[slot] = size;
            bounds[size] = texts.append(bytes, from, to).size();
            if (2 * size == table.length) {
                grow();
            }
        }
        return last;
    }

    int size() {
        return size;
    }

    RowBuffer texts() {
        return texts;
    }

    void clear() {
        texts.clear();
        Arrays.fill(table, 0);
        size = 0;
    }

    /** The text's slot, or the free one where it belongs. */
    private int slot(byte[] bytes, int from, int to) {
        int hash = 0;
        for (int i = from; i < to; i++) {
            hash = (hash + bytes[i]) * 0x9E3779B1;
        }
        int slot = hash >>> Integer.numberOfLeadingZeros(table.length - 1);
        while (table[slot] != 0 && !holds(table[slot] - 1, bytes, from, to)) {
            slot = (slot + 1) & (table.length - 1);
        }
        return slot;
    }

    private boolean holds(int index, byte[] bytes, int from, int to) {
        return Arrays.equals(bytes, from, to, texts.array(), bounds[index], bounds[index + 1]);
    }

    private void grow() {
        bounds = Arrays.copyOf(bounds, table.length + 1);
        table = new int[2 * table.length];
        for (int index = 0; index < size; index++) {
            table[slot(texts.array(), bounds[index], bounds[index + 1])] = index + 1;
        }
    }
}
