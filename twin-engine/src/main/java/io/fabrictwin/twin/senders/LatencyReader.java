package io.fabrictwin.twin.senders;

import io.fabrictwin.schemas.catalogue.BinName;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.twin.latency.MeasuredLatency;
import io.fabrictwin.twin.rates.DeviceView;
import io.fabrictwin.twin.rates.EntityTable;
import io.fabrictwin.twin.watermarks.Span;
import io.fabrictwin.twin.watermarks.WatermarkClock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the latencies that a device timed itself: a histogram for each port, and the longest. */
final class LatencyReader {
    private final WatermarkClock clock = new WatermarkClock();

    /** By port, the rows of its bins and the edges of each. */
    private Map<String, List<Row>> rows = Map.of();

    private int revision = -1;

    private record Row(int row, double fromNs, double toNs) {}

    /** Called for each window in which the device reported. {@code leaf} tells when each port's traffic changed. */
    Map<String, MeasuredLatency> read(DeviceView view, @Nullable LeafTraffic leaf) {
        EntityTable ports = view.ports();
        if (!ports.has(Metric.PEAK_LATENCY_NS) && view.bins().size() == 0) {
            return Map.of();
        }
        clock.advance(
                view,
                !ports.wasGiven(Metric.PEAK_LATENCY_NS)
                        ? WatermarkClock.Reading.ABSENT
                        : ports.hasChanged(Metric.PEAK_LATENCY_NS)
                                ? WatermarkClock.Reading.NEW
                                : WatermarkClock.Reading.SAME);
        if (revision != view.bins().revision()) {
            rows = rows(view.bins());
            revision = view.bins().revision();
        }
        Span span = clock.span();
        Map<String, MeasuredLatency> measured = new TreeMap<>();
        for (int row = 0; row < ports.size(); row++) {
            PortTraffic traffic = leaf == null ? null : leaf.ports().get(ports.name(row));
            double peakNs = ports.level(row, Metric.PEAK_LATENCY_NS);
            boolean stands = span != null
                    && peakNs > 0
                    && !clock.isExpired(ports.arrivalNs(row, Metric.PEAK_LATENCY_NS))
                    && (traffic == null || traffic.changes().keep(span, true));
            double longestNs = stands ? peakNs : Double.POSITIVE_INFINITY;
            List<MeasuredLatency.Bin> bins =
                    bins(view.bins(), rows.getOrDefault(ports.name(row), List.of()), longestNs);
            if (stands || !bins.isEmpty()) {
                measured.put(ports.name(row), new MeasuredLatency(bins, longestNs));
            }
        }
        return measured;
    }

    /** None where any bin's rate is not known, since the others alone would lie. */
    private static List<MeasuredLatency.Bin> bins(EntityTable table, List<Row> rows, double longestNs) {
        double total = 0;
        for (Row row : rows) {
            total += table.rate(row.row(), Metric.PACKETS);
        }
        List<MeasuredLatency.Bin> bins = new ArrayList<>();
        double level = 0;
        for (Row row : total > 0 ? rows : List.<Row>of()) {
            double share = table.rate(row.row(), Metric.PACKETS) / total;
            if (share > 0) {
                double toNs = longestNs > row.fromNs() ? Math.min(longestNs, row.toNs()) : row.toNs();
                int last = bins.size() - 1;
                // Traffic classes with the same edges share a bin.
                double fromLevel = last >= 0 && bins.get(last).fromNs() == row.fromNs()
                        ? bins.remove(last).fromLevel()
                        : level;
                level += share;
                bins.add(new MeasuredLatency.Bin(fromLevel, level, row.fromNs(), toNs));
            }
        }
        return bins;
    }

    private static Map<String, List<Row>> rows(EntityTable table) {
        Map<BinName, Integer> named = new TreeMap<>(Comparator.comparing(BinName::port)
                .thenComparing(BinName::trafficClass)
                .thenComparingLong(BinName::upperNs));
        for (int row = 0; row < table.size(); row++) {
            BinName name = BinName.parse(table.name(row));
            if (name != null) {
                named.put(name, row);
            }
        }
        Map<String, List<Row>> rows = new TreeMap<>();
        BinName below = null;
        for (Map.Entry<BinName, Integer> entry : named.entrySet()) {
            BinName name = entry.getKey();
            double fromNs = below != null
                            && below.port().equals(name.port())
                            && below.trafficClass().equals(name.trafficClass())
                    ? (double) below.upperNs()
                    : 0;
            double toNs = name.upperNs() == BinName.ENDLESS ? Double.POSITIVE_INFINITY : (double) name.upperNs();
            rows.computeIfAbsent(name.port(), port -> new ArrayList<>()).add(new Row(entry.getValue(), fromNs, toNs));
            below = name;
        }
        rows.values()
                .forEach(own -> own.sort(Comparator.comparingDouble(Row::fromNs).thenComparingDouble(Row::toNs)));
        return rows;
    }
}
