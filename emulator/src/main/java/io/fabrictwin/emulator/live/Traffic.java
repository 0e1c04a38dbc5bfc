package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.scenario.Workload;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.input.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** All the jobs of a scenario on the fabric as it now is. Time costs one event for each gap and each collective. */
final class Traffic {
    private static final long MAX_VOQS = 4_000_000;
    private static final long MAX_STEPS_PER_SECOND = 100_000;
    private static final long MAX_PLAN_BYTES = 1L << 30;
    private static final long FEW_ITERATIONS = 100_000;

    private final Scenario scenario;
    private final Bundles bundles;
    private final List<JobRun> jobs = new ArrayList<>();
    private final List<Transfer> transfers = new ArrayList<>();
    private Condition condition;
    private Contention contention;
    private long nowNs;

    Traffic(Scenario scenario, Condition condition, SplittableRandom random) {
        refuseTooManyVoqs(scenario);
        this.scenario = scenario;
        this.condition = condition;
        Topology topology = scenario.topology();
        bundles = new Bundles(topology);
        refuseTooManyPlans();
        bundles.apply(condition);
        for (Job job : scenario.jobs()) {
            List<Transfer> steps = job.steps().stream()
                    .map(step -> new Transfer(plan(Collective.of(topology, job, step, random.nextLong()))))
                    .toList();
            jobs.add(new JobRun(job, steps, random.split()));
        }
        refuseTooManySteps();
        if (scenario.background().load() > 0) {
            Job endless = Job.of("background", List.of(0, 1), List.of(Step.of(Workload.ALL_TO_ALL, 1, 0)), Job.ENDLESS);
            Transfer transfer = new Transfer(plan(Collective.of(topology, scenario.background())));
            jobs.add(new JobRun(endless, List.of(transfer), random.split()));
        }
        jobs.forEach(job -> transfers.addAll(job.steps()));
        jobs.forEach(job -> job.slow(condition.gpuSpeeds()));
        contention = new Contention(topology, bundles, jobs);
    }

    long nowNs() {
        return nowNs;
    }

    Bundles bundles() {
        return bundles;
    }

    Condition condition() {
        return condition;
    }

    Contention contention() {
        return contention;
    }

    List<Transfer> transfers() {
        return transfers;
    }

    JobRun job(int index) {
        return jobs.get(index);
    }

    /** Every device must have brought its counters up to date first, since they are read through the plans. */
    void change(Condition newCondition) {
        condition = newCondition;
        bundles.apply(condition);
        transfers.forEach(transfer -> transfer.replan(plan(transfer.plan().collective)));
        contention = new Contention(scenario.topology(), bundles, jobs);
        transfers.forEach(transfer -> transfer.setPace(1));
        jobs.forEach(job -> job.slow(condition.gpuSpeeds()));
        contention.setPaces();
    }

    void advanceTo(long targetNs) {
        double leftNs = (double) (targetNs - nowNs);
        while (true) {
            JobRun next = null;
            double stepNs = leftNs;
            for (JobRun job : jobs) {
                double untilTurnNs = job.untilTurnNs();
                if (untilTurnNs <= stepNs) {
                    stepNs = untilTurnNs;
                    next = job;
                }
            }
            for (JobRun job : jobs) {
                job.run(stepNs);
            }
            leftNs -= stepNs;
            if (next == null) {
                break;
            }
            next.turn(targetNs - leftNs);
            if (!contention.isNone()) {
                contention.setPaces();
            }
        }
        nowNs = targetNs;
    }

    private Plan plan(Collective collective) {
        return new Plan(collective, scenario.topology(), scenario.hardware(), bundles, condition);
    }

    private static void refuseTooManyVoqs(Scenario scenario) {
        Topology topology = scenario.topology();
        long voqs = scenario.background().load() > 0 ? (long) topology.leaves() * topology.ports() : 0;
        for (Job job : scenario.jobs()) {
            long leaves = job.ports().stream().map(topology::leafOf).distinct().count();
            for (Step step : job.steps()) {
                voqs += job.ranks() * (step.workload() == Workload.ALL_TO_ALL ? leaves : 1);
            }
        }
        if (voqs > MAX_VOQS) {
            throw new BadInputException("this traffic keeps " + voqs + " VOQs busy, and the live engine's limit is "
                    + MAX_VOQS + "; use smaller all-to-all jobs, or no background load");
        }
    }

    /** A plan has a figure for each bundle and two for each port, however small its job. */
    private void refuseTooManyPlans() {
        long limit = MAX_PLAN_BYTES
                / (Double.BYTES * (bundles.count() + 2L * scenario.topology().ports() + 1));
        long steps =
                scenario.jobs().stream().mapToLong(job -> job.steps().size()).sum();
        if (steps > limit) {
            throw new BadInputException(
                    "the jobs have " + steps + " steps in all, and on this fabric the live engine's " + "limit is "
                            + limit + "; use fewer, larger jobs");
        }
    }

    private void refuseTooManySteps() {
        double stepsPerSecond = 0;
        for (int index = 0; index < jobs.size(); index++) {
            Job job = scenario.jobs().get(index);
            double iterationNs =
                    job.steps().stream().mapToDouble(Step::computeNs).sum()
                            + jobs.get(index).steps().stream()
                                    .mapToDouble(step -> step.plan().durationNs())
                                    .sum();
            stepsPerSecond += job.iterations() > FEW_ITERATIONS ? job.steps().size() * 1e9 / iterationNs : 0;
        }
        if (stepsPerSecond > MAX_STEPS_PER_SECOND) {
            throw new BadInputException("the jobs run " + (long) stepsPerSecond + " collectives a second, and the live "
                    + "engine's limit is " + MAX_STEPS_PER_SECOND + "; give the steps more compute time");
        }
    }
}
