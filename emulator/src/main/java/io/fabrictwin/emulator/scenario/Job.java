package io.fabrictwin.emulator.scenario;

import io.fabrictwin.schemas.input.BadInputException;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Ports that run steps in a loop. A step begins when the last has ended on every rank, so a slower fabric delays the
 * next burst.
 *
 * @param ports by rank
 * @param iterations how often the steps are run; {@link #ENDLESS} for as long as the scenario lasts
 * @param stopNs no step begins after it; {@link Scenario#NEVER} where there is no such time
 * @param jitterNs each rank computes for up to this much longer, evenly at random
 * @param stragglerChance that a rank, in one step, computes {@code stragglerDelayNs} longer still
 * @param nccl null for textbook collectives: one flow for each hop, in whole rounds
 */
public record Job(
        String name,
        List<Integer> ports,
        List<Step> steps,
        long iterations,
        long startNs,
        long stopNs,
        long jitterNs,
        double stragglerChance,
        long stragglerDelayNs,
        int trafficClass,
        @Nullable Nccl nccl) {

    public static final long ENDLESS = Long.MAX_VALUE;

    public Job {
        ports = List.copyOf(ports);
        steps = List.copyOf(steps);
        if (ports.size() < 2) {
            throw new BadInputException("a job needs two ports or more");
        }
        if (nccl != null) {
            nccl.requireFit(ports.size(), steps);
        }
    }

    /** A job of textbook collectives. */
    public Job(
            String name,
            List<Integer> ports,
            List<Step> steps,
            long iterations,
            long startNs,
            long stopNs,
            long jitterNs,
            double stragglerChance,
            long stragglerDelayNs,
            int trafficClass) {
        this(
                name,
                ports,
                steps,
                iterations,
                startNs,
                stopNs,
                jitterNs,
                stragglerChance,
                stragglerDelayNs,
                trafficClass,
                null);
    }

    /** A job that starts at once and has no stragglers. */
    public static Job of(String name, List<Integer> ports, List<Step> steps, long iterations) {
        return new Job(name, ports, steps, iterations, 0, Scenario.NEVER, 0, 0, 0, 0);
    }

    public Job withIterations(long count) {
        return new Job(
                name,
                ports,
                steps,
                count,
                startNs,
                stopNs,
                jitterNs,
                stragglerChance,
                stragglerDelayNs,
                trafficClass,
                nccl);
    }

    public Job between(long newStartNs, long newStopNs) {
        return new Job(
                name,
                ports,
                steps,
                iterations,
                newStartNs,
                newStopNs,
                jitterNs,
                stragglerChance,
                stragglerDelayNs,
                trafficClass,
                nccl);
    }

    public Job withNccl(@Nullable Nccl newNccl) {
        return new Job(
                name,
                ports,
                steps,
                iterations,
                startNs,
                stopNs,
                jitterNs,
                stragglerChance,
                stragglerDelayNs,
                trafficClass,
                newNccl);
    }

    public int ranks() {
        return ports.size();
    }

    /** Draws how long one rank computes before it joins the step's collective. */
    public long computeNs(Step step, RandomGenerator random) {
        long jitter = jitterNs == 0 ? 0 : random.nextLong(jitterNs);
        boolean straggles = stragglerChance > 0 && random.nextDouble() < stragglerChance;
        return step.computeNs() + jitter + (straggles ? stragglerDelayNs : 0);
    }
}
