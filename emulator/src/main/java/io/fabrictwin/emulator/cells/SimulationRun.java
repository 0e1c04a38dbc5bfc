package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.cells.ethernet.PacketSwitches;
import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.cells.hosts.Hosts;
import io.fabrictwin.emulator.cells.hosts.Switching;
import io.fabrictwin.emulator.cells.jobs.JobRun;
import io.fabrictwin.emulator.cells.jobs.PoissonSource;
import io.fabrictwin.emulator.cells.network.RunTotals;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import io.fabrictwin.emulator.cells.scheduled.ScheduledFabric;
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
final class SimulationRun {
    private static final int EVENTS_BETWEEN_CHECKS = 1 << 18;

    /** A design has collapsed once it loses this many times the bytes that it was given. */
    private static final int COLLAPSE_FACTOR = 100;

    private final Scenario scenario;
    private final SimulationContext context;
    private final Hosts hosts;
    private final Switching switching;
    private final FaultInjector faultInjector;
    private final List<JobRun> jobs = new ArrayList<>();
    private final List<PoissonSource> background = new ArrayList<>();
    private final JobPlans plans;
    private final OfferedLoad load;
    private final DoubleConsumer progress;
    private long endNs;
    private long lostToFaultsBytes;

    SimulationRun(Simulation simulation, boolean recorded, DoubleConsumer progress) {
        scenario = simulation.scenario;
        plans = simulation.plans;
        load = simulation.load;
        this.progress = progress;
        endNs = scenario.durationNs();
        // Each part draws from its own stream, so that a change to the fabric leaves the workload as it was.
        SplittableRandom random = new SplittableRandom(scenario.seed());
        context = new SimulationContext(scenario, simulation.detail == Detail.CELL, recorded, random.split());
        hosts = new Hosts(context);
        SplittableRandom forSwitches = random.split();
        switching = scenario.transport() == Transport.SCHEDULED
                ? new ScheduledFabric(context, hosts)
                : new PacketSwitches(context, hosts, forSwitches);
        hosts.attach(switching);
        faultInjector = new FaultInjector(context, hosts, switching);
        plans.byJob()
                .forEach(job -> jobs.add(
                        new JobRun(context, hosts, job, simulation.shortening, random.split(), this::jobFinished)));
        if (scenario.background().load() > 0) {
            Arrays.stream(context.ports, 0, context.topology.ports())
                    .forEach(port -> background.add(new PoissonSource(context, hosts, port, random.split())));
        }
    }

    Outcome play() {
        start();
        advance(Scenario.NEVER);
        return outcome(endNs);
    }

    /** Goes on past the end until every device has been sampled once more; the outcome is that of the end. */
    Outcome record(Consumer<Telemetry> telemetry, Consumer<TruthWindow> truth) {
        TelemetryRecorder recorder = new TelemetryRecorder(context, hosts, switching, plans, telemetry, truth);
        recorder.start();
        start();
        Outcome outcome = null;
        while (outcome == null || !recorder.hasCovered(endNs)) {
            if (outcome == null) {
                advance(recorder.nextNs());
                outcome = recorder.nextNs() >= endNs ? outcome(endNs) : null;
            }
            while (outcome != null && !context.events.run(Picos.of(recorder.nextNs()), EVENTS_BETWEEN_CHECKS)) {
                progress.accept(1);
            }
            recorder.act();
        }
        recorder.end();
        return outcome;
    }

    private void start() {
        faultInjector.start();
        jobs.forEach(JobRun::start);
        background.forEach(source -> source.sendLater(0));
    }

    /** Runs to that time, or to the end if it comes first. */
    private void advance(long untilNs) {
        while (!context.events.run(Picos.of(Math.min(untilNs, endNs)), EVENTS_BETWEEN_CHECKS)) {
            progress.accept(Math.min(
                    1,
                    scenario.durationNs() == Scenario.NEVER
                            ? context.totals.deliveredBytes / Math.max(1, load.bytes())
                            : (double) Picos.toNs(context.events.nowPs()) / endNs));
            requireProgress(Picos.toNs(context.events.nowPs()));
        }
        if (untilNs == Scenario.NEVER || endNs == Scenario.NEVER) {
            requireProgress(untilNs);
        }
    }

    private void requireProgress(long nowNs) {
        if (endNs != Scenario.NEVER) {
            return;
        }
        lostToFaultsBytes = nowNs <= load.settledNs() ? context.totals.lostBytes : lostToFaultsBytes;
        Transport transport = scenario.transport();
        boolean lossy = scenario.isLossy()
                || (transport == Transport.ECMP && scenario.ethernet().recovery() != null);
        boolean collapsed = lossy && context.totals.lostBytes - lostToFaultsBytes > COLLAPSE_FACTOR * load.bytes();
        if (collapsed) {
            throw new BadInputException(transport.label() + " cannot carry this workload"
                    + (scenario.faults().isEmpty() ? "" : " under these faults") + ": its hosts have lost and resent "
                    + COLLAPSE_FACTOR + " times the jobs' bytes; give the scenario a duration to watch that");
        }
        if (nowNs > load.giveUpAfterNs()) {
            throw new BadInputException("the jobs are not finishing "
                    + (scenario.faults().isEmpty() ? "on " + transport.label() : "under these faults")
                    + "; give the scenario a duration");
        }
    }

    private void jobFinished(long nowPs) {
        if (endNs == Scenario.NEVER && lastFinishPs() != Picos.NEVER) {
            endNs = Picos.toNs(lastFinishPs());
            background.forEach(PoissonSource::stop);
            context.events.interrupt();
        }
    }

    private long lastFinishPs() {
        return jobs.stream().mapToLong(JobRun::finishedPs).max().orElse(Picos.NEVER);
    }

    private Outcome outcome(long nowNs) {
        RunTotals totals = context.totals;
        return new Outcome(
                Math.min(nowNs, Picos.toNs(lastFinishPs())),
                totals.cells,
                Math.round(totals.cellsLost),
                totals.wholeRun(),
                totals.sentBytes,
                totals.deliveredBytes,
                totals.lostBytes,
                totals.reorderedPackets,
                Picos.toNs(totals.pausedPs + hosts.stillPausedPs(Picos.of(nowNs))),
                jobs.stream().map(JobRun::outcome).toList(),
                faultInjector.history(nowNs));
    }
}
