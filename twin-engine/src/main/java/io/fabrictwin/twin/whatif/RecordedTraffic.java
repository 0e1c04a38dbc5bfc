package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Wiring;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.twin.load.Job;
import io.fabrictwin.twin.load.RecordedLoad;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * One phase of a recording, port by port, with the fabric before and after a change: what a simulator needs to play it again.
 *
 * @param recorded the working cables during that phase
 * @param changed those that work at the end of the recording, after the changes
 * @param timeShare of the recording's busy time, what the phase stands for
 */
public record RecordedTraffic(
        FabricSettings settings, Wiring recorded, Wiring changed, double timeShare, List<JobFlows> jobs) {
    /** Of the bytes that ports sent, the least share whose way must be known. */
    private static final double LEAST_TRACED = 0.8;

    /**
     * Takes the phase that the change hits hardest, or else the one that sent most across the fabric.
     *
     * @throws BadInputException where the recording is too thin to give a workload
     */
    static RecordedTraffic of(RecordedLoad load, Trials trials, Trial trial, double factor) {
        if (trials.phases.isEmpty() || load.topology().wiring().cables().isEmpty()) {
            throw tooThin(trials.doubts.get(0));
        }
        if (trial.fabric.liveCables().stream().anyMatch(cable -> cable.speedBps() == 0)) {
            throw tooThin("some fabric links do not report their speed; set link-speed for their targets");
        }
        PhaseModel phase = trial.outcome.jobs().stream()
                .filter(hit -> hit.slowdown().getHigh() > Verdict.SAFE_SLOWDOWN * factor)
                .map(hit -> hit.model().phase)
                .findFirst()
                .orElseGet(
                        () -> Collections.max(trials.phases, Comparator.comparingDouble(RecordedTraffic::bitsAcross)));
        List<JobModel> running = phase.jobs.stream()
                .filter(job -> !trials.stranded.contains(job)
                        && !phase.recorded.of(job).cut())
                .toList();
        if (running.isEmpty()) {
            throw tooThin("the jobs are cut apart by what is already down, or by links that are not known");
        }
        if (running.stream().flatMap(job -> job.job.leaves().stream()).noneMatch(Job.Share::counted)) {
            throw tooThin(
                    "the recording counts the bytes of neither VOQs nor fabric links, so nothing shows what crosses the fabric");
        }
        List<JobFlows> jobs = running.stream()
                .map(job -> JobFlows.of(job.job, job.recordedStretch()))
                .filter(job -> !job.flows().isEmpty())
                .toList();
        double traced = jobs.stream()
                        .flatMap(job -> job.flows().stream())
                        .mapToDouble(JobFlows.Flow::bps)
                        .sum()
                / running.stream()
                        .flatMap(job -> job.job.loads().stream())
                        .mapToDouble(Job.PortLoad::inBps)
                        .sum();
        if (jobs.isEmpty() || traced < LEAST_TRACED) {
            throw tooThin("only " + Math.round(100 * traced)
                    + "% of the recorded bytes can be followed from one port to another; are all leaves monitored?");
        }
        double seconds =
                trials.phases.stream().mapToDouble(each -> each.phase.seconds()).sum();
        return new RecordedTraffic(
                load.settings(),
                phase.phase.topology().live(),
                trial.fabric.live(),
                phase.phase.seconds() / seconds,
                jobs);
    }

    private static double bitsAcross(PhaseModel phase) {
        return phase.phase.seconds()
                * phase.phase.jobs().stream()
                        .flatMap(job -> job.leaves().stream())
                        .mapToDouble(Job.Share::upBps)
                        .sum();
    }

    private static BadInputException tooThin(String reason) {
        return new BadInputException("there is no workload to simulate: " + reason);
    }
}
