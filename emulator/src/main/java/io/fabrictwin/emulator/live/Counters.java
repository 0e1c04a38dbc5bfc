package io.fabrictwin.emulator.live;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;

/** Every counter of the catalogue, for a device's ports, links or VOQs. Fractions are kept, and never shown. */
final class Counters {
    private final Kind kind;
    private final Metric[] metrics;
    private final double[][] byMetric = new double[Metric.ALL.size()][];

    /** What had been counted at each clearing, added up. */
    private final Map<Metric, double[]> cleared = new EnumMap<>(Metric.class);

    Counters(Kind kind, int rows) {
        this.kind = kind;
        metrics = Metric.of(kind).stream()
                .filter(metric -> metric.type() == Metric.Type.COUNTER)
                .toArray(Metric[]::new);
        for (Metric metric : metrics) {
            byMetric[metric.id()] = new double[rows];
        }
    }

    void add(Metric metric, int row, double amount) {
        byMetric[metric.id()][row] += amount;
    }

    /** Since the run began, as the other end of the cable would have counted it. */
    double total(Metric metric, int row) {
        double[] earlier = cleared.get(metric);
        return byMetric[metric.id()][row] + (earlier == null ? 0 : earlier[row]);
    }

    void clear() {
        for (Metric metric : metrics) {
            double[] totals = new double[byMetric[metric.id()].length];
            Arrays.setAll(totals, row -> total(metric, row));
            cleared.put(metric, totals);
            Arrays.fill(byMetric[metric.id()], 0);
        }
    }

    void write(int row, String name, long timeNs, FrameBuilder frame) {
        for (Metric metric : metrics) {
            frame.put(kind, name, timeNs, metric, Math.round(byMetric[metric.id()][row]));
        }
    }
}
