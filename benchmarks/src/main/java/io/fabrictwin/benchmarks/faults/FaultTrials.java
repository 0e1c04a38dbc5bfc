package io.fabrictwin.benchmarks.faults;

import io.fabrictwin.benchmarks.faults.Expectation.Ending;
import io.fabrictwin.emulator.live.VirtualRun;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.TelemetryQuality;
import io.fabrictwin.emulator.scenario.TelemetryQuality.Tier;
import io.fabrictwin.emulator.topology.Part;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Draws a case with one fault, or with one harmless event that looks like a fault. */
final class FaultTrials {
    /** Lost capacity may truly cause these. */
    private static final Set<IncidentKind> CONSEQUENCES =
            Set.of(IncidentKind.FABRIC_SHORTAGE, IncidentKind.REDUNDANCY_LOST);

    private static final int HARD_FAULT_PERIODS = 3;
    private static final int GAP_PERIODS = 5;
    private static final int SILENT_LOSS_PERIODS = 20;

    private final FaultType trouble;
    private final RandomGenerator random;
    private final RandomFabric draw;
    private final Topology topology;
    private final TelemetryQuality telemetry;
    private final long periodNs;
    private final long atNs;
    private final @Nullable VendorDialect voicing;
    /** Added to the time allowed for whatever only a link's status tells. */
    private final long lagNs;

    FaultTrials(FaultType trouble, RandomGenerator random, @Nullable VendorDialect voicing) {
        this.voicing = voicing;
        lagNs = voicing == null ? 0 : voicing.statusLagNs();
        this.trouble = trouble;
        this.random = random;
        draw = new RandomFabric(random);
        topology = new Topology(draw.shape(random.nextDouble(1.05, 1.6), 2).wiring());
        boolean needsCounters = List.of(
                        FaultType.LINK_FLAP,
                        FaultType.PORT_FLAP,
                        FaultType.DECAY,
                        FaultType.SILENT_LOSS,
                        FaultType.COUNTERS_CLEARED)
                .contains(trouble);
        telemetry = draw.telemetry(needsCounters ? Tier.COUNTERS : Tier.LINK_STATE, voicing);
        periodNs = telemetry.periodNs();
        atNs = periods(15, 25);
    }

    Trial draw() {
        Part link = topology.endPart(random.nextInt(topology.ends()));
        Part port = topology.portPart(random.nextInt(topology.ports()));
        Part leaf = topology.devicePart(random.nextInt(topology.leaves()));
        Part element = topology.devicePart(random.nextInt(topology.leaves(), topology.devices()));
        Part device = topology.devicePart(random.nextInt(topology.devices()));
        return switch (trouble) {
            case LINK_DOWN -> outage(Fault.Type.LINK_DOWN, link, IncidentKind.LINK_DOWN, HARD_FAULT_PERIODS);
            case PORT_DOWN -> outage(Fault.Type.LINK_DOWN, port, IncidentKind.LINK_DOWN, HARD_FAULT_PERIODS);
            case ISOLATION -> outage(Fault.Type.ISOLATION, link, IncidentKind.LINK_ISOLATED, HARD_FAULT_PERIODS);
            case ELEMENT_DOWN -> outage(Fault.Type.DEVICE_DOWN, element, IncidentKind.DEVICE_DOWN, HARD_FAULT_PERIODS);
            case LEAF_DOWN -> outage(Fault.Type.DEVICE_DOWN, leaf, IncidentKind.DEVICE_DOWN, HARD_FAULT_PERIODS);
            case TELEMETRY_OUTAGE ->
                outage(Fault.Type.TELEMETRY_OUTAGE, device, IncidentKind.TELEMETRY_GAP, GAP_PERIODS);
            case LINK_FLAP -> flap(link);
            case PORT_FLAP -> flap(port);
            case DECAY -> decay(link);
            case SILENT_LOSS -> silentLoss(link);
            case COUNTERS_CLEARED ->
                harmless(jobs(Scenario.NEVER), List.of(Fault.of(Fault.Type.COUNTERS_CLEARED, device, atNs, atNs + 1)));
            case JOBS_END -> harmless(jobs(atNs), List.of());
            default -> throw new IllegalArgumentException(trouble + " is a cause, and no fault");
        };
    }

    /** Half are repaired, and their incident must then end. */
    private Trial outage(Fault.Type type, Part part, IncidentKind kind, int allowedPeriods) {
        boolean repaired = random.nextBoolean();
        long overNs = atNs + lagNs + periods(allowedPeriods + 1, 15);
        boolean lags = part.kind() != Kind.PORT && type != Fault.Type.TELEMETRY_OUTAGE;
        long byNs = atNs + allowedPeriods * periodNs + (lags ? lagNs : 0);
        Fault fault = Fault.of(type, part, atNs, repaired ? overNs : Scenario.NEVER);
        Ending ending = repaired ? Ending.CLOSED : Ending.OPEN;
        return new Trial(
                scenario(jobs(Scenario.NEVER), List.of(fault), overNs + 8 * periodNs + 2 * lagNs),
                List.of(new Expectation(kind, names(part), atNs, byNs, ending)),
                type == Fault.Type.TELEMETRY_OUTAGE ? Set.of() : CONSEQUENCES);
    }

    /**
     * Most flaps are shorter than a sample, but not for a vendor's box, which may count none between two looks. The
     * clock runs from the second, and waits for its counter's refresh. The first may have ended as a link_down.
     */
    private Trial flap(Part part) {
        long shortestNs = voicing == null ? 0 : lagNs + periodNs + RandomFabric.SECOND;
        long everyNs = 2 * shortestNs + periods(2, 8);
        long downNs = (long) draw.logUniform(Math.max((double) shortestNs, periodNs / 100.0), everyNs / 2.0);
        long endNs = atNs + random.nextInt(2, 5) * everyNs;
        long byNs = atNs + everyNs + HARD_FAULT_PERIODS * periodNs + telemetry.refreshNs() + lagNs;
        return new Trial(
                scenario(
                        jobs(Scenario.NEVER),
                        List.of(new Fault(Fault.Type.FLAP, part, atNs, endNs, 0, everyNs, downNs)),
                        endNs + 6 * periodNs + lagNs),
                List.of(new Expectation(IncidentKind.LINK_FLAP, names(part), atNs + everyNs, byNs, Ending.OPEN)),
                Set.of(IncidentKind.LINK_DOWN, IncidentKind.FABRIC_SHORTAGE, IncidentKind.REDUNDANCY_LOST));
    }

    /** The warning must come before the hardware isolates the link, and the failover is an incident of its own. */
    private Trial decay(Part link) {
        Fault fault = new Fault(Fault.Type.DECAY, link, atNs, Scenario.NEVER, 1e-7, periods(25, 50), 0);
        Scenario scenario =
                scenario(jobs(Scenario.NEVER), List.of(fault), atNs + fault.periodNs() + 5 * periodNs + lagNs);
        long isolatedNs = new VirtualRun(scenario).faults().get(1).atNs();
        long byNs = isolatedNs + HARD_FAULT_PERIODS * periodNs + lagNs;
        return new Trial(
                scenario,
                List.of(
                        new Expectation(IncidentKind.LINK_DEGRADED, names(link), atNs, isolatedNs, Ending.EITHER),
                        new Expectation(IncidentKind.LINK_ISOLATED, names(link), isolatedNs, byNs, Ending.OPEN)),
                CONSEQUENCES);
    }

    /** One job fills the fabric, since a link that carries nothing loses nothing. */
    private Trial silentLoss(Part link) {
        Fault fault = new Fault(Fault.Type.SILENT_LOSS, link, atNs, Scenario.NEVER, draw.logUniform(0.002, 0.05), 0, 0);
        long byNs = atNs + SILENT_LOSS_PERIODS * periodNs;
        return new Trial(
                scenario(List.of(draw.fullJob(topology)), List.of(fault), byNs + 5 * periodNs),
                List.of(new Expectation(IncidentKind.LINK_DEGRADED, names(link), atNs, byNs, Ending.OPEN)),
                Set.of());
    }

    private Trial harmless(List<Job> jobs, List<Fault> events) {
        return new Trial(scenario(jobs, events, atNs + 20 * periodNs), List.of(), Set.of());
    }

    private Scenario scenario(List<Job> jobs, List<Fault> faults, long durationNs) {
        return Scenario.on(topology)
                .withJobs(jobs)
                .withFaults(faults)
                .withTelemetry(telemetry)
                .withDuration(durationNs)
                .withSeed(random.nextLong());
    }

    private List<Job> jobs(long stopNs) {
        return draw.jobs(topology, new BitSet(), stopNs);
    }

    private Set<String> names(Part part) {
        return new Subjects(topology, voicing).of(part);
    }

    private long periods(int least, int most) {
        return random.nextLong(least * periodNs, most * periodNs);
    }
}
