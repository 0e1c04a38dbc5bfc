package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.truth.JobOutcome;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongConsumer;

/** Runs one job's steps in a closed loop, and times them. */
final class JobRun {
    private final Plant plant;
    private final Hosts hosts;
    private final Job job;
    private final SplittableRandom random;
    private final LongConsumer onFinished;
    private final long[] counts;
    private final long[] totalPs;
    private final long[] longestPs;
    private long stepsDone;
    private long finishedPs = Picos.NEVER;

    JobRun(Plant plant, Hosts hosts, Job job, SplittableRandom random, LongConsumer onFinished) {
        this.plant = plant;
        this.hosts = hosts;
        this.job = job;
        this.random = random;
        this.onFinished = onFinished;
        counts = new long[job.steps().size()];
        totalPs = new long[counts.length];
        longestPs = new long[counts.length];
    }

    void start() {
        plant.events.at(Picos.of(job.startNs()), this::beginStep);
    }

    /** {@link Picos#NEVER} while it runs. */
    long finishedPs() {
        return finishedPs;
    }

    JobOutcome outcome() {
        List<JobOutcome.Collectives> steps = new ArrayList<>();
        for (int i = 0; i < counts.length; i++) {
            Step step = job.steps().get(i);
            double meanNs = (double) totalPs[i] / Picos.PER_NS / counts[i];
            double busBps = step.workload().busFactor(job.ranks()) * step.sizeBytes() * 8e9 / meanNs;
            steps.add(new JobOutcome.Collectives(
                    step.workload().label(), step.sizeBytes(), counts[i], meanNs, Picos.toNs(longestPs[i]), busBps));
        }
        Long completionNs = finishedPs == Picos.NEVER ? null : Picos.toNs(finishedPs) - job.startNs();
        return new JobOutcome(job.name(), job.ranks(), stepsDone / counts.length, completionNs, steps);
    }

    private void beginStep(long nowPs) {
        if (stepsDone / counts.length == job.iterations() || nowPs >= Picos.of(job.stopNs())) {
            finishedPs = nowPs;
            onFinished.accept(nowPs);
            return;
        }
        int index = (int) (stepsDone % counts.length);
        new Collective(plant, hosts, job, job.steps().get(index), random, (firstPs, lastPs) -> {
                    counts[index]++;
                    totalPs[index] += lastPs - firstPs;
                    longestPs[index] = Math.max(longestPs[index], lastPs - firstPs);
                    stepsDone++;
                    beginStep(lastPs);
                })
                .start(nowPs);
    }
}
