package io.fabrictwin.analytics.store.read;

import io.fabrictwin.analytics.store.client.ClickHouse;
import io.fabrictwin.analytics.store.client.RowStream;
import io.fabrictwin.analytics.store.client.Sql;
import io.fabrictwin.analytics.store.schema.ReadingTables;
import io.fabrictwin.schemas.catalogue.FixedPoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.Scope;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The facts that held when a range began. A device's are given with its first frame, so that one which was retired long
 * ago does not come back as a silent one.
 */
final class EarlierFacts {
    private record Fact(Kind kind, String name, Metric metric) {}

    private final Map<String, Map<Fact, String>> byDevice = new HashMap<>();

    private EarlierFacts() {}

    static EarlierFacts before(ClickHouse server, Scope scope, long timeNs) {
        EarlierFacts facts = new EarlierFacts();
        try (RowStream rows = server.rows("""
                SELECT device, kind, name, metric, argMax(value, arrival) FROM facts_data WHERE ? AND arrival < ?
                GROUP BY device, kind, name, metric ORDER BY device, kind, name, max(arrival), metric != ?""", scope, new Sql.Time(timeNs), ReadingTables.GONE)) {
            while (rows.hasRow()) {
                facts.apply(
                        rows.text(),
                        Objects.requireNonNull(Kind.byLabel(rows.text())),
                        rows.text(),
                        rows.text(),
                        rows.text());
            }
        } catch (IOException e) {
            throw server.failure(e);
        }
        return facts;
    }

    private void apply(String device, Kind kind, String name, String metric, String value) {
        Map<Fact, String> facts = byDevice.computeIfAbsent(device, unused -> new LinkedHashMap<>());
        if (metric.equals(ReadingTables.GONE)) {
            Metric.of(kind).forEach(any -> facts.remove(new Fact(kind, name, any)));
        } else {
            facts.put(new Fact(kind, name, Objects.requireNonNull(Metric.byLabel(metric))), value);
        }
    }

    /** Where this is its device's first frame, gives a frame of the facts that it does not restate. */
    void precede(Frame frame, Consumer<Frame> out) {
        Map<Fact, String> facts = byDevice.remove(frame.device());
        if (facts == null) {
            return;
        }
        long timeNs = Long.MAX_VALUE;
        for (Readings readings : frame.tables()) {
            for (Metric metric : Metric.of(readings.kind())) {
                readings.gone().forEach(name -> facts.remove(new Fact(readings.kind(), name, metric)));
                for (int row = 0; row < readings.rows(); row++) {
                    timeNs = Math.min(timeNs, readings.timeNs(row));
                    if (readings.has(row, metric)) {
                        facts.remove(new Fact(readings.kind(), readings.name(row), metric));
                    }
                }
            }
        }
        if (!facts.isEmpty()) {
            out.accept(frameOf(facts, frame, timeNs == Long.MAX_VALUE ? frame.arrivalNs() : timeNs));
        }
    }

    private static Frame frameOf(Map<Fact, String> facts, Frame first, long timeNs) {
        FrameBuilder frame = new FrameBuilder(first.device());
        facts.forEach((fact, value) -> {
            if (fact.metric().type() == Metric.Type.TEXT) {
                frame.put(fact.kind(), fact.name(), timeNs, fact.metric(), value);
            } else if (fact.metric().type() == Metric.Type.DECIMAL) {
                frame.put(fact.kind(), fact.name(), timeNs, fact.metric(), FixedPoint.of(Double.parseDouble(value)));
            } else {
                frame.put(fact.kind(), fact.name(), timeNs, fact.metric(), Long.parseUnsignedLong(value));
            }
        });
        return frame.build(first.collector(), first.arrivalNs());
    }
}
