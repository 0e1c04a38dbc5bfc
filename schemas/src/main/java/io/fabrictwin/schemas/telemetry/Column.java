package io.fabrictwin.schemas.telemetry;

import io.fabrictwin.schemas.catalogue.Metric;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One metric's values, by row. Never changed once it is part of {@link Readings}. */
final class Column {
    private static final long[] NO_NUMBERS = {};
    private static final String[] NO_TEXTS = {};

    private final BitSet present;
    private long[] numbers = NO_NUMBERS;
    private @Nullable String[] texts = NO_TEXTS;

    Column(BitSet present, long[] numbers) {
        this.present = present;
        this.numbers = numbers;
    }

    Column(Metric metric, int expectedRows) {
        present = new BitSet();
        if (metric.type() == Metric.Type.TEXT) {
            texts = new String[expectedRows];
        } else {
            numbers = new long[expectedRows];
        }
    }

    void set(int row, long number) {
        if (row >= numbers.length) {
            numbers = Arrays.copyOf(numbers, 2 * row + 1);
        }
        numbers[row] = number;
        present.set(row);
    }

    void set(int row, String text) {
        if (row >= texts.length) {
            texts = Arrays.copyOf(texts, 2 * row + 1);
        }
        texts[row] = text;
        present.set(row);
    }

    BitSet present() {
        return present;
    }

    long[] copyNumbers(int rows) {
        return Arrays.copyOf(numbers, rows);
    }

    long number(int row) {
        return numbers[row];
    }

    String text(int row) {
        return Objects.requireNonNull(texts[row]);
    }
}
