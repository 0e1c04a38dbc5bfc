package io.fabrictwin.app.whatif;

import io.fabrictwin.emulator.truth.Latency;
import io.fabrictwin.emulator.truth.Prediction;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.twin.whatif.Answer;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** The runs of one design, each beside the run of the same variant on today's, and the figures that they give together. */
final class SimulatedRuns {
    /** Two runs of one job on one fabric differ by about this factor. */
    private static final double RUN_TO_RUN = 1.01;

    /** Allows for the chips' delays and buffers, which are assumed. */
    private static final double LATENCY_MARGIN = 1.25;

    record Pair(Variant variant, Prediction.Timed before, Prediction.Timed after) {}

    private final List<Pair> pairs;
    private final double togetherWeight;

    SimulatedRuns(List<Pair> pairs, double togetherWeight) {
        this.pairs = pairs;
        this.togetherWeight = togetherWeight;
    }

    /** On one design, the errors of extrapolating the two runs cancel. */
    Estimate slowdown(int job, boolean sameDesign) {
        if (pairs.stream().allMatch(pair -> pair.before().equals(pair.after()))) {
            return Estimates.of(1, 1, 1, Basis.PREDICTED);
        }
        ToDoubleFunction<Pair> ratio =
                pair -> time(pair.after(), job).ns() / time(pair.before(), job).ns();
        return estimate(
                ratio,
                sameDesign
                        ? ratio
                        : pair -> time(pair.after(), job).lowNs()
                                / time(pair.before(), job).ns(),
                sameDesign
                        ? ratio
                        : pair -> time(pair.after(), job).highNs()
                                / time(pair.before(), job).ns(),
                RUN_TO_RUN);
    }

    Answer.Latency latency(Function<Pair, Prediction.Timed> side) {
        Function<ToLongFunction<Latency>, Estimate> quantile = level -> {
            ToDoubleFunction<Pair> ns =
                    pair -> (double) level.applyAsLong(side.apply(pair).run().latency());
            return estimate(ns, ns, ns, LATENCY_MARGIN);
        };
        return new Answer.Latency(
                quantile.apply(Latency::p50Ns), quantile.apply(Latency::p99Ns), quantile.apply(Latency::p999Ns));
    }

    boolean isShortened() {
        return pairs.stream().anyMatch(pair -> pair.after().simulatedShare() < 1);
    }

    private Estimate estimate(
            ToDoubleFunction<Pair> value, ToDoubleFunction<Pair> low, ToDoubleFunction<Pair> high, double margin) {
        return Estimates.of(
                (1 - togetherWeight) * mean(Variant.STAGGERED, value) + togetherWeight * mean(Variant.TOGETHER, value),
                pairs.stream().mapToDouble(low).min().orElseThrow() / margin,
                pairs.stream().mapToDouble(high).max().orElseThrow() * margin,
                Basis.PREDICTED);
    }

    private double mean(Variant variant, ToDoubleFunction<Pair> figure) {
        return pairs.stream()
                .filter(pair -> pair.variant() == variant)
                .mapToDouble(figure)
                .average()
                .orElseThrow();
    }

    private static Prediction.Time time(Prediction.Timed run, int job) {
        return run.jobs().get(job).collectives().get(0);
    }
}
