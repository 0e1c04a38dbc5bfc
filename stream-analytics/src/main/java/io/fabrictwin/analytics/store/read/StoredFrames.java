package io.fabrictwin.analytics.store.read;

import io.fabrictwin.analytics.store.client.RowStream;
import io.fabrictwin.analytics.store.schema.ReadingTables;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts the rows of the tables of readings together again: a frame for each collector, device and arrival. */
final class StoredFrames {
    /** Follows the arrival. What was deleted comes first, since a frame's deletions apply before its rows. */
    static final String ORDER = "collector, device, present != 0, device_time, name, present";

    private record Key(long arrivalNs, String collector, String device) {
        static final Comparator<Key> ORDER = Comparator.comparingLong(Key::arrivalNs)
                .thenComparing(Key::collector)
                .thenComparing(Key::device);
    }

    private final List<Rows> tables = new ArrayList<>();

    StoredFrames(Map<Kind, RowStream> streams) throws IOException {
        for (Map.Entry<Kind, RowStream> stream : streams.entrySet()) {
            Rows rows = new Rows(stream.getKey(), stream.getValue());
            rows.readKey();
            tables.add(rows);
        }
    }

    static String select(Kind kind) {
        return "SELECT arrival, collector, device, name, device_time, present, "
                + Metric.of(kind).stream().map(Metric::label).collect(Collectors.joining(", "))
                + " FROM " + ReadingTables.table(kind) + " FINAL";
    }

    @Nullable
    Frame next() throws IOException {
        Key key = tables.stream()
                .map(rows -> rows.key)
                .filter(Objects::nonNull)
                .min(Key.ORDER)
                .orElse(null);
        if (key == null) {
            return null;
        }
        FrameBuilder frame = new FrameBuilder(key.device());
        for (Rows rows : tables) {
            while (key.equals(rows.key) && !frame.isFull()) {
                rows.readInto(frame);
            }
        }
        return frame.build(key.collector(), key.arrivalNs());
    }

    private static final class Rows {
        final Kind kind;
        final List<Metric> metrics;
        final RowStream in;
        /** Of the row whose other columns come next; null at the end. */
        @Nullable
        Key key;

        Rows(Kind kind, RowStream in) {
            this.kind = kind;
            this.in = in;
            metrics = Metric.of(kind);
        }

        void readKey() throws IOException {
            key = in.hasRow() ? new Key(in.int64(), in.text(), in.text()) : null;
        }

        void readInto(FrameBuilder frame) throws IOException {
            String name = in.text();
            long timeNs = in.int64();
            long present = in.int64();
            if (present == 0) {
                frame.gone(kind, name);
            }
            for (Metric metric : metrics) {
                if (metric.type() == Metric.Type.TEXT) {
                    String text = in.text();
                    if ((present & ReadingTables.bit(metric)) != 0) {
                        frame.put(kind, name, timeNs, metric, text);
                    }
                } else {
                    long number = in.int64();
                    if ((present & ReadingTables.bit(metric)) != 0) {
                        frame.put(kind, name, timeNs, metric, number);
                    }
                }
            }
            readKey();
        }
    }
}
