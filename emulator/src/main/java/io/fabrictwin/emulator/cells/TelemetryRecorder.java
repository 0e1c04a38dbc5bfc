package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.cells.events.Picos;
import io.fabrictwin.emulator.cells.hosts.Hosts;
import io.fabrictwin.emulator.cells.hosts.Switching;
import io.fabrictwin.emulator.cells.network.SimulationContext;
import io.fabrictwin.emulator.cells.scheduled.ScheduledFabric;
import io.fabrictwin.emulator.cells.scheduled.Voq;
import io.fabrictwin.emulator.sampling.Sampler;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.truth.TruthWindow;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.telemetry.Tick;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Samples a running simulation: telemetry with its flaws, and at the end of each period the truth. */
final class TelemetryRecorder {
    private final SimulationContext context;
    private final Consumer<Telemetry> telemetry;
    private final Consumer<TruthWindow> truth;
    private final long periodNs;
    private final List<List<Voq>> voqs = new ArrayList<>();
    private final List<Source> sources = new ArrayList<>();
    private final ArrayDeque<Source> due = new ArrayDeque<>();
    private long period;

    private record Source(DeviceAgent agent, Sampler sampler) {}

    TelemetryRecorder(
            SimulationContext context,
            Hosts hosts,
            Switching switching,
            JobPlans plans,
            Consumer<Telemetry> telemetry,
            Consumer<TruthWindow> truth) {
        this.context = context;
        this.telemetry = telemetry;
        this.truth = truth;
        Scenario scenario = context.scenario;
        periodNs = scenario.telemetry().periodNs();
        for (int device = 0; device < context.topology.devices(); device++) {
            boolean isLeaf = device < context.topology.leaves();
            voqs.add(isLeaf && switching instanceof ScheduledFabric fabric ? fabric.voqsOf(device) : List.of());
            sources.add(new Source(
                    new DeviceAgent(context, hosts, device, voqs.get(device)),
                    new Sampler(scenario.telemetry(), scenario.seed(), device)));
        }
        if (switching instanceof ScheduledFabric fabric) {
            // So that the first sample has the zero from which a job's VOQs count.
            plans.all()
                    .forEach(plan -> plan.forEachPath(
                            (from, to) -> fabric.voq(context.topology.leafOf(from), to, plan.job.trafficClass())));
        }
    }

    void start() {
        sources.forEach(source -> source.agent().start());
    }

    /** When {@link #act} is next due. */
    long nextNs() {
        return due.isEmpty() ? period * periodNs : due.element().sampler().timeNs(period - 1);
    }

    /** Whether every device has been sampled at or after that time. */
    boolean hasCovered(long timeNs) {
        return due.isEmpty() && period > 0 && (period - 1) * periodNs >= timeNs;
    }

    void act() {
        long nowNs = nextNs();
        Source source = due.poll();
        if (source == null) {
            beginPeriod(nowNs);
            return;
        }
        for (Frame clean : source.agent().read(nowNs)) {
            Frame frame = source.sampler().degrade(clean);
            if (frame != null) {
                telemetry.accept(frame);
            }
        }
    }

    void end() {
        telemetry.accept(new Tick(Simulation.COLLECTOR, Simulation.EPOCH_NS + nextNs(), periodNs, Tick.Type.END));
    }

    private void beginPeriod(long nowNs) {
        telemetry.accept(Tick.regular(Simulation.COLLECTOR, Simulation.EPOCH_NS + nowNs, periodNs));
        if (period > 0) {
            List<TruthWindow.VoqTruth> queues = voqs.stream()
                    .flatMap(List::stream)
                    .map(voq -> voq.closeWindow(context.topology, Picos.of(nowNs), Picos.of(periodNs)))
                    .filter(Objects::nonNull)
                    .toList();
            truth.accept(new TruthWindow(
                    Simulation.EPOCH_NS + nowNs,
                    context.totals.closeWindow(),
                    context.totals.closePorts(context.topology),
                    queues));
        }
        sources.stream()
                .sorted(Comparator.comparingLong(source -> source.sampler().timeNs(period)))
                .forEach(due::add);
        period++;
    }
}
