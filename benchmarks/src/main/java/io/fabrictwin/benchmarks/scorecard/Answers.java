package io.fabrictwin.benchmarks.scorecard;

import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.truth.JobOutcome;
import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.emulator.truth.TruthWindow;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * What really happened in a trial, and what the baselines make of it.
 *
 * @param portP99Ns by {@code device|port}: the median of the p99s of its windows
 * @param voqs by {@code ingress device|VOQ name}
 * @param mostVoqsAtAPort the fan-in that VOQ counters reveal
 */
record Answers(
        long p50Ns,
        long p99Ns,
        long idleNs,
        double md1Ns,
        double summedWatermarksNs,
        int mostVoqsAtAPort,
        Map<String, Double> portP99Ns,
        Map<String, Queue> voqs,
        List<Work> jobs) {

    /**
     * One VOQ, over the windows in which it was active.
     *
     * @param peakBytes the mean of its peaks in each window
     * @param spanPeakBytes the mean of its peaks in each span that a device's watermark covers
     * @param burstBps the rate of its credits while it held anything
     */
    record Queue(double peakBytes, double spanPeakBytes, double burstBps) {}

    /** The whole iterations that a job ran, and the mean time that the collectives of one took. */
    record Work(long iterations, double collectivesNs) {

        static Work of(JobOutcome job) {
            return new Work(
                    job.iterations(),
                    job.steps().stream()
                            .mapToDouble(JobOutcome.Collectives::meanNs)
                            .sum());
        }
    }

    static Answers of(Scenario scenario, long idleNs, Outcome outcome, List<TruthWindow> windows) {
        Map<String, List<TruthWindow.VoqTruth>> byVoq = windows.stream()
                .flatMap(window -> window.voqs().stream())
                .collect(Collectors.groupingBy(voq -> voq.device() + '|' + voq.name()));
        Map<String, Map<Integer, Long>> spanPeaks = new HashMap<>();
        for (int window = 0; window < windows.size(); window++) {
            for (TruthWindow.VoqTruth voq : windows.get(window).voqs()) {
                spanPeaks
                        .computeIfAbsent(voq.device() + '|' + voq.name(), unused -> new HashMap<>())
                        .merge(window / Sketch.SAMPLES_PER_WATERMARK, voq.peakBytes(), Math::max);
            }
        }
        Map<String, Queue> voqs = new TreeMap<>();
        Map<String, Integer> fanIn = new HashMap<>();
        byVoq.forEach((name, own) -> {
            voqs.put(
                    name,
                    new Queue(
                            mean(own, voq -> (double) voq.peakBytes()),
                            mean(Objects.requireNonNull(spanPeaks.get(name)).values(), Long::doubleValue),
                            mean(own, voq -> voq.creditBps()) / mean(own, voq -> voq.busyShare())));
            fanIn.merge(own.get(0).name(), 1, Integer::sum);
        });
        Map<String, Double> ports = new TreeMap<>();
        windows.stream()
                .flatMap(window -> window.ports().stream())
                .collect(Collectors.groupingBy(port -> port.device() + '|' + port.port()))
                .forEach((name, own) -> ports.put(
                        name,
                        Figures.of(own, port -> (double) port.latency().p99Ns()).median()));
        return new Answers(
                outcome.latency().p50Ns(),
                outcome.latency().p99Ns(),
                idleNs,
                idleNs + Baselines.md1WaitNs(scenario, windows),
                idleNs + Baselines.summedWatermarksWaitNs(scenario, windows),
                Collections.max(fanIn.values()),
                ports,
                voqs,
                outcome.jobs().stream().map(Work::of).toList());
    }

    /** Whether waiting, and not the fixed delay, makes most of the p99. */
    boolean congested() {
        return p99Ns > 3 * idleNs;
    }

    private static <T> double mean(Collection<T> items, ToDoubleFunction<T> figure) {
        return items.stream().mapToDouble(figure).average().orElseThrow();
    }
}
