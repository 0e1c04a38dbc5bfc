package io.fabrictwin.formats.table;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One row of a sample table.
 *
 * @param text null for a metric that is a number
 */
record Sample(
        long timeNs,
        String device,
        Kind kind,
        String name,
        Metric metric,
        long number,
        @Nullable String text,
        long line) {
    /** What a sample is a reading of. */
    record Series(String device, Kind kind, String name, Metric metric) {}

    /** Samples, one after another. */
    interface Source {
        /** Returns null at the end. */
        @Nullable
        Sample next() throws IOException;

        static Source of(List<Sample> samples) {
            Iterator<Sample> each = samples.iterator();
            return () -> each.hasNext() ? each.next() : null;
        }

        /** Each source to its end. One that has ended is let go. */
        static Source concat(List<Source> sources) {
            Queue<Source> left = new ArrayDeque<>(sources);
            return () -> {
                Sample next = null;
                while (!left.isEmpty() && (next = left.element().next()) == null) {
                    left.remove();
                }
                return next;
            };
        }
    }

    Series series() {
        return new Series(device, kind, name, metric);
    }

    /** About what it holds of the heap. */
    int heapBytes() {
        return 96 + 2 * (name.length() + (text == null ? 0 : text.length()));
    }
}
