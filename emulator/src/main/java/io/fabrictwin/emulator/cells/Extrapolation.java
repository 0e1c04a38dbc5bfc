package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.cells.jobs.Shortening;
import io.fabrictwin.emulator.cells.jobs.StepPlan;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.truth.JobOutcome;
import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.emulator.truth.Prediction;
import io.fabrictwin.emulator.truth.Prediction.JobTimes;
import io.fabrictwin.emulator.truth.Prediction.Time;
import io.fabrictwin.schemas.input.BadInputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Times a simulation within a budget: whole where it fits, and otherwise from two shortened runs. */
final class Extrapolation {
    /** What the range adds on each side, as a share of the part of the time that was not simulated. */
    private static final double MARGIN = 0.08;

    /** DCQCN takes milliseconds to settle, which is about as long as a shortened run lasts. */
    private static final double MARGIN_WITH_DCQCN = 0.3;

    private static final double LEAST_SHARE = 1e-9;
    private static final int BISECTIONS = 24;

    final Simulation whole;

    /** The whole alone, or a shortened run and then one of half its length. */
    final List<Simulation> runs;

    private Extrapolation(Simulation whole, List<Simulation> runs) {
        this.whole = whole;
        this.runs = runs;
    }

    static Extrapolation none(Simulation whole) {
        return new Extrapolation(whole, List.of(whole));
    }

    /** Passes the budget where shorter runs would not show the collectives' pace. */
    static Extrapolation within(Simulation whole, Duration budget) {
        if (whole.expectedCpuTime().compareTo(budget) <= 0) {
            return none(whole);
        }
        requireNoTimetable(whole.scenario);
        double fits = LEAST_SHARE;
        double tooLong = 0.5;
        // Where even the shortest runs pass the budget, their compute gaps should shrink no more than their
        // collectives.
        Duration allowed = Collections.max(List.of(budget, at(whole, fits).expectedCpuTime()));
        for (int i = 0; i < BISECTIONS; i++) {
            double share = Math.sqrt(fits * tooLong);
            if (at(whole, share).expectedCpuTime().compareTo(allowed) <= 0) {
                fits = share;
            } else {
                tooLong = share;
            }
        }
        Extrapolation shortened = at(whole, fits);
        return shortened.expectedCpuTime().compareTo(whole.expectedCpuTime()) < 0 ? shortened : none(whole);
    }

    Duration expectedCpuTime() {
        return runs.stream().map(Simulation::expectedCpuTime).reduce(Duration.ZERO, Duration::plus);
    }

    /** Takes the outcomes of the {@link #runs}. */
    Prediction.Timed predict(List<Outcome> outcomes) {
        List<JobTimes> jobs = IntStream.range(0, whole.scenario.jobs().size())
                .mapToObj(job -> runs.size() == 1
                        ? measured(outcomes.get(0).jobs().get(job))
                        : extrapolated(
                                whole.plans.byJob().get(job),
                                outcomes.get(0).jobs().get(job),
                                outcomes.get(1).jobs().get(job)))
                .toList();
        double share = runs.size() == 1 ? 1 : bufferBytes(runs.get(0).shortening) / bufferBytes(Shortening.NONE);
        return new Prediction.Timed(share, jobs, outcomes.get(0));
    }

    private double bufferBytes(Shortening shortening) {
        return whole.plans
                .all()
                .mapToDouble(plan -> plan.share(shortening) * plan.step.sizeBytes() * plan.job.ranks())
                .sum();
    }

    private static Extrapolation at(Simulation whole, double share) {
        return new Extrapolation(
                whole,
                List.of(whole.shortened(new Shortening(share, false)), whole.shortened(new Shortening(share, true))));
    }

    private static void requireNoTimetable(Scenario scenario) {
        boolean timed = scenario.durationNs() != Scenario.NEVER
                || scenario.jobs().stream().anyMatch(job -> job.stopNs() != Scenario.NEVER)
                || scenario.faults().stream()
                        .anyMatch(fault -> fault.nextChangeNs(0) != Scenario.NEVER || fault.type() == Fault.Type.DECAY);
        if (timed) {
            throw new BadInputException(
                    "the run passes its budget, and cannot be shortened: give the jobs iterations in place of a duration or a stop, and use only faults that last throughout");
        }
    }

    private static JobTimes measured(JobOutcome job) {
        Long completionNs = job.completionNs();
        return new JobTimes(
                job.name(),
                Time.exactly(completionNs == null ? Double.NaN : (double) completionNs),
                job.steps().stream().map(step -> Time.exactly(step.meanNs())).toList());
    }

    private JobTimes extrapolated(List<StepPlan> plans, JobOutcome longer, JobOutcome shorter) {
        List<Time> collectives = new ArrayList<>();
        Time iteration = Time.ZERO;
        for (int step = 0; step < plans.size(); step++) {
            Time time = extrapolate(
                    plans.get(step).share(runs.get(0).shortening),
                    longer.steps().get(step).meanNs(),
                    shorter.steps().get(step).meanNs());
            collectives.add(time);
            iteration = iteration.plus(time).plus(Time.exactly((double)
                    plans.get(step).step.computeNs()));
        }
        return new JobTimes(longer.name(), iteration.times((double) longer.iterations()), collectives);
    }

    /**
     * The line through the two runs takes the pace of the longer one's second half to last. Scaling the longer run up
     * takes its mean pace to last. The range spans both.
     */
    private Time extrapolate(double share, double longerNs, double shorterNs) {
        double lineNs = longerNs + Math.max(0, longerNs - shorterNs) * 2 * (1 - share) / share;
        double scaledNs = longerNs / share;
        double marginNs = (whole.scenario.usesDcqcn() ? MARGIN_WITH_DCQCN : MARGIN) * (1 - share) * lineNs;
        return new Time(lineNs, Math.min(lineNs, scaledNs) - marginNs, Math.max(lineNs, scaledNs) + marginNs);
    }
}
