package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.twin.load.RecordedLoad;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Answers questions about one recording. Each method throws {@link BadInputException} for a part that the fabric does
 * not have. Not thread-safe.
 */
public final class WhatIf {
    private static final int WORST_LEAVES = 5;

    /** How far the period that is read from the counters' steps may be off, either way. */
    private static final double PERIOD_ERROR = 1.5;

    private static final Estimate UNKNOWN = Estimates.band(0, Double.POSITIVE_INFINITY, Basis.PREDICTED);

    private final RecordedLoad load;
    private final Trials trials;

    public WhatIf(RecordedLoad load) {
        this.load = load;
        trials = new Trials(load);
    }

    public Answer answer(Changes changes) {
        Trial trial = trials.with(changes);
        Outcome outcome = trial.outcome;
        List<Answer.Failure> next = nextFailures(trial);
        JobModel worst = outcome.jobs().isEmpty() ? null : outcome.jobs().get(0).model();
        Estimate iterationSlowdown = worst == null
                ? UNKNOWN
                : iterationSlowdown(worst.job.duty() * worst.recordedStretch(), outcome.slowdown());
        double periodNs = worst == null ? Double.NaN : 1e9 * worst.job.periodS();
        return new Answer(
                outcome.verdict(),
                Wording.reason(outcome, trials.doubts),
                changes,
                outcome.slowdown(),
                iterationSlowdown,
                iterationNs(periodNs, iterationSlowdown),
                latency(trial, changes.load()),
                new Answer.Baseline(
                        iterationNs(periodNs, Estimates.of(1, 1, 1, Basis.INFERRED)),
                        Answer.Latency.of(load.latency(), Basis.INFERRED)),
                worstLeaves(trial.fabric, outcome),
                jobs(outcome),
                !next.isEmpty() && next.stream().allMatch(failure -> failure.verdict() == Verdict.SAFE),
                next,
                trials.present.down(),
                List.copyOf(trials.doubts),
                Wording.notes(trials, changes, outcome, load.settings()),
                new Answer.Data(
                        Instant.ofEpochSecond(0, load.startNs()),
                        Instant.ofEpochSecond(0, load.endNs()),
                        load.coverage()));
    }

    /** The loss of each working element and cable on top of the changes, most harm first. */
    public FailureRanking each(Changes changes) {
        Trial trial = trials.with(changes);
        List<Answer.Failure> failures = Stream.concat(
                        trial.eachElement().stream(), trial.eachCable(trial.fabric.liveCables()).stream())
                .sorted(Trial.MOST_HARM_FIRST)
                .toList();
        return new FailureRanking(
                failures.isEmpty() ? Verdict.UNKNOWN : failures.get(0).verdict(), failures, trials.doubts);
    }

    /** Waves for the elements that still work after the changes. */
    public UpgradePlan planUpgrade(Changes changes) {
        return new UpgradePlanner(trials.with(changes)).plan();
    }

    /** The jobs port by port, for a simulator. Throws {@link BadInputException} also where the recording is too thin for that. */
    public RecordedTraffic traffic(Changes changes) {
        return RecordedTraffic.of(load, trials, trials.with(changes), changes.load());
    }

    /** No cable does more harm than its element, so only those of the worst leaves need trying. */
    private static List<Answer.Failure> nextFailures(Trial trial) {
        if (trial.outcome.verdict() == Verdict.PARTITIONED) {
            return List.of();
        }
        List<Cable> cables = trial.outcome.worstLeaves(WORST_LEAVES).stream()
                .flatMap(leaf -> trial.cablesOf(leaf).stream())
                .toList();
        return Stream.of(trial.eachElement(), trial.eachCable(cables))
                .flatMap(failures -> failures.stream().limit(1))
                .toList();
    }

    /** Compute takes as long as it did, and the next burst waits for it. {@code busy} is the share of the time that bursts took. */
    public static Estimate iterationSlowdown(double busy, Estimate slowdown) {
        if (!slowdown.hasValue()) {
            return slowdown;
        }
        double share = Math.min(1, busy);
        return Estimates.of(
                1 + share * (slowdown.getValue() - 1),
                1 + share * (slowdown.getLow() - 1),
                1 + share * (slowdown.getHigh() - 1),
                Basis.PREDICTED);
    }

    private static Estimate iterationNs(double periodNs, Estimate slowdown) {
        return periodNs > 0 && slowdown.hasValue()
                ? Estimates.of(
                        periodNs * slowdown.getValue(),
                        periodNs * slowdown.getLow() / PERIOD_ERROR,
                        periodNs * slowdown.getHigh() * PERIOD_ERROR,
                        slowdown.getBasis())
                : UNKNOWN;
    }

    private Answer.Latency latency(Trial trial, double factor) {
        if (!trial.outcome.slowdown().hasValue()) {
            return new Answer.Latency(UNKNOWN, UNKNOWN, UNKNOWN);
        }
        ScenarioLatency latency = new ScenarioLatency(load.settings(), trial.fabric, factor);
        for (PhaseLoad phase : trial.phases) {
            phase.phase.jobs.stream()
                    .filter(job -> !phase.of(job).cut())
                    .forEach(job -> latency.add(phase.phase, job, phase.capacityBps));
        }
        return Answer.Latency.of(Objects.requireNonNullElse(latency.result(), load.latency()), Basis.PREDICTED);
    }

    private List<Answer.Leaf> worstLeaves(Fabric fabric, Outcome outcome) {
        Map<String, Double> before = trials.with(Changes.NONE).outcome.headrooms();
        return outcome.worstLeaves(WORST_LEAVES).stream()
                .map(leaf -> new Answer.Leaf(
                        leaf,
                        trials.present.capacity().uplinkBps(leaf),
                        fabric.capacity().uplinkBps(leaf),
                        before.getOrDefault(leaf, Double.NaN),
                        outcome.headrooms().getOrDefault(leaf, Double.NaN)))
                .toList();
    }

    /** A job that runs through several phases is listed once, at its worst, though it may lack a few ports in some of them. */
    private static List<Answer.Job> jobs(Outcome outcome) {
        Map<Endpoint, Answer.Job> jobs = new LinkedHashMap<>();
        Set<Endpoint> listed = new HashSet<>();
        for (Outcome.Hit hit : outcome.jobs()) {
            List<Endpoint> ports = hit.model().job.ports();
            if (!jobs.containsKey(ports.get(0))
                    && 2 * ports.stream().filter(listed::contains).count() <= ports.size()) {
                listed.addAll(ports);
                jobs.put(
                        ports.get(0), Answer.Job.of(ports, outcome.verdict(hit.cut(), hit.slowdown()), hit.slowdown()));
            }
        }
        return List.copyOf(jobs.values());
    }
}
