package io.fabrictwin.benchmarks.scorecard;

import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.truth.TruthWindow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;

/** The two obvious ways to a p99 wait. They are given flawless counters, which the twin is not. */
final class Baselines {
    private static final double TAIL = 0.01;
    private static final int HALVINGS = 60;
    private static final double LONGEST_NS = 1e12;

    /** Some packets, and the chance that one of them waits longer than a time. */
    private record Share(double weight, DoubleUnaryOperator beyond) {}

    private Baselines() {}

    /** Each port as an M/D/1 queue at its mean load, with the tail C exp(-decay t) of Cramér's approximation. */
    static double md1WaitNs(Scenario scenario, List<TruthWindow> windows) {
        double portBps = (double) scenario.topology().portSpeedBps(0);
        double serviceNs = scenario.hardware().packetBytes() * 8e9 / portBps;
        Map<String, Double> loads = new TreeMap<>();
        windows.stream()
                .flatMap(window -> window.voqs().stream())
                .forEach(voq -> loads.merge(voq.name(), voq.creditBps() / portBps / windows.size(), Double::sum));
        List<Share> shares = new ArrayList<>();
        for (double measured : loads.values()) {
            double load = Math.max(1e-6, Math.min(0.999, measured));
            double decay = solve(50, x -> load * Math.expm1(x) < x);
            double scale = (1 - load) / (load * Math.exp(decay) - 1);
            shares.add(new Share(load, ns -> Math.min(load, scale * Math.exp(-decay * ns / serviceNs))));
        }
        return p99(shares);
    }

    /** In each window, a port's waits are uniform up to its VOQs' summed watermarks over its speed. */
    static double summedWatermarksWaitNs(Scenario scenario, List<TruthWindow> windows) {
        double nsPerByte = 8e9 / scenario.topology().portSpeedBps(0);
        List<Share> shares = new ArrayList<>();
        for (TruthWindow window : windows) {
            for (List<TruthWindow.VoqTruth> port : window.voqs().stream()
                    .collect(Collectors.groupingBy(TruthWindow.VoqTruth::name))
                    .values()) {
                double longestNs = nsPerByte
                        * port.stream()
                                .mapToLong(TruthWindow.VoqTruth::peakBytes)
                                .sum();
                double weight = port.stream()
                        .mapToDouble(TruthWindow.VoqTruth::creditBps)
                        .sum();
                shares.add(new Share(weight, ns -> Math.max(0, 1 - ns / longestNs)));
            }
        }
        return p99(shares);
    }

    private static double p99(List<Share> shares) {
        double total = shares.stream().mapToDouble(Share::weight).sum();
        return solve(
                LONGEST_NS,
                ns -> shares.stream()
                                .mapToDouble(
                                        share -> share.weight() * share.beyond().applyAsDouble(ns))
                                .sum()
                        > TAIL * total);
    }

    /** Where, between zero and {@code most}, the condition stops holding. */
    private static double solve(double most, DoublePredicate tooLow) {
        double low = 0;
        double high = most;
        for (int i = 0; i < HALVINGS; i++) {
            double middle = (low + high) / 2;
            if (tooLow.test(middle)) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return high;
    }
}
