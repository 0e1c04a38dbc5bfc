package io.fabrictwin.operations.jobs;

import io.fabrictwin.analytics.store.JobTable.Allocation;
import io.fabrictwin.analytics.store.JobTraffic.Step;
import io.fabrictwin.analytics.store.client.TimeRange;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's throughput over time, without its start-up and its wind-down. */
final class Throughput {
    /** Less than this is a port's own chatter, such as LLDP. */
    private static final double QUIET_BPS = 1e6;

    private static final int LEAST_STEPS = 8;
    private static final int LEAST_CALM_STEPS = 3;
    private static final double LEAST_LOSS = 0.05;
    private static final double LEAST_SEEN = 0.75;
    private static final double LEAST_LOST_NS = 2e9;
    private static final double SIGNIFICANT_DEVIATIONS = 4;
    /** Steps are merged until they vary by less, so that each holds whole iterations. */
    private static final double CALM_VARIATION = 0.15;

    private static final long BASELINE_NS = Duration.ofMinutes(10).toNanos();

    /**
     * A slowdown, its time, and a time beside it in which the job ran well.
     *
     * @param routine whether the job has had two others like it, as when it writes checkpoints
     */
    record Stretch(Slowdown slowdown, TimeRange slow, TimeRange baseline, long stepNs, boolean routine) {}

    /** Steps from one index up to another. */
    private record Span(int from, int to) {
        int size() {
            return to - from;
        }
    }

    private final List<Step> steps;
    private final double noiseBps;
    private final double usualBps;
    private final boolean quiet;

    Throughput(Allocation job, List<Step> all) {
        int first = 0;
        int end = all.size();
        while (first < end && all.get(first).bps() < QUIET_BPS) {
            first++;
        }
        quiet = first == end && end > 0;
        boolean completed = job.state().equalsIgnoreCase("COMPLETED");
        while (completed && end > first && all.get(end - 1).bps() < QUIET_BPS) {
            end--;
        }
        // The first and last busy steps may be busy only in part.
        end -= job.endNs() == null ? 0 : 1;
        List<Step> kept = first + 1 < end ? all.subList(first + 1, end) : List.of();
        while (kept.size() >= 4 * LEAST_STEPS && noiseBps(kept) > CALM_VARIATION * mean(kept)) {
            kept = mergedInPairs(kept);
        }
        steps = kept;
        noiseBps = noiseBps(kept);
        usualBps = hasBaseline() ? usualBps() : Double.NaN;
    }

    boolean hasBaseline() {
        return steps.size() >= LEAST_STEPS;
    }

    /** Whether it was seen, and sent nothing. */
    boolean isQuiet() {
        return quiet;
    }

    /** When its last step ends; 0 where it has none. */
    long endNs() {
        return steps.isEmpty() ? 0 : steps.get(steps.size() - 1).toNs();
    }

    /** Whether a slowdown in the range would have shown. */
    boolean covers(TimeRange range) {
        double seenNs = part(within(range)).stream()
                .mapToDouble(step -> (double) (step.toNs() - step.fromNs()))
                .sum();
        return hasBaseline() && seenNs >= LEAST_SEEN * (double) (range.toNs() - range.fromNs());
    }

    /** The worst slowdown in the range, followed back to where it began. Null where there is none that stands out. */
    @Nullable
    Stretch worst(TimeRange range) {
        Span asked = within(range);
        Span found = hasBaseline() ? dip(asked) : null;
        if (found == null) {
            return null;
        }
        boolean routine = isRoutine(found);
        Span longer = routine ? longerDip(asked, found) : null;
        found = longer == null ? found : longer;
        double bps = mean(part(found));
        int from = found.from == asked.from ? onset(found.from, (usualBps + bps) / 2) : found.from;
        long sinceNs = steps.get(from).fromNs();
        long untilNs = steps.get(found.to - 1).toNs();
        long stepNs = steps.get(from).toNs() - sinceNs;
        // A stop's first and last steps hold some traffic.
        double coreBps = found.size() > 4 ? mean(part(new Span(found.from + 1, found.to - 1))) : bps;
        TimeRange baseline =
                from > LEAST_CALM_STEPS || from >= steps.size() - found.to ? calm(from, true) : calm(found.to, false);
        return new Stretch(
                new Slowdown(
                        Instant.EPOCH.plusNanos(sinceNs),
                        found.to == steps.size() ? null : Instant.EPOCH.plusNanos(untilNs),
                        1 - coreBps / usualBps,
                        usualBps,
                        coreBps),
                new TimeRange(sinceNs, untilNs),
                baseline,
                stepNs,
                longer == null ? routine : isRoutine(found));
    }

    /** Whether it was seen both inside and outside a time, and was no slower inside. */
    boolean keptSpeed(TimeRange time) {
        Span inside = within(time);
        List<Step> outside = new ArrayList<>(steps);
        outside.subList(inside.from, inside.to).clear();
        return inside.size() >= 2 && outside.size() >= 3 && mean(part(inside)) >= (1 - LEAST_LOSS / 3) * mean(outside);
    }

    /** The highest level that it held for a sixth of the time, which a short burst such as a checkpoint does not move. */
    private double usualBps() {
        int width = Math.max(5, steps.size() / 6);
        double best = IntStream.rangeClosed(0, steps.size() - width)
                .mapToDouble(from ->
                        Medians.of(part(new Span(from, from + width)).stream().mapToDouble(Step::bps)))
                .max()
                .orElseThrow();
        double band = Math.max(3 * noiseBps, LEAST_LOSS * best / 2);
        return steps.stream()
                .mapToDouble(Step::bps)
                .filter(bps -> Math.abs(bps - best) <= band)
                .average()
                .orElse(best);
    }

    /** The run of steps that a lower level fits best: that whose squared shortfall, over its length, is the greatest. */
    private @Nullable Span dip(Span among) {
        double[] shortfalls = new double[among.size() + 1];
        for (int i = 0; i < among.size(); i++) {
            shortfalls[i + 1] =
                    shortfalls[i] + usualBps - steps.get(among.from + i).bps();
        }
        Span found = null;
        double best = SIGNIFICANT_DEVIATIONS * noiseBps * SIGNIFICANT_DEVIATIONS * noiseBps;
        for (int from = 0; from < among.size(); from++) {
            for (int to = from + 1; to <= among.size(); to++) {
                double shortfall = shortfalls[to] - shortfalls[from];
                if (shortfall >= LEAST_LOSS * usualBps * (to - from) && shortfall * shortfall > best * (to - from)) {
                    best = shortfall * shortfall / (to - from);
                    found = new Span(among.from + from, among.from + to);
                }
            }
        }
        return found != null && usualBps >= QUIET_BPS && lostNs(found) >= LEAST_LOST_NS ? found : null;
    }

    /** Checkpoints are deep, and would hide a slowdown that is shallow and long. */
    private @Nullable Span longerDip(Span among, Span routine) {
        Span found = dip(among);
        if (found == null || found.size() > 2 * routine.size() + 1) {
            return found;
        }
        return Stream.of(new Span(among.from, found.from), new Span(found.to, among.to))
                .filter(side -> side.size() > 2 * routine.size() + 1)
                .flatMap(side -> Stream.ofNullable(longerDip(side, routine)))
                .max(Comparator.comparingDouble(this::lostNs))
                .orElse(null);
    }

    /** The steps next to a slowdown, on one side, up to any other dip. */
    private TimeRange calm(int edge, boolean before) {
        long stepNs = steps.get(0).toNs() - steps.get(0).fromNs();
        int most = (int) Math.max(LEAST_STEPS, BASELINE_NS / stepNs);
        // The step at the edge may be slow in part.
        Span span = before
                ? new Span(Math.max(0, edge - 1 - most), Math.max(0, edge - 1))
                : new Span(Math.min(steps.size(), edge + 1), Math.min(steps.size(), edge + 1 + most));
        for (Span other; (other = dip(span)) != null; ) {
            Span rest = before ? new Span(other.to, span.to) : new Span(span.from, other.from);
            if (rest.size() < LEAST_CALM_STEPS) {
                break;
            }
            span = rest;
        }
        return span.size() == 0
                ? new TimeRange(steps.get(0).fromNs(), steps.get(0).fromNs())
                : new TimeRange(
                        steps.get(span.from).fromNs(), steps.get(span.to - 1).toNs());
    }

    private int onset(int from, double levelBps) {
        int onset = from;
        double most = 0;
        double sum = 0;
        for (int i = from - 1; i >= 0; i--) {
            sum += levelBps - steps.get(i).bps();
            if (sum > most) {
                most = sum;
                onset = i;
            }
        }
        return onset;
    }

    private boolean isRoutine(Span found) {
        return likeIt(found, new Span(0, found.from), 2) + likeIt(found, new Span(found.to, steps.size()), 2) >= 2;
    }

    private int likeIt(Span found, Span among, int wanted) {
        Span other = wanted == 0 ? null : dip(among);
        if (other == null || lostNs(other) < lostNs(found) / 2) {
            return 0;
        }
        boolean alike = Math.abs(other.size() - found.size()) <= 1 + found.size() / 4
                && Math.abs(lostNs(other) / lostNs(found) - 1) < 0.3;
        return (alike ? 1 : 0)
                + likeIt(found, new Span(among.from, other.from), wanted - 1)
                + likeIt(found, new Span(other.to, among.to), wanted - 1);
    }

    private double lostNs(Span span) {
        return part(span).stream()
                .mapToDouble(step -> (1 - step.bps() / usualBps) * (step.toNs() - step.fromNs()))
                .sum();
    }

    /** The steps whose middle is in the range. */
    private Span within(TimeRange range) {
        return new Span(
                (int) steps.stream()
                        .filter(step -> step.fromNs() / 2 + step.toNs() / 2 < range.fromNs())
                        .count(),
                (int) steps.stream()
                        .filter(step -> step.fromNs() / 2 + step.toNs() / 2 < Math.max(range.fromNs(), range.toNs()))
                        .count());
    }

    private List<Step> part(Span span) {
        return steps.subList(span.from, span.to);
    }

    private static double mean(List<Step> steps) {
        return steps.stream().mapToDouble(Step::bps).average().orElse(Double.NaN);
    }

    /** The standard deviation of a step, from the upper quartile of the differences between neighbours: 1.63 of them. */
    private static double noiseBps(List<Step> steps) {
        double[] differences = IntStream.range(1, steps.size())
                .mapToDouble(i -> Math.abs(steps.get(i).bps() - steps.get(i - 1).bps()))
                .sorted()
                .toArray();
        return differences.length == 0 ? 0 : differences[differences.length * 3 / 4] / 1.63;
    }

    private static List<Step> mergedInPairs(List<Step> steps) {
        List<Step> merged = new ArrayList<>();
        for (int i = steps.size() % 2; i < steps.size(); i += 2) {
            merged.add(new Step(steps.get(i).fromNs(), steps.get(i + 1).toNs(), mean(steps.subList(i, i + 2))));
        }
        return merged;
    }
}
