package io.fabrictwin.app.whatif;

import io.fabrictwin.emulator.cells.Batch;
import io.fabrictwin.emulator.cells.Detail;
import io.fabrictwin.emulator.scenario.Nccl;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.truth.Prediction;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.twin.load.RecordedLoad;
import io.fabrictwin.twin.whatif.Answer;
import io.fabrictwin.twin.whatif.Changes;
import io.fabrictwin.twin.whatif.JobFlows;
import io.fabrictwin.twin.whatif.RecordedTraffic;
import io.fabrictwin.twin.whatif.Verdict;
import io.fabrictwin.twin.whatif.WhatIf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Plays a recording's jobs on the cell engine: on the fabric as it was, and on the changed one in each of some designs. This is
 * the one place where the twin's results feed the emulator.
 */
public final class DesignSimulation {
    private static final Duration BUDGET_FOR_EACH_DESIGN = Duration.ofSeconds(10);
    /** The fewer its ports, the more a hashed design's time depends on the hash, and the more seeds it can afford. */
    private static final int PORTS_TIMES_SEEDS = 512;

    private static final int MOST_SEEDS = 4;
    private static final Estimate UNKNOWN = Estimates.band(0, Double.POSITIVE_INFINITY, Basis.PREDICTED);

    private final Answer fast;
    private final RecordedTraffic traffic;
    private final RecordedJobs jobs;
    private final Nccl nccl;
    private final List<String> doubts;
    private final List<Planned> planned = new ArrayList<>();
    /** Each distinct run, with its place in the batch. */
    private final Map<Scenario, Integer> runs = new LinkedHashMap<>();

    private final Batch batch;

    /** {@code same} is whether only the fabric changes, and not its design. */
    private record Planned(Scenario design, boolean same, List<Run> runs) {}

    private record Run(Variant variant, int before, int after) {}

    /**
     * Throws {@link BadInputException} where the recording gives no workload, or the changes cut its jobs apart.
     *
     * @param designs each turns today's design into another, or leaves it
     * @param cpuBudget null for the default. Bursts are shortened to keep to it, as far as they still show their pace
     */
    public DesignSimulation(
            WhatIf whatIf,
            Changes changes,
            List<UnaryOperator<Scenario>> designs,
            Nccl nccl,
            @Nullable Duration cpuBudget) {
        this.nccl = nccl;
        fast = whatIf.answer(changes);
        if (fast.verdict() == Verdict.PARTITIONED) {
            throw new BadInputException("no design can carry the jobs after this change: " + fast.reason());
        }
        doubts = fast.doubts().stream()
                .filter(doubt -> !doubt.equals(RecordedLoad.NOT_SCHEDULED))
                .toList();
        traffic = whatIf.traffic(changes);
        jobs = new RecordedJobs(traffic.jobs());
        RecordedFabric before = new RecordedFabric(traffic, traffic.recorded());
        RecordedFabric after = Set.copyOf(traffic.changed().cables())
                        .equals(Set.copyOf(traffic.recorded().cables()))
                ? before
                : new RecordedFabric(traffic, traffic.changed());
        designs.forEach(design -> planned.add(plan(before, after, design.apply(after.idle))));
        batch = Batch.of(List.copyOf(runs.keySet()), Detail.CELL)
                .within(Objects.requireNonNullElse(
                        cpuBudget, BUDGET_FOR_EACH_DESIGN.multipliedBy(Math.max(2, designs.size()))));
    }

    /** Roughly how long the runs will take on this machine. */
    public Duration expectedTime() {
        return batch.expectedTime();
    }

    /** Runs on all cores, and reports the share done, from 0 to 1, now and then. */
    public DesignComparison compare(DoubleConsumer progress) {
        List<Prediction> predictions = batch.run(progress);
        List<DesignComparison.Design> designs =
                planned.stream().map(plan -> design(plan, predictions)).toList();
        List<SimulatedRuns.Pair> today = planned.get(0).runs().stream()
                .map(run -> new SimulatedRuns.Pair(run.variant(), today(run, predictions), today(run, predictions)))
                .toList();
        boolean shortened = predictions.stream()
                .anyMatch(prediction -> prediction instanceof Prediction.Timed timed && timed.simulatedShare() < 1);
        return new DesignComparison(
                traffic.settings().transport().label(),
                fast.changes(),
                designs,
                new SimulatedRuns(today, jobs.togetherWeight()).latency(SimulatedRuns.Pair::before),
                doubts,
                notes(shortened),
                fast.data());
    }

    /** The same for the first design alone. Throws {@link BadInputException} where that cannot carry the jobs. */
    public SimulatedAnswer answer(DoubleConsumer progress) {
        DesignComparison comparison = compare(progress);
        DesignComparison.Design design = comparison.designs().get(0);
        if (design.refused() != null) {
            throw new BadInputException(design.refused());
        }
        boolean modelled = planned.get(0).same() && traffic.settings().transport() == Transport.SCHEDULED;
        List<String> notes = new ArrayList<>(comparison.notes());
        if (modelled) {
            notes.add(
                    0,
                    "The fast model gives " + AnswerText.times(fast.slowdown())
                            + ". The further failures are its figures.");
        }
        Estimate periodNs = fast.baseline().iterationNs();
        Estimate longer = design.iterationSlowdown();
        return new SimulatedAnswer(
                new Answer(
                        design.verdict(),
                        design.verdict().reason(design.slowdown(), doubts),
                        fast.changes(),
                        design.slowdown(),
                        longer,
                        periodNs.hasValue()
                                ? Estimates.of(
                                        periodNs.getValue() * longer.getValue(),
                                        periodNs.getLow() * longer.getLow(),
                                        periodNs.getHigh() * longer.getHigh(),
                                        Basis.PREDICTED)
                                : UNKNOWN,
                        design.latency(),
                        new Answer.Baseline(periodNs, comparison.baseline()),
                        fast.worstLeaves(),
                        design.jobs(),
                        modelled && fast.survivesOneMore(),
                        modelled ? fast.nextFailures() : List.of(),
                        fast.alreadyDown(),
                        doubts,
                        notes,
                        fast.data()),
                design.transport(),
                design.aggregation(),
                modelled ? fast.slowdown() : null);
    }

    private Planned plan(RecordedFabric before, RecordedFabric after, Scenario design) {
        if (design.aggregation() && traffic.jobs().stream().noneMatch(JobFlows::rings)) {
            throw new BadInputException(
                    "aggregation has nothing to add up: no recorded job sends as a ring does, so none is taken for an all-reduce");
        }
        boolean same = design.equals(after.idle);
        boolean hashed = isHashed(design);
        List<Run> own = new ArrayList<>();
        for (Variant variant : Variant.values()) {
            int seeds = switch (variant) {
                case STAGGERED, TOGETHER ->
                    hashed
                            ? Math.max(
                                    1,
                                    Math.min(
                                            MOST_SEEDS,
                                            PORTS_TIMES_SEEDS
                                                    / design.topology().ports()))
                            : 1;
                case SMALL_MESSAGES -> 1;
                case IN_TURN ->
                    same
                                    && !hashed
                                    && !after.equals(before)
                                    && traffic.jobs().stream()
                                            .anyMatch(job -> job.flows().size()
                                                    > job.job().ports().size())
                            ? 1
                            : 0;
                case OTHER_GUESS ->
                    traffic.jobs().stream().anyMatch(job -> !job.otherFlows().isEmpty()) ? 1 : 0;
                case NOTHING_TO_REDUCE -> design.aggregation() ? 1 : 0;
            };
            boolean reduced =
                    design.aggregation() && variant != Variant.NOTHING_TO_REDUCE && variant != Variant.OTHER_GUESS;
            for (int seed = 0; seed < seeds; seed++) {
                long hashSeed = own.size();
                own.add(new Run(
                        variant,
                        placeOf(before.idle.withJobs(jobs.on(before, variant, 1, nccl, false)), hashSeed),
                        placeOf(
                                design.withAggregation(reduced)
                                        .withJobs(jobs.on(
                                                after, variant, fast.changes().load(), nccl, reduced)),
                                hashSeed)));
            }
        }
        return new Planned(design, same, own);
    }

    /** Only a hash needs other seeds, so like runs of the other designs are made once. */
    private int placeOf(Scenario scenario, long hashSeed) {
        return runs.computeIfAbsent(isHashed(scenario) ? scenario.withSeed(hashSeed) : scenario, absent -> runs.size());
    }

    private static boolean isHashed(Scenario scenario) {
        return scenario.transport() == Transport.ECMP || scenario.transport() == Transport.ECMP_LOSSY;
    }

    private DesignComparison.Design design(Planned plan, List<Prediction> predictions) {
        String transport = plan.design().transport().label();
        List<SimulatedRuns.Pair> pairs = new ArrayList<>();
        for (Run run : plan.runs()) {
            if (predictions.get(run.after()) instanceof Prediction.Refused refusal) {
                return new DesignComparison.Design(
                        transport,
                        plan.design().aggregation(),
                        cause(refusal),
                        Verdict.UNKNOWN,
                        UNKNOWN,
                        UNKNOWN,
                        new Answer.Latency(UNKNOWN, UNKNOWN, UNKNOWN),
                        List.of());
            }
            pairs.add(new SimulatedRuns.Pair(
                    run.variant(), today(run, predictions), (Prediction.Timed) predictions.get(run.after())));
        }
        SimulatedRuns simulated = new SimulatedRuns(pairs, jobs.togetherWeight());
        List<Answer.Job> rows = new ArrayList<>();
        List<Estimate> iterations = new ArrayList<>();
        for (JobFlows flows : traffic.jobs()) {
            Estimate slowdown = simulated.slowdown(rows.size(), plan.same());
            if (plan.same() && flows.isGuessed() && fast.slowdown().getHigh() > Verdict.SAFE_SLOWDOWN) {
                // Only the fast model tries the worst destinations.
                slowdown = reaching(slowdown, fast.slowdown());
            }
            rows.add(Answer.Job.of(flows.job().ports(), Verdict.of(slowdown, !doubts.isEmpty()), slowdown));
            iterations.add(WhatIf.iterationSlowdown(flows.job().duty() * flows.stretch(), slowdown));
        }
        rows.sort(Comparator.comparingDouble(job -> -job.slowdown().getValue()));
        Estimate slowdown = worst(rows.stream().map(Answer.Job::slowdown).toList());
        Answer.Latency latency = simulated.latency(SimulatedRuns.Pair::after);
        if (plan.same() && simulated.isShortened() && fast.verdict() == Verdict.DEGRADED) {
            // A queue that grows all through a burst is cut short with it.
            latency = new Answer.Latency(
                    reaching(latency.p50Ns(), fast.latency().p50Ns()),
                    reaching(latency.p99Ns(), fast.latency().p99Ns()),
                    reaching(latency.p999Ns(), fast.latency().p999Ns()));
        }
        return new DesignComparison.Design(
                transport,
                plan.design().aggregation(),
                null,
                Verdict.of(slowdown, !doubts.isEmpty()),
                slowdown,
                worst(iterations),
                latency,
                rows);
    }

    private static Prediction.Timed today(Run run, List<Prediction> predictions) {
        if (predictions.get(run.before()) instanceof Prediction.Refused refusal) {
            throw new BadInputException("the recorded jobs cannot be simulated on their own fabric: " + cause(refusal));
        }
        return (Prediction.Timed) predictions.get(run.before());
    }

    /** Without the advice that follows it, which is for a scenario's author. */
    private static String cause(Prediction.Refused refusal) {
        return refusal.refused().replaceFirst("; give .*", "");
    }

    private static Estimate reaching(Estimate estimate, Estimate other) {
        return estimate.toBuilder()
                .setHigh(Math.max(estimate.getHigh(), other.getHigh()))
                .build();
    }

    private static Estimate worst(List<Estimate> all) {
        return all.stream()
                .reduce((a, b) -> Estimates.of(
                        Math.max(a.getValue(), b.getValue()),
                        Math.max(a.getLow(), b.getLow()),
                        Math.max(a.getHigh(), b.getHigh()),
                        Basis.PREDICTED))
                .orElseThrow();
    }

    private List<String> notes(boolean shortened) {
        List<String> notes = new ArrayList<>();
        notes.add("Both sides are simulated, in " + Format.count(runs.size(), "run") + " of "
                + Format.count(traffic.jobs().size(), "job") + " on the cell engine, which no hardware has validated.");
        if (traffic.timeShare() < 1) {
            notes.add(
                    "The load changed during the recording. These are the jobs of the phase that the change hits hardest, or else of the busiest: "
                            + Format.percent(traffic.timeShare()) + " of its time.");
        }
        if (shortened) {
            notes.add(
                    "Long bursts were shortened, and their times extrapolated. A larger --budget simulates more of each.");
        }
        if (traffic.jobs().stream().anyMatch(JobFlows::isGuessed)) {
            notes.add("No VOQ counts who sends to whom, so that is guessed from the loads of ports and links.");
        }
        if (traffic.jobs().stream().anyMatch(job -> !(job.job().periodS() > 0))) {
            notes.add("Some counters show no iterations, so a burst is taken to be all that one sample holds.");
        }
        if (planned.stream().anyMatch(plan -> isHashed(plan.design()))) {
            notes.add("ECMP's times depend on NCCL's connections, here " + Format.count(nccl.channels(), "channel")
                    + " of " + Format.count(nccl.queuePairs(), "queue pair")
                    + ". Give yours with --channels and --queue-pairs.");
        }
        if (planned.stream().anyMatch(plan -> plan.design().transport() != Transport.SCHEDULED)) {
            notes.add(
                    "Latency is the time in the fabric. A design that holds packets back in the hosts can have a lower latency and slower jobs.");
        }
        if (planned.get(0).design().aggregation()) {
            notes.add(
                    "Counters cannot tell an all-reduce from an all-gather. The value takes every ring for an all-reduce, and the top of the band none.");
        }
        return notes;
    }
}
