package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.scenario.Hardware;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.emulator.truth.Prediction;
import io.fabrictwin.schemas.input.BadInputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.DoubleConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Scenarios that run side by side on all cores, such as one workload on every design. A scenario that is refused does not
 * stop the others. The results depend on the scenarios and the budget alone, never on the machine.
 */
public final class Batch {
    private static final long PROGRESS_EVERY_MS = 100;

    /** A generous figure for a flow with its packets, by which runs are kept from exhausting the heap together. */
    private static final long BYTES_PER_FLOW = 600;

    /** For each scenario, its runs or its refusal. */
    private final List<Entry> entries;

    private record Entry(@Nullable Extrapolation plan, String refusal) {}

    /** What {@link JobPlans} depend on. */
    private record Traffic(Topology topology, Hardware hardware, boolean aggregation, List<Job> jobs) {}

    private Batch(List<Entry> entries) {
        this.entries = entries;
    }

    /** Runs every scenario whole. */
    public static Batch of(List<Scenario> scenarios, Detail detail) {
        Map<Traffic, JobPlans> shared = new HashMap<>();
        return new Batch(scenarios.stream()
                .map(scenario -> entry(() -> {
                    Traffic traffic = new Traffic(
                            scenario.topology(), scenario.hardware(), scenario.aggregation(), scenario.jobs());
                    JobPlans plans = shared.computeIfAbsent(traffic, unused -> JobPlans.of(scenario));
                    return Extrapolation.none(Simulation.of(scenario, detail, plans));
                }))
                .toList());
    }

    /**
     * The same scenarios in about so much CPU time in all. Those that do not fit their part of it run only the start of
     * each long collective, and are extrapolated. That needs jobs that end by their iterations, and faults that last
     * throughout. Iterations are never dropped, so give a job only a few.
     */
    public Batch within(Duration cpuBudget) {
        List<Entry> fitted = new ArrayList<>(entries);
        List<Integer> cheapestFirst = IntStream.range(0, entries.size())
                .boxed()
                .sorted(Comparator.comparing(index -> cost(entries.get(index))))
                .toList();
        Duration left = cpuBudget;
        for (int done = 0; done < entries.size(); done++) {
            int index = cheapestFirst.get(done);
            Extrapolation plan = entries.get(index).plan();
            if (plan != null) {
                Duration part = left.isNegative() ? Duration.ZERO : left.dividedBy(entries.size() - done);
                fitted.set(index, entry(() -> Extrapolation.within(plan.whole, part)));
                left = left.minus(cost(fitted.get(index)));
            }
        }
        return new Batch(fitted);
    }

    /** Roughly what all the runs will cost together. */
    public Duration expectedCpuTime() {
        return entries.stream().map(Batch::cost).reduce(Duration.ZERO, Duration::plus);
    }

    /** Roughly how long {@link #run} will take on this machine. */
    public Duration expectedTime() {
        Duration longest = runs().map(Simulation::expectedCpuTime)
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
        return Collections.max(List.of(longest, expectedCpuTime().dividedBy(threads())));
    }

    /**
     * Returns a prediction for each scenario, in their order. Reports the share done, from 0 to 1, on the calling thread.
     * If that thread is interrupted, the runs stop and this throws {@link CancellationException}.
     */
    public List<Prediction> run(DoubleConsumer progress) {
        ExecutorService threads = Executors.newFixedThreadPool(threads());
        try {
            Map<Simulation, Task> tasks = new HashMap<>();
            runs().sorted(Comparator.comparing(Simulation::expectedCpuTime).reversed())
                    .forEach(run -> tasks.put(run, new Task(run, threads)));
            double totalMs =
                    tasks.values().stream().mapToDouble(task -> task.costMs).sum();
            Runnable report = () -> progress.accept(tasks.values().stream()
                            .mapToDouble(task -> task.costMs * task.done)
                            .sum()
                    / totalMs);
            return entries.stream().map(entry -> await(entry, tasks, report)).toList();
        } finally {
            threads.shutdownNow();
        }
    }

    private static Prediction await(Entry entry, Map<Simulation, Task> tasks, Runnable report) {
        Extrapolation plan = entry.plan();
        if (plan == null) {
            return new Prediction.Refused(entry.refusal());
        }
        try {
            return plan.predict(plan.runs.stream()
                    .map(run -> Objects.requireNonNull(tasks.get(run)).await(report))
                    .toList());
        } catch (BadInputException e) {
            return new Prediction.Refused(String.valueOf(e.getMessage()));
        }
    }

    private Stream<Simulation> runs() {
        return entries.stream().flatMap(entry -> entry.plan() == null ? Stream.empty() : entry.plan().runs.stream());
    }

    private int threads() {
        long flows = runs().mapToLong(run -> Feasibility.flows(run.scenario, run.plans))
                .max()
                .orElse(0);
        long fitting = Runtime.getRuntime().maxMemory() / (BYTES_PER_FLOW * Math.max(1, flows));
        return (int) Math.max(1, Math.min(fitting, Runtime.getRuntime().availableProcessors()));
    }

    private static Duration cost(Entry entry) {
        return entry.plan() == null ? Duration.ZERO : entry.plan().expectedCpuTime();
    }

    private static Entry entry(Supplier<Extrapolation> planning) {
        try {
            return new Entry(planning.get(), "");
        } catch (BadInputException e) {
            return new Entry(null, String.valueOf(e.getMessage()));
        }
    }

    /** One run, on a thread of the pool. */
    private static final class Task {
        final double costMs;
        volatile double done;
        private final Future<Outcome> outcome;

        Task(Simulation run, ExecutorService threads) {
            costMs = 1.0 + run.expectedCpuTime().toMillis();
            outcome = threads.submit(() -> {
                try {
                    return run.run(this::advance);
                } finally {
                    done = 1;
                }
            });
        }

        Outcome await(Runnable report) {
            while (true) {
                try {
                    return outcome.get(PROGRESS_EVERY_MS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException e) {
                    report.run();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw new CancellationException("the simulation was interrupted");
                } catch (ExecutionException e) {
                    if (e.getCause() instanceof Error error) {
                        throw error;
                    }
                    throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
                }
            }
        }

        private void advance(double share) {
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException();
            }
            done = share;
        }
    }
}
