package io.fabrictwin.analytics.store.write;

import io.fabrictwin.analytics.store.client.PendingRows;
import io.fabrictwin.analytics.store.client.RowBuffer;
import io.fabrictwin.analytics.store.schema.ReadingTables;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.Scope;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Picks from frames what a source may say only once, and encodes it where it has changed. Forgetting a device is always
 * safe: its facts are then restated. That happens each week too, so that a fact that is still reported never expires.
 */
final class FactRows {

    private static final int MAX_DEVICES = 20_000;
    private static final long RESTATE_NS = Duration.ofDays(7).toNanos();
    private static final List<Metric> METRICS = Metric.ALL.stream()
            .filter(metric -> metric.isFact() || metric.type() == Metric.Type.FLAG)
            .toList();

    private record Device(Scope scope, String name) {}

    private static final class Stated {
        /** For each kind and name, the last value of each of {@link #METRICS}. */
        final Map<Kind, Map<String, @Nullable Object[]>> values = new EnumMap<>(Kind.class);

        long arrivalNs;
    }

    private final PendingRows pending =
            PendingRows.of("facts", Stream.of("device", "arrival", "kind", "name", "metric", "value"));
    private final Map<Device, Stated> devices = new HashMap<>();

    PendingRows pending() {
        return pending;
    }

    void add(Scope scope, Frame frame) {
        Stated stated = stated(new Device(scope, frame.device()), frame.arrivalNs());
        for (Readings readings : frame.tables()) {
            if (readings.kind() == Kind.VOQ
                    || readings.kind() == Kind.BIN
                    || readings.kind() == Kind.FEC_BIN
                    || readings.kind().isOfHost()) {
                continue;
            }
            Map<String, @Nullable Object[]> names =
                    stated.values.computeIfAbsent(readings.kind(), unused -> new HashMap<>());
            for (String name : readings.gone()) {
                names.remove(name);
                row(scope, frame, readings.kind(), name)
                        .text(ReadingTables.GONE)
                        .text("");
            }
            for (int row = 0; row < readings.rows(); row++) {
                addChanges(
                        scope,
                        frame,
                        readings,
                        row,
                        names.computeIfAbsent(readings.name(row), unused -> new Object[METRICS.size()]));
            }
        }
    }

    private void addChanges(Scope scope, Frame frame, Readings readings, int row, @Nullable Object[] last) {
        for (int i = 0; i < last.length; i++) {
            Metric metric = METRICS.get(i);
            if (readings.has(row, metric)) {
                Object value = metric.type() == Metric.Type.TEXT
                        ? readings.text(row, metric)
                        : (Object) readings.number(row, metric);
                if (!value.equals(last[i])) {
                    last[i] = value;
                    row(scope, frame, readings.kind(), readings.name(row))
                            .text(metric.label())
                            .text(readings.format(row, metric));
                }
            }
        }
    }

    private Stated stated(Device device, long arrivalNs) {
        if (devices.size() > MAX_DEVICES) {
            devices.clear();
        }
        Stated stated = devices.computeIfAbsent(device, unused -> new Stated());
        // Time runs backwards where a run is sent again, perhaps after it was deleted.
        if (arrivalNs < stated.arrivalNs || arrivalNs / RESTATE_NS != stated.arrivalNs / RESTATE_NS) {
            stated.values.clear();
        }
        stated.arrivalNs = arrivalNs;
        return stated;
    }

    private RowBuffer row(Scope scope, Frame frame, Kind kind, String name) {
        return pending.rows()
                .scope(scope)
                .text(frame.device())
                .int64(frame.arrivalNs())
                .text(kind.label())
                .text(name);
    }
}
