package io.fabrictwin.emulator.dialect.model;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.FixedPoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The readings of one device, port, link or VOQ. */
public record Row(Frame frame, Readings table, int index) {
    public static List<Row> all(Frame frame, Kind kind) {
        Readings table = frame.readings(kind);
        return IntStream.range(0, table.rows())
                .mapToObj(index -> new Row(frame, table, index))
                .toList();
    }

    public String name() {
        return table.name(index);
    }

    public long timeNs() {
        return table.timeNs(index);
    }

    /** A {@link Long}, {@link Double}, {@link Boolean} or {@link String}, as the metric's type has it; null where there is none. */
    @Nullable
    public Object value(Metric metric) {
        if (!table.has(index, metric)) {
            return null;
        }
        return switch (metric.type()) {
            case TEXT -> table.text(index, metric);
            case FLAG -> is(metric);
            case DECIMAL -> FixedPoint.toDouble(table.number(index, metric));
            case COUNTER, LEVEL -> table.number(index, metric);
        };
    }

    /** A part of the name of what is heard at the other end; null where nothing is. */
    public @Nullable String neighbour(Function<Endpoint, String> part) {
        Endpoint peer = table.has(index, Metric.PEER) ? Endpoint.parse(table.text(index, Metric.PEER)) : null;
        return peer == null ? null : part.apply(peer);
    }

    /** Zero where there is none. */
    public long number(Metric metric) {
        return table.has(index, metric) ? table.number(index, metric) : 0;
    }

    public boolean is(Metric flag) {
        return number(flag) != 0;
    }

    public static Row device(Frame frame) {
        return new Row(frame, frame.readings(Kind.DEVICE), 0);
    }

    /** Whether it was shut on purpose. */
    public boolean isShut() {
        return table.has(index, Metric.ENABLED) && !is(Metric.ENABLED);
    }
}
