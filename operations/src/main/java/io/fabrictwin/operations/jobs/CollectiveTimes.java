package io.fabrictwin.operations.jobs;

import io.fabrictwin.analytics.store.HostSeries;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/**
 * How a job's collectives changed. A rank's time in one includes its wait for the others, so the rank that comes late is
 * the one whose time did not grow.
 *
 * @param ratio how many times longer they took for the median rank; NaN where that is not known
 */
record CollectiveTimes(double ratio, List<Rank> stragglers) {
    static final CollectiveTimes UNKNOWN = new CollectiveTimes(Double.NaN, List.of());

    private static final double LONGER = 1.08;
    /** A straggler's time grows by less than this share of the median rank's growth. */
    private static final double STRAGGLER_SHARE = 0.3;

    /** One rank in one collective. */
    record Rank(String host, String name, double usualNs, double nowNs) {
        double extraNs() {
            return nowNs - usualNs;
        }
    }

    /** A series' name is its rank's, a bar, and what all ranks of that collective share. */
    static CollectiveTimes of(Map<String, List<HostSeries>> byHost, int baseline, ToDoubleFunction<HostSeries> nowNs) {
        Map<String, List<Rank>> byCollective = new TreeMap<>();
        byHost.forEach((host, all) -> all.forEach(series -> {
            String[] name = series.name().split("\\|", 2);
            // One collective that was held up in an earlier fault would raise the mean.
            double usualNs =
                    Math.min(series.value(Metric.DURATION_NS, baseline), series.last(Metric.DURATION_NS, baseline));
            Rank rank = new Rank(host, name[0], usualNs, nowNs.applyAsDouble(series));
            // An exporter goes on serving the file that an earlier job left behind.
            boolean frozen = rank.extraNs() == 0
                    && series.value(Metric.DURATION_NS, baseline) == series.last(Metric.DURATION_NS, baseline);
            if (!Double.isNaN(rank.extraNs()) && !frozen) {
                byCollective
                        .computeIfAbsent(name[name.length - 1], unused -> new ArrayList<>())
                        .add(rank);
            }
        }));
        double ratio = 1
                + byCollective.values().stream()
                                .mapToDouble(ranks -> median(ranks, Rank::extraNs))
                                .sum()
                        / byCollective.values().stream()
                                .mapToDouble(ranks -> median(ranks, Rank::usualNs))
                                .sum();
        List<Rank> worst = byCollective.values().stream()
                .max(Comparator.comparingDouble(ranks -> median(ranks, Rank::extraNs)))
                .orElse(List.of());
        double extraNs = median(worst, Rank::extraNs);
        double typicalNs = median(worst, Rank::nowNs);
        return new CollectiveTimes(
                ratio,
                worst.stream()
                        .filter(rank -> ratio >= LONGER
                                && rank.extraNs() < STRAGGLER_SHARE * extraNs
                                && rank.nowNs < typicalNs - extraNs / 2)
                        .sorted(Comparator.comparingDouble(Rank::extraNs))
                        .toList());
    }

    /** Unknown where they got shorter, or where they changed too little to tell but enough to explain much of the loss. */
    CollectiveTimes against(Slowdown slowdown) {
        return ratio < 1 / LONGER || (ratio < LONGER && ratio > 1 + slowdown.lostShare() / 2) ? UNKNOWN : this;
    }

    boolean areUnchanged() {
        return ratio < LONGER;
    }

    /** On every rank alike, as when the way between them is slow. */
    boolean areAllLonger() {
        return ratio >= LONGER && stragglers.isEmpty();
    }

    /** Whether the time was lost before the collectives, and so not in the network. */
    boolean clearTheNetwork() {
        return areUnchanged() || !stragglers.isEmpty();
    }

    private static double median(List<Rank> ranks, ToDoubleFunction<Rank> figure) {
        return Medians.of(ranks.stream().mapToDouble(figure));
    }
}
