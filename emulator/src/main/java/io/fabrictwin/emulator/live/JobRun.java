package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Job;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** A job going round its steps: a compute gap, a collective, the next gap. */
final class JobRun {
    private final Job job;
    private final List<Transfer> steps;
    private final RandomGenerator random;
    private final DoubleSummaryStatistics collectiveNs = new DoubleSummaryStatistics();
    private final StepTimes[] times;
    private Map<Integer, Double> slowGpus = Map.of();
    /** Those that were slow when the present gap began, and its length. */
    private Map<Integer, Double> slowInGap = Map.of();

    private double wholeGapNs;
    private long stepsDone;
    private double gapLeftNs;
    private double runningNs;

    JobRun(Job job, List<Transfer> steps, RandomGenerator random) {
        this.job = job;
        this.steps = steps;
        this.random = random;
        times = steps.stream().map(step -> new StepTimes()).toArray(StepTimes[]::new);
        gapLeftNs = job.startNs() + gapNs((double) job.startNs());
    }

    List<Transfer> steps() {
        return steps;
    }

    Transfer current() {
        return steps.get(step());
    }

    DoubleSummaryStatistics collectiveNs() {
        return collectiveNs;
    }

    StepTimes times(int step) {
        return times[step];
    }

    /** Takes effect from the next gap. */
    void slow(Map<Integer, Double> speedByPort) {
        slowGpus = new HashMap<>(speedByPort);
        slowGpus.keySet().removeIf(port -> !job.ports().contains(port));
    }

    double untilTurnNs() {
        return current().isActive() ? current().remainingNs() : gapLeftNs;
    }

    void run(double elapsedNs) {
        if (current().isActive()) {
            current().run(elapsedNs);
            runningNs += elapsedNs;
        } else {
            gapLeftNs = Math.max(0, gapLeftNs - elapsedNs);
        }
    }

    /** Ends the gap or the collective. */
    void turn(double nowNs) {
        if (!current().isActive()) {
            current().start();
            return;
        }
        current().finish();
        collectiveNs.accept(runningNs);
        times[step()].add(
                wholeGapNs + runningNs - job.jitterNs() / 2.0,
                job.steps().get(step()).computeNs(),
                slowInGap);
        runningNs = 0;
        stepsDone++;
        gapLeftNs = gapNs(nowNs);
    }

    private int step() {
        return (int) (stepsDone % steps.size());
    }

    /** Until the slowest rank is ready. The largest of n even draws is one draw to the power 1/n. */
    private double gapNs(double nowNs) {
        if (stepsDone / steps.size() >= job.iterations() || nowNs > (double) job.stopNs()) {
            return Double.POSITIVE_INFINITY;
        }
        double lateNs = job.jitterNs() * Math.pow(random.nextDouble(), 1.0 / job.ranks());
        if (random.nextDouble() > Math.pow(1 - job.stragglerChance(), job.ranks())) {
            lateNs = Math.max(lateNs, job.stragglerDelayNs() + job.jitterNs() * random.nextDouble());
        }
        slowInGap = slowGpus;
        wholeGapNs = job.steps().get(step()).computeNs() / (slowGpus.isEmpty() ? 1 : Collections.min(slowGpus.values()))
                + lateNs;
        return wholeGapNs;
    }
}
