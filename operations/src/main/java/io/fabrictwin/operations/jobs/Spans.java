package io.fabrictwin.operations.jobs;

import io.fabrictwin.analytics.store.HostSeries;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** The spans over which hosts' readings are compared: the baseline, the quarters of a slowdown, and a little after it. */
record Spans(List<Long> edgesNs, int baseline, int firstQuarter) {
    /** NCCL Inspector's file is the mean of half a minute, and is then scraped. */
    static final long COLLECTIVE_LAG_NS = 45_000_000_000L;

    private static final int QUARTERS = 4;

    static Spans of(TimeRange baseline, TimeRange slow) {
        boolean before = baseline.fromNs() < slow.fromNs();
        List<Long> edgesNs = new ArrayList<>(
                before
                        ? List.of(
                                Math.min(
                                        baseline.fromNs() + COLLECTIVE_LAG_NS,
                                        baseline.fromNs() / 2 + baseline.toNs() / 2),
                                baseline.toNs())
                        : List.of());
        for (int quarter = 0; quarter <= QUARTERS; quarter++) {
            edgesNs.add(slow.fromNs() + (slow.toNs() - slow.fromNs()) / QUARTERS * quarter);
        }
        edgesNs.add(slow.toNs() + COLLECTIVE_LAG_NS);
        if (!before) {
            edgesNs.add(Math.max(baseline.toNs(), slow.toNs() + COLLECTIVE_LAG_NS));
        }
        return new Spans(edgesNs, before ? 0 : QUARTERS + 1, before ? 2 : 0);
    }

    double usual(HostSeries series, Metric metric) {
        return series.value(metric, baseline);
    }

    /** In each quarter that has a sample. */
    double[] during(HostSeries series, Metric metric) {
        return known(QUARTERS, span -> series.value(metric, span));
    }

    /** The same and the time after, for readings that come late. */
    double[] duringAndAfter(HostSeries series, Metric metric) {
        return known(QUARTERS + 1, span -> series.value(metric, span));
    }

    /** The last sample's value, where it differs from the one before the slowdown by more than a tolerance; otherwise NaN. */
    double changedTo(HostSeries series, Metric metric, double tolerance) {
        return changedFrom(before(series, metric), series, metric, tolerance);
    }

    double before(HostSeries series, Metric metric) {
        return series.last(metric, baseline == 0 ? 0 : -1);
    }

    double changedFrom(double before, HostSeries series, Metric metric, double tolerance) {
        return Arrays.stream(known(QUARTERS + 1, span -> series.last(metric, span)))
                .filter(value -> Math.abs(value - before) > tolerance)
                .findFirst()
                .orElse(Double.NaN);
    }

    private double[] known(int spans, IntToDoubleFunction value) {
        return IntStream.range(firstQuarter, firstQuarter + spans)
                .mapToDouble(value)
                .filter(Double::isFinite)
                .toArray();
    }
}
