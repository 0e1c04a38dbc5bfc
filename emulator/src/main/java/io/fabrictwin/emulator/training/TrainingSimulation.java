package io.fabrictwin.emulator.training;

import io.fabrictwin.emulator.cells.Batch;
import io.fabrictwin.emulator.cells.Detail;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Nccl;
import io.fabrictwin.emulator.scenario.Placement;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.training.TrainingStep.Collective;
import io.fabrictwin.emulator.truth.Prediction;
import io.fabrictwin.emulator.truth.Prediction.Time;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.input.BadInputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Times a training step on several designs. Each distinct collective is simulated once on each, in all its groups at
 * once, and the step is then played with those times. As in AICB's own runs, a stage's operations do not overlap.
 */
public final class TrainingSimulation {
    private static final int MAX_COLLECTIVES = 200;

    private final TrainingStep step;
    private final List<Transport> designs;

    /** How often the stage that runs it most runs each. */
    private final Map<Collective, Long> counts;

    private final Batch batch;

    /**
     * One design's answer: a time with its collectives, or a refusal.
     *
     * @param step from its start until the last stage ends
     */
    public record StepTime(
            @Nullable Time step,
            List<CollectiveTime> collectives,
            @Nullable String refused) {}

    /** One distinct collective, which a stage runs up to {@code count} times in a step. */
    public record CollectiveTime(String workload, String group, int groupSize, long sizeBytes, long count, Time time) {}

    /**
     * Where and how the job runs.
     *
     * @param fabric a scenario without jobs
     */
    public record Cluster(Scenario fabric, Placement placement, Nccl nccl) {}

    /** Throws {@link BadInputException} where the job does not fit the cluster. */
    public TrainingSimulation(
            TrainingStep step, Cluster cluster, List<Transport> designs, Detail detail, Duration cpuBudget) {
        this.step = step;
        this.designs = List.copyOf(designs);
        counts = count(step);
        Scenario fabric = cluster.fabric();
        if (counts.size() > MAX_COLLECTIVES) {
            throw new BadInputException(
                    "the step has " + counts.size() + " distinct collectives, and the limit is " + MAX_COLLECTIVES);
        }
        if (!fabric.jobs().isEmpty() || fabric.durationNs() != Scenario.NEVER) {
            throw new BadInputException("a training step needs a scenario with no jobs and no duration of its own");
        }
        if (fabric.aggregation()
                && counts.keySet().stream()
                        .noneMatch(collective -> collective.workload().reduces())) {
            throw new BadInputException(
                    "aggregation has nothing to add up: the step has no all-reduce or reduce-scatter");
        }
        // Stages that do not match are refused before anything is simulated.
        PipelineReplay.stepNs(step, collective -> 0);
        List<Integer> ports = cluster.placement()
                .place(fabric.topology(), step.ranks(), cluster.nccl().gpusPerHost(), new BitSet(), fabric.seed());
        List<Scenario> scenarios = counts.keySet().stream()
                .map(collective -> fabric.withJobs(jobs(collective, ports, cluster.nccl()))
                        .withAggregation(
                                fabric.aggregation() && collective.workload().reduces()))
                .toList();
        batch = Batch.of(
                        designs.stream()
                                .flatMap(design -> scenarios.stream().map(scenario -> scenario.withTransport(design)))
                                .toList(),
                        detail)
                .within(cpuBudget);
    }

    /** Roughly how long {@link #run} will take on this machine. */
    public Duration expectedTime() {
        return batch.expectedTime();
    }

    /** Reports the share done, from 0 to 1, now and then. */
    public Map<Transport, StepTime> run(DoubleConsumer progress) {
        List<Prediction> predictions = batch.run(progress);
        Map<Transport, StepTime> times = new LinkedHashMap<>();
        for (int design = 0; design < designs.size(); design++) {
            times.put(
                    designs.get(design),
                    stepTime(predictions.subList(design * counts.size(), (design + 1) * counts.size())));
        }
        return times;
    }

    private StepTime stepTime(List<Prediction> predictions) {
        Map<Collective, Time> times = new HashMap<>();
        List<CollectiveTime> collectives = new ArrayList<>();
        for (Map.Entry<Collective, Long> entry : counts.entrySet()) {
            Prediction prediction = predictions.get(collectives.size());
            if (prediction instanceof Prediction.Refused refusal) {
                return new StepTime(null, List.of(), refusal.refused());
            }
            Collective collective = entry.getKey();
            Time time = ((Prediction.Timed) prediction).longestJob();
            times.put(collective, time);
            collectives.add(new CollectiveTime(
                    collective.workload().label(),
                    collective.group(),
                    collective.groupSize(),
                    collective.sizeBytes(),
                    entry.getValue(),
                    time));
        }
        return new StepTime(
                new Time(replay(times, Time::ns), replay(times, Time::lowNs), replay(times, Time::highNs)),
                collectives,
                null);
    }

    private double replay(Map<Collective, Time> times, ToDoubleFunction<Time> figure) {
        return PipelineReplay.stepNs(
                step, collective -> figure.applyAsDouble(Objects.requireNonNull(times.get(collective))));
    }

    /** A job for each group. Its hosts hold only those of their GPUs that are in the group. */
    private List<Job> jobs(Collective collective, List<Integer> ports, Nccl nccl) {
        List<Step> steps = List.of(Step.of(collective.workload(), collective.sizeBytes(), 0));
        List<Job> jobs = new ArrayList<>();
        for (List<Integer> group : step.groupsOf(collective)) {
            Set<Long> perHost = Set.copyOf(group.stream()
                    .collect(Collectors.groupingBy(rank -> rank / nccl.gpusPerHost(), Collectors.counting()))
                    .values());
            if (perHost.size() > 1) {
                throw new BadInputException("the " + collective.group() + " groups of " + group.size()
                        + " ranks do not divide evenly over hosts of " + nccl.gpusPerHost() + " GPUs");
            }
            jobs.add(Job.of(
                            collective.group() + "-" + jobs.size(),
                            group.stream().map(ports::get).toList(),
                            steps,
                            1)
                    .withNccl(nccl.withGpusPerHost(perHost.iterator().next().intValue())));
        }
        return jobs;
    }

    private static Map<Collective, Long> count(TrainingStep step) {
        Map<Collective, Long> counts = new LinkedHashMap<>();
        for (int stage = 0; stage < step.stages().size(); stage++) {
            Map<Collective, Long> own = new LinkedHashMap<>();
            step.collectives(stage).forEach(collective -> own.merge(collective, 1L, Long::sum));
            own.forEach((collective, count) -> counts.merge(collective, count, Math::max));
        }
        return counts;
    }
}
