package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.cells.jobs.Shortening;
import io.fabrictwin.emulator.cells.jobs.StepPlan;
import io.fabrictwin.emulator.scenario.Background;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Hardware;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import java.time.Duration;
import java.util.List;

/**
 * What a scenario will send, judged before it runs, as if only the ports limited it.
 *
 * @param idealNs when the last job would end
 * @param settledNs when the last fault begins or ends
 * @param giveUpAfterNs when to give up on jobs that have no duration to stop them
 */
record OfferedLoad(double bytes, double packets, double idealNs, long settledNs, long giveUpAfterNs) {
    private static final long LONGEST_NS = Duration.ofDays(30).toNanos();
    private static final double GIVE_UP_SLOWDOWN = 1000;
    private static final double PACKETS_PER_FAULT_EVENT = 20;

    /** Throws {@link BadInputException} where the scenario has no end, or is too large. */
    static OfferedLoad of(Scenario scenario, JobPlans plans, Shortening shortening) {
        if (scenario.durationNs() == Scenario.NEVER && scenario.jobs().isEmpty()) {
            throw new BadInputException("the scenario has no job to end it; give it a job or a duration");
        }
        double bytes = 0;
        double packets = 0;
        double idealNs = scenario.durationNs() == Scenario.NEVER ? 0 : (double) scenario.durationNs();
        for (List<StepPlan> job : plans.byJob()) {
            OfferedLoad own = ofJob(scenario, job, shortening);
            bytes += own.bytes;
            packets += own.packets;
            idealNs = scenario.durationNs() == Scenario.NEVER ? Math.max(idealNs, own.idealNs) : idealNs;
        }
        if (idealNs > LONGEST_NS) {
            throw new BadInputException("the run would last longer than the limit of 30 simulated days");
        }
        Topology topology = scenario.topology();
        Background background = scenario.background();
        if (background.load() > 0) {
            if (topology.ports() < 2) {
                throw new BadInputException("background traffic needs two ports or more");
            }
            StepPlan.requireFewFlows(
                    "background traffic", topology.ports(), topology.ports() * (topology.ports() - 1L));
            double extra = background.load() * idealNs / 8e9 * topology.ports() * topology.portSpeedBps(0);
            bytes += extra;
            packets += extra
                    / Math.min(background.messageBytes(), scenario.hardware().packetBytes());
        }
        packets += PACKETS_PER_FAULT_EVENT * faultEvents(scenario, idealNs);
        long settledNs = scenario.faults().stream()
                .mapToLong(fault -> fault.endNs() == Scenario.NEVER ? fault.atNs() : fault.endNs())
                .max()
                .orElse(0);
        double giveUpNs = settledNs + 2.0 * scenario.hardware().watchdogNs() + GIVE_UP_SLOWDOWN * idealNs;
        return new OfferedLoad(bytes, packets, idealNs, settledNs, (long) Math.min(3.0 * LONGEST_NS, giveUpNs));
    }

    private static OfferedLoad ofJob(Scenario scenario, List<StepPlan> steps, Shortening shortening) {
        Job job = steps.get(0).job;
        Hardware hardware = scenario.hardware();
        double lateNs = job.jitterNs() + Math.min(1, job.stragglerChance() * job.ranks()) * job.stragglerDelayNs();
        double bytes = 0;
        double packets = 0;
        double iterationNs = 0;
        for (StepPlan plan : steps) {
            bytes += plan.bytes(shortening);
            packets += plan.packets(shortening);
            iterationNs += shortening.scale(plan.step.computeNs())
                    + lateNs * plan.share(shortening)
                    + plan.idealNs(shortening, hardware.pathDelayNs(2) + 2.0 * hardware.creditDelayNs(2));
        }
        long stopNs = Math.min(job.stopNs(), scenario.durationNs());
        if (job.iterations() == Job.ENDLESS && stopNs == Scenario.NEVER) {
            throw new BadInputException("the job " + Text.quote(job.name())
                    + " never ends; give it iterations or a stop, or give the scenario a duration");
        }
        double iterations = Math.min((double) job.iterations(), Math.max(0, stopNs - job.startNs()) / iterationNs);
        return new OfferedLoad(
                bytes * iterations,
                packets * iterations,
                shortening.scale(job.startNs()) + iterations * iterationNs,
                0,
                0);
    }

    /** Flaps and error polls cost time even on an idle fabric. */
    private static double faultEvents(Scenario scenario, double untilNs) {
        double events = 0;
        for (Fault fault : scenario.faults()) {
            double lastsNs = Math.max(0, Math.min((double) fault.endNs(), untilNs) - fault.atNs());
            if (fault.type() == Fault.Type.FLAP) {
                events += 2 * lastsNs / fault.periodNs();
            } else if (fault.type() == Fault.Type.DECAY) {
                events += lastsNs / scenario.hardware().isolationPollNs();
            }
        }
        return events;
    }
}
