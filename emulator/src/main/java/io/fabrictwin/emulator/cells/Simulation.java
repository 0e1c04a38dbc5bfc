package io.fabrictwin.emulator.cells;

import io.fabrictwin.emulator.cells.jobs.Shortening;
import io.fabrictwin.emulator.scenario.Hardware;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.emulator.truth.Outcome;
import io.fabrictwin.emulator.truth.TruthWindow;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.telemetry.Telemetry;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;

/** A scenario that the discrete-event engine has accepted. Each run starts afresh, and gives the same result. */
public final class Simulation {
    /** The Unix time at which every run starts, so that its recording is repeatable too: 2026-01-01. */
    public static final long EPOCH_NS = 1_767_225_600_000_000_000L;

    static final String COLLECTOR = "simulation";

    private static final double CELLS_PER_SECOND = 10e6;

    private static final double ROWS_PER_SECOND = 300e3;

    final Scenario scenario;
    final Detail detail;
    final JobPlans plans;
    final Shortening shortening;
    final OfferedLoad load;

    private Simulation(Scenario scenario, Detail detail, JobPlans plans, Shortening shortening) {
        this.scenario = scenario;
        this.detail = detail;
        this.plans = plans;
        this.shortening = shortening;
        load = OfferedLoad.of(scenario, plans, shortening);
    }

    /** Throws {@link BadInputException}, with the cause, where the scenario cannot be run to an end. */
    public static Simulation of(Scenario scenario, Detail detail) {
        return of(scenario, detail, JobPlans.of(scenario));
    }

    static Simulation of(Scenario scenario, Detail detail, JobPlans plans) {
        Simulation simulation = new Simulation(scenario, detail, plans, Shortening.NONE);
        Feasibility.require(scenario, plans);
        return simulation;
    }

    Simulation shortened(Shortening newShortening) {
        return new Simulation(scenario, detail, plans, newShortening);
    }

    /** Roughly what a run will cost on one core. */
    public Duration expectedCpuTime() {
        Hardware hardware = scenario.hardware();
        boolean scheduled = scenario.transport() == Transport.SCHEDULED;
        double units = Math.max(load.packets(), scheduled ? load.bytes() / hardware.creditBytes() : 0);
        double cells = scheduled && detail == Detail.CELL ? load.bytes() / hardware.cellBytes() : 0;
        return Duration.ofMillis((long) (1e3 * Math.max(units / packetsPerSecond(), cells / CELLS_PER_SECOND)));
    }

    /** As measured on ddc-1280. Smaller fabrics fit the processor's caches, and run up to three times as fast. */
    private double packetsPerSecond() {
        return switch (scenario.transport()) {
            case SCHEDULED -> 1.8e6;
            case ECMP, ECMP_LOSSY, ADAPTIVE -> 1.1e6;
            case UEC -> 0.9e6;
        };
    }

    /** Roughly what sampling every port and link adds to that. */
    public Duration expectedRecordingTime() {
        Topology topology = scenario.topology();
        double samples = 2 + load.idealNs() / scenario.telemetry().periodNs();
        return Duration.ofSeconds((long) (samples * (topology.ports() + topology.ends()) / ROWS_PER_SECOND));
    }

    /** What an operator would know of this fabric, for the twin. */
    public FabricSettings settings() {
        Hardware hardware = scenario.hardware();
        Topology topology = scenario.topology();
        boolean scheduled = scenario.transport() == Transport.SCHEDULED;
        double latencyNs = hardware.pathDelayNs(2) + hardware.packetBytes() * 8e9 / topology.portSpeedBps(0);
        int[] uplinks = topology.upEndsOf(0);
        if (uplinks.length > 0) {
            double nsPerByte = 8e9 / topology.linkSpeedBps(uplinks[0]);
            double cellsPerLink = Math.ceil((double) hardware.packetBytes() / hardware.cellBytes() / uplinks.length);
            latencyNs += scheduled
                    ? 2.0 * hardware.creditDelayNs(2) + (cellsPerLink + 1) * hardware.cellBytes() * nsPerByte
                    : 2.0 * hardware.packetBytes() * nsPerByte;
        }
        Long pauseBytes = scenario.ethernet().pfc() && !scenario.isLossy() ? hardware.pauseThresholdBytes() : null;
        return new FabricSettings(scenario.transport(), Math.round(latencyNs), pauseBytes, List.of());
    }

    public Outcome run() {
        return run(done -> {});
    }

    /** Reports the share done, from 0 to 1, now and then. */
    public Outcome run(DoubleConsumer progress) {
        return new SimulationRun(this, false, progress).play();
    }

    /** Runs, and hands over the devices' telemetry as one collector's stream, and the truth of each sample period. */
    public Outcome record(Consumer<Telemetry> telemetry, Consumer<TruthWindow> truth, DoubleConsumer progress) {
        return new SimulationRun(this, true, progress).record(telemetry, truth);
    }
}
