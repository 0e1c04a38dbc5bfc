package io.fabrictwin.formats.recording;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.NumberCoding;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns each number of a frame into its zigzagged difference from the last number of the same series, or back. A
 * counter's step is much shorter than its total, and a steady level becomes zero. Writer and reader each keep one. */
final class FrameDeltas implements NumberCoding {
    /** A writer starts afresh past this many remembered rows, which bounds both its memory and a reader's. */
    private static final int FULL_ROWS = 1 << 20;

    private record Key(String device, Kind kind) {}

    private final boolean toDifferences;
    private final Map<Key, Series> tables = new HashMap<>();
    private int rows;

    private FrameDeltas(boolean toDifferences) {
        this.toDifferences = toDifferences;
    }

    static FrameDeltas toDifferences() {
        return new FrameDeltas(true);
    }

    static FrameDeltas toTotals() {
        return new FrameDeltas(false);
    }

    boolean isFull() {
        return rows >= FULL_ROWS;
    }

    void clear() {
        tables.clear();
        rows = 0;
    }

    @Override
    public Table table(String device, Kind kind, List<String> names) {
        Series series = tables.computeIfAbsent(new Key(device, kind), unused -> new Series());
        rows += series.locate(names);
        if (rows > 2 * FULL_ROWS) {
            throw new IllegalArgumentException("more than " + 2 * FULL_ROWS + " rows depend on each other");
        }
        return series;
    }

    /** The last numbers of one device's rows of one kind. */
    private final class Series implements Table {
        final Map<String, Integer> slotByName = new HashMap<>();
        final long[][] lastByMetric = new long[Metric.ALL.size()][0];
        List<String> names = List.of();
        int[] slots = {};
        /** Returns how many names are new. */
        int locate(List<String> next) {
            int before = slotByName.size();
            if (!next.equals(names)) {
                slots = next.stream()
                        .mapToInt(name -> slotByName.computeIfAbsent(name, unused -> slotByName.size()))
                        .toArray();
            }
            names = next;
            return slotByName.size() - before;
        }

        @Override
        public void apply(Metric metric, BitSet present, long[] numbers) {
            if (lastByMetric[metric.id()].length < slotByName.size()) {
                lastByMetric[metric.id()] = Arrays.copyOf(lastByMetric[metric.id()], slotByName.size() * 5 / 4);
            }
            long[] last = lastByMetric[metric.id()];
            for (int row = 0; row < slots.length; row++) {
                if (present.get(row)) {
                    long total = toDifferences
                            ? numbers[row]
                            : last[slots[row]] + CodedInputStream.decodeZigZag64(numbers[row]);
                    numbers[row] = toDifferences ? CodedOutputStream.encodeZigZag64(total - last[slots[row]]) : total;
                    last[slots[row]] = total;
                }
            }
        }
    }
}
