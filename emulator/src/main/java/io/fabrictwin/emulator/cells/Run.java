package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.emulator.truth.TruthWindow;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.telemetry.Telemetry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;

/** One pass through a scenario, from wiring the parts to adding up. */
final class Run {
    private static final int EVENTS_BETWEEN_CHECKS = 1 << 18;

    private final Scenario scenario;
    private final Plant plant;
    private final Hosts hosts;
    private final Switching switching;
    private final Failures failures;
    private final List<JobRun> jobs = new ArrayList<>();
    private final List<PoissonSource> background = new ArrayList<>();
    private final Demand demand;
    private final DoubleConsumer progress;
    private long endNs;

    Run(Scenario scenario, Detail detail, boolean recorded, Demand demand, DoubleConsumer progress) {
        this.scenario = scenario;
        this.demand = demand;
        this.progress = progress;
        endNs = scenario.durationNs();
        // Each part draws from its own stream, so that a change to the fabric leaves the workload as it was.
        SplittableRandom random = new SplittableRandom(scenario.seed());
        plant = new Plant(scenario, detail, recorded, random.split());
        hosts = new Hosts(plant);
        SplittableRandom forSwitches = random.split();
        switching = scenario.transport() == Transport.SCHEDULED
                ? new ScheduledFabric(plant, hosts)
                : new PacketSwitches(plant, hosts, forSwitches);
        hosts.connect(switching);
        failures = new Failures(plant, hosts, switching);
        scenario.jobs().forEach(job -> jobs.add(new JobRun(plant, hosts, job, random.split(), this::jobFinished)));
        if (scenario.background().load() > 0) {
            Arrays.stream(plant.ports)
                    .forEach(port -> background.add(new PoissonSource(plant, hosts, port, random.split())));
        }
    }

    Outcome play() {
        start();
        advance(Scenario.NEVER);
        return outcome(endNs);
    }

    /** Goes on past the end until every device has been sampled once more; the outcome is that of the end. */
    Outcome record(Consumer<Telemetry> telemetry, Consumer<TruthWindow> truth) {
        Recorder recorder = new Recorder(plant, switching, telemetry, truth);
        recorder.start();
        start();
        Outcome outcome = null;
        while (outcome == null || !recorder.hasCovered(endNs)) {
            if (outcome == null) {
                advance(recorder.nextNs());
                outcome = recorder.nextNs() >= endNs ? outcome(endNs) : null;
            }
            while (outcome != null && !plant.events.run(Picos.of(recorder.nextNs()), EVENTS_BETWEEN_CHECKS)) {
                progress.accept(1);
            }
            recorder.act();
        }
        recorder.end();
        return outcome;
    }

    private void start() {
        failures.start();
        jobs.forEach(JobRun::start);
        background.forEach(source -> source.sendLater(0));
    }

    /** Runs to that time, or to the end if it comes first. */
    private void advance(long untilNs) {
        while (!plant.events.run(Picos.of(Math.min(untilNs, endNs)), EVENTS_BETWEEN_CHECKS)) {
            progress.accept(Math.min(
                    1,
                    scenario.durationNs() == Scenario.NEVER
                            ? plant.tally.deliveredBytes / demand.bytes()
                            : (double) Picos.toNs(plant.events.nowPs()) / endNs));
            requireHope(Picos.toNs(plant.events.nowPs()));
        }
        if (untilNs == Scenario.NEVER || endNs == Scenario.NEVER) {
            requireHope(untilNs);
        }
    }

    private void requireHope(long nowNs) {
        if (endNs == Scenario.NEVER && nowNs > demand.hopelessAfterNs()) {
            throw new BadInputException("the jobs are not finishing under these faults; give the scenario a duration");
        }
    }

    private void jobFinished(long nowPs) {
        if (endNs == Scenario.NEVER && lastFinishPs() != Picos.NEVER) {
            endNs = Picos.toNs(lastFinishPs());
            background.forEach(PoissonSource::stop);
            plant.events.interrupt();
        }
    }

    private long lastFinishPs() {
        return jobs.stream().mapToLong(JobRun::finishedPs).max().orElse(Picos.NEVER);
    }

    private Outcome outcome(long nowNs) {
        Tally tally = plant.tally;
        return new Outcome(
                Math.min(nowNs, Picos.toNs(lastFinishPs())),
                tally.cells,
                Math.round(tally.cellsLost),
                tally.wholeRun(),
                tally.sentBytes,
                tally.deliveredBytes,
                tally.lostBytes,
                tally.reorderedPackets,
                Picos.toNs(tally.pausedPs + hosts.stillPausedPs(Picos.of(nowNs))),
                jobs.stream().map(JobRun::outcome).toList(),
                failures.history(nowNs));
    }
}
