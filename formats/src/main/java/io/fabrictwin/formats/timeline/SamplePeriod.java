package io.fabrictwin.formats.timeline;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.telemetry.Tick;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Infers how often devices are sampled. It follows single series, since one sample of a device may be spread over many
 * stamps, and prefers counters, since states may be sent only when they change.
 */
final class SamplePeriod {
    static final long DEFAULT_NS = 10_000_000_000L;

    private static final long MAX_NS = 3_600_000_000_000L;
    private static final int SERIES_PER_DEVICE = 8;
    private static final int STAMPS_PER_SERIES = 64;
    private static final int ENOUGH_STAMPS = 6;
    private static final long ENOUGH_SPAN_NS = 30_000_000_000L;
    private static final long[] USUAL_MS = {
        100, 200, 250, 500, 1_000, 2_000, 3_000, 4_000, 5_000, 10_000, 15_000, 20_000, 30_000, 60_000, 120_000, 300_000
    };
    private static final double USUAL_WITHIN = 0.04;

    private record Series(Kind kind, String name, Metric metric) {}

    private static final class Device {
        final Map<Series, NavigableSet<Long>> counters = new HashMap<>();
        final Map<Series, NavigableSet<Long>> levels = new HashMap<>();
        boolean settled;
    }

    private final Map<String, Device> devices = new HashMap<>();
    private int settled;

    /** Hosts are scraped at a pace of their own, which says nothing of the fabric's. */
    void add(Frame frame) {
        if (frame.isOfHost()) {
            return;
        }
        Device device = devices.computeIfAbsent(frame.device(), unused -> new Device());
        for (Readings table : frame.tables()) {
            for (Metric metric : Metric.ALL) {
                if (!metric.isFact() && table.has(metric)) {
                    follow(device, table, metric, frame.arrivalNs());
                }
            }
        }
    }

    private void follow(Device device, Readings table, Metric metric, long stampNs) {
        boolean counter = metric.type() == Metric.Type.COUNTER;
        Map<Series, NavigableSet<Long>> followed = counter ? device.counters : device.levels;
        for (int row = 0; row < table.rows(); row++) {
            Series series = new Series(table.kind(), table.name(row), metric);
            NavigableSet<Long> stamps = followed.get(series);
            if (!table.has(row, metric) || (stamps == null && followed.size() == SERIES_PER_DEVICE)) {
                continue;
            }
            if (stamps == null) {
                stamps = new TreeSet<>();
                followed.put(series, stamps);
            }
            if (stamps.size() < STAMPS_PER_SERIES) {
                stamps.add(stampNs);
            }
            if (!device.settled
                    && (counter || device.counters.isEmpty())
                    && stamps.size() >= ENOUGH_STAMPS
                    && stampNs - stamps.first() >= ENOUGH_SPAN_NS) {
                device.settled = true;
                settled++;
            }
        }
    }

    /** Whether most devices have been followed for long enough. */
    boolean isSettled() {
        return 2 * settled > devices.size();
    }

    boolean isKnown() {
        return !periods(true).isEmpty() || !periods(false).isEmpty();
    }

    /** The median device's period, rounded so that jitter does not move it. */
    long periodNs() {
        List<Long> periods = periods(true);
        if (periods.isEmpty()) {
            periods = periods(false);
        }
        return periods.isEmpty() ? DEFAULT_NS : round(typical(periods, 0.05));
    }

    private List<Long> periods(boolean ofCounters) {
        List<Long> periods = new ArrayList<>();
        for (Device device : devices.values()) {
            List<Long> intervals = new ArrayList<>();
            for (NavigableSet<Long> stamps : (ofCounters ? device.counters : device.levels).values()) {
                long previous = -1;
                for (long stamp : stamps) {
                    if (previous >= 0) {
                        intervals.add(stamp - previous);
                    }
                    previous = stamp;
                }
            }
            if (!intervals.isEmpty()) {
                periods.add(typical(intervals, 0.5));
            }
        }
        return periods;
    }

    /** The mean of the values near the median: jitter cancels out of it, and gaps stay out of it. */
    private static long typical(List<Long> values, double within) {
        long median = values.stream().sorted().toList().get((values.size() - 1) / 2);
        return (long) values.stream()
                .mapToDouble(Long::doubleValue)
                .filter(value -> Math.abs(value / median - 1) <= within)
                .sorted()
                .average()
                .orElse((double) median);
    }

    private static long round(long periodNs) {
        for (long usualMs : USUAL_MS) {
            if (Math.abs(periodNs / (usualMs * 1e6) - 1) <= USUAL_WITHIN) {
                return usualMs * 1_000_000;
            }
        }
        long rounded = BigDecimal.valueOf(periodNs).round(new MathContext(2)).longValue();
        return Math.max(Tick.MIN_WINDOW_NS, Math.min(MAX_NS, rounded));
    }
}
