package io.fabrictwin.emulator.cells.jobs;

import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.cells.hosts.Hosts;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.truth.JobOutcome;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongConsumer;

/** Runs one job's steps in a closed loop, and times them. */
public final class JobRun {
    private final SimulationContext context;
    private final Hosts hosts;
    private final Job job;
    private final List<StepPlan> plans;
    private final Shortening shortening;
    private final SplittableRandom random;
    private final LongConsumer onFinished;
    private final long[] counts;
    private final long[] totalPs;
    private final long[] longestPs;
    private long stepsDone;
    private long finishedPs = Picos.NEVER;

    public JobRun(
            SimulationContext context,
            Hosts hosts,
            List<StepPlan> plans,
            Shortening shortening,
            SplittableRandom random,
            LongConsumer onFinished) {
        this.context = context;
        this.hosts = hosts;
        this.plans = plans;
        this.shortening = shortening;
        job = plans.get(0).job;
        this.random = random;
        this.onFinished = onFinished;
        counts = new long[job.steps().size()];
        totalPs = new long[counts.length];
        longestPs = new long[counts.length];
    }

    public void start() {
        context.events.at(Picos.of(shortening.scale(job.startNs())), this::beginStep);
    }

    /** {@link Picos#NEVER} while it runs. */
    public long finishedPs() {
        return finishedPs;
    }

    public JobOutcome outcome() {
        List<JobOutcome.Collectives> steps = new ArrayList<>();
        for (int i = 0; i < counts.length; i++) {
            Step step = job.steps().get(i);
            long bytes = Math.round(step.sizeBytes() * plans.get(i).share(shortening));
            double meanNs = (double) totalPs[i] / Picos.PER_NS / counts[i];
            double busBps = step.workload().busFactor(job.ranks()) * bytes * 8e9 / meanNs;
            steps.add(new JobOutcome.Collectives(
                    step.workload().label(), bytes, counts[i], meanNs, Picos.toNs(longestPs[i]), busBps));
        }
        Long completionNs = finishedPs == Picos.NEVER ? null : Picos.toNs(finishedPs) - shortening.scale(job.startNs());
        return new JobOutcome(job.name(), job.ranks(), stepsDone / counts.length, completionNs, steps);
    }

    private void beginStep(long nowPs) {
        if (stepsDone / counts.length == job.iterations() || nowPs >= Picos.of(job.stopNs())) {
            finishedPs = nowPs;
            onFinished.accept(nowPs);
            return;
        }
        int index = (int) (stepsDone % counts.length);
        Collective.Ending ending = (firstPs, lastPs) -> {
            counts[index]++;
            totalPs[index] += lastPs - firstPs;
            longestPs[index] = Math.max(longestPs[index], lastPs - firstPs);
            stepsDone++;
            beginStep(lastPs);
        };
        StepPlan plan = plans.get(index);
        Shortening.Cut cut = plan.cut(shortening);
        Collective collective = plan.schedule == null
                ? new RoundCollective(context, hosts, plan, cut, random, ending)
                : new PipelinedCollective(context, hosts, job, plan.schedule, cut, ending);
        long gapNs = plan.step.computeNs();
        for (int rank = 0; rank < job.ranks(); rank++) {
            long lateNs = (long) ((job.computeNs(plan.step, random) - gapNs) * cut.share());
            collective.joinAt(rank, nowPs + Picos.of(shortening.scale(gapNs) + lateNs));
        }
    }
}
