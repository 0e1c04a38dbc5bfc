package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What every job of the recording meets on one fabric.
 *
 * @param jobs worst hit first
 * @param headrooms of each leaf that carries traffic
 * @param cutOff the leaves that lose their last link, though the change does not name them
 */
record Outcome(List<Hit> jobs, Map<String, Double> headrooms, List<String> cutOff, boolean doubted) {
    /** A job that cannot finish takes longer than it did, by no factor that can be named. */
    private static final Estimate ENDLESS = Estimates.band(1, Double.POSITIVE_INFINITY, Basis.PREDICTED);

    /** One job in one phase. */
    record Hit(JobModel model, boolean cut, Estimate slowdown) {
        static final Comparator<Hit> WORST_FIRST = Comparator.comparing(Hit::cut)
                .thenComparingDouble(hit -> hit.slowdown().getValue())
                .thenComparingDouble(hit -> hit.slowdown().getHigh())
                .reversed();

        static Hit cutOff(JobModel model) {
            return new Hit(model, true, ENDLESS);
        }
    }

    /** That of the worst-hit job, on each side of the band. */
    Estimate slowdown() {
        if (jobs.isEmpty() || jobs.get(0).cut()) {
            return jobs.isEmpty() ? Estimates.band(0, Double.POSITIVE_INFINITY, Basis.PREDICTED) : ENDLESS;
        }
        return Estimates.of(
                jobs.get(0).slowdown().getValue(),
                jobs.stream().mapToDouble(hit -> hit.slowdown().getLow()).max().orElseThrow(),
                jobs.stream().mapToDouble(hit -> hit.slowdown().getHigh()).max().orElseThrow(),
                Basis.PREDICTED);
    }

    Verdict verdict() {
        return verdict(!cutOff.isEmpty() || (!jobs.isEmpty() && jobs.get(0).cut()), slowdown());
    }

    Verdict verdict(boolean cut, Estimate slowdown) {
        return cut ? Verdict.PARTITIONED : Verdict.of(slowdown, doubted);
    }

    /** With only the jobs and the leaf that give its figures. */
    Outcome worstOnly() {
        List<Hit> hits = Stream.of(
                        jobs.stream().findFirst(),
                        jobs.stream()
                                .max(Comparator.comparingDouble(
                                        hit -> hit.slowdown().getLow())),
                        jobs.stream()
                                .max(Comparator.comparingDouble(
                                        hit -> hit.slowdown().getHigh())))
                .flatMap(Optional::stream)
                .toList();
        return new Outcome(
                hits,
                worstLeaves(1).stream().collect(Collectors.toMap(leaf -> leaf, leaf -> headroom())),
                cutOff,
                doubted);
    }

    /** Least headroom first, and then by name. */
    List<String> worstLeaves(int limit) {
        double least = limit == 1 ? headroom() : Double.POSITIVE_INFINITY;
        return headrooms.entrySet().stream()
                .filter(leaf -> leaf.getValue() <= least)
                .sorted(Map.Entry.<String, Double>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .limit(limit)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** NaN where no leaf sends into the fabric. */
    double headroom() {
        return headrooms.values().stream()
                .mapToDouble(headroom -> headroom)
                .min()
                .orElse(Double.NaN);
    }

    Answer.Failure asFailure(String part, String peer) {
        return new Answer.Failure(part, peer, verdict(), slowdown(), String.join("", worstLeaves(1)), headroom());
    }
}
