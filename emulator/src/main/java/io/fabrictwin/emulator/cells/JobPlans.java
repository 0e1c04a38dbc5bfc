package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.cells.jobs.StepPlan;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.schemas.input.BadInputException;
import java.util.List;
import java.util.stream.Stream;

/** The plans of all a scenario's steps, job by job. They do not depend on its transport or its faults. */
record JobPlans(List<List<StepPlan>> byJob) {

    /** Throws {@link BadInputException} where a step cannot be laid out. */
    static JobPlans of(Scenario scenario) {
        JobPlans plans = new JobPlans(scenario.jobs().stream()
                .map(job -> job.steps().stream()
                        .map(step -> new StepPlan(scenario, job, step))
                        .toList())
                .toList());
        if (scenario.aggregation()
                && plans.all().noneMatch(plan -> plan.step.workload().reduces())) {
            throw new BadInputException(
                    "aggregation has nothing to add up: it carries only all-reduce and reduce-scatter");
        }
        return plans;
    }

    Stream<StepPlan> all() {
        return byJob.stream().flatMap(List::stream);
    }

    /** The most flows that can be open at once. */
    long flows() {
        return byJob.stream()
                .mapToLong(job -> job.stream().mapToLong(StepPlan::flows).max().orElse(0))
                .sum();
    }
}
