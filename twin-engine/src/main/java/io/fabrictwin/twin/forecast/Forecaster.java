package io.fabrictwin.twin.forecast;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.queues.LeafSummary;
import io.fabrictwin.twin.time.Window;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Forecasts the fabric's p99 in the next window, and warns of a leaf whose headroom or p99 is heading past its limit. */
public final class Forecaster {
    private final double p99LimitNs;
    private final ScoredSeries p99 = new ScoredSeries("", "p99_ns", 1);
    private final Map<String, Trend> headrooms = new TreeMap<>();
    private final Map<String, Trend> latencies = new TreeMap<>();

    public Forecaster(FabricSettings settings) {
        p99LimitNs = settings.of(Setting.P99_LIMIT_NS);
    }

    /**
     * Reads the latency and the devices that the results hold, and adds a forecast and the score of the one that is due.
     * Returns the warnings that stand: at most one for each limit.
     */
    public List<String> close(Window window, Map<String, LeafSummary> leaves, Results.Builder results) {
        p99.close(
                window,
                results.getLatenciesCount() == 0
                        ? Estimate.getDefaultInstance()
                        : results.getLatencies(0).getP99Ns(),
                results::addForecasts);
        results.getDevicesList().forEach(device -> add(headrooms, device.getDevice(), device.getHeadroom(), window));
        leaves.forEach((leaf, summary) -> {
            LatencyWindow latency = summary.latency();
            if (latency != null && p99LimitNs > 0) {
                add(latencies, leaf, latency.getP99Ns(), window);
            }
        });
        return Stream.of(
                        warning(headrooms, 0, false, "the headroom of %s is falling, and at this pace is gone", window),
                        warning(
                                latencies,
                                p99LimitNs,
                                true,
                                "the p99 toward %s is rising, and at this pace passes detection.p99-limit-ns",
                                window))
                .flatMap(Optional::stream)
                .toList();
    }

    private static void add(Map<String, Trend> trends, String leaf, Estimate figure, Window window) {
        if (figure.hasValue()) {
            trends.computeIfAbsent(leaf, name -> new Trend()).add(window.endNs(), figure.getValue());
        }
    }

    /** Names the leaf that gets there first. */
    private static Optional<String> warning(
            Map<String, Trend> trends, double limit, boolean rising, String text, Window window) {
        trends.values().removeIf(trend -> trend.isStale(window.endNs()));
        List<Map.Entry<String, Double>> heading = trends.entrySet().stream()
                .map(leaf -> Map.entry(leaf.getKey(), leaf.getValue().minutesUntil(limit, rising)))
                .filter(leaf -> leaf.getValue() <= Trend.MINUTES)
                .toList();
        return heading.stream()
                .min(Map.Entry.comparingByValue())
                .map(first -> text.formatted(first.getKey()
                                + (heading.size() == 1 ? "" : " (first of " + heading.size() + " leaves)"))
                        + " in about " + (long) Math.ceil(first.getValue()) + " min");
    }
}
