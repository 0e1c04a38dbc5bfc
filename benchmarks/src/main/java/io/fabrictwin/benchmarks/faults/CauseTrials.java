package io.fabrictwin.benchmarks.faults;

import io.fabrictwin.benchmarks.faults.Expectation.Ending;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Placement;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.TelemetryQuality;
import io.fabrictwin.emulator.scenario.TelemetryQuality.Tier;
import io.fabrictwin.emulator.scenario.Workload;
import io.fabrictwin.emulator.topology.Part;
import io.fabrictwin.emulator.topology.Shape;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Draws a case with one cause of deep queues, or with a leaf that loses its last spare link. */
final class CauseTrials {
    private static final int ALLOWED_PERIODS = 6;
    private static final double SHORT_SHARE = 0.85;

    private final FaultType trouble;
    private final RandomGenerator random;
    private final RandomFabric draw;
    private final Shape shape;
    private final Topology topology;
    private final TelemetryQuality telemetry;
    private final Subjects subjects;
    private final long atNs;
    private final long byNs;

    CauseTrials(FaultType trouble, RandomGenerator random, @Nullable VendorDialect voicing) {
        this.trouble = trouble;
        this.random = random;
        draw = new RandomFabric(random);
        // With four elements or more, a speed-up of 1.4 has a whole element to spare.
        shape = trouble == FaultType.REDUNDANCY_LOST
                ? draw.shape(random.nextDouble(1.4, 1.8), 4)
                : draw.shape(random.nextDouble(1.05, 1.6), 3);
        topology = new Topology(shape.wiring());
        telemetry = draw.telemetry(trouble == FaultType.PAUSE_STORM ? Tier.COUNTERS : Tier.VOQ_BYTES, voicing);
        subjects = new Subjects(topology, voicing);
        atNs = random.nextLong(15 * telemetry.periodNs(), 25 * telemetry.periodNs());
        boolean losesLinks = trouble == FaultType.FABRIC_SHORTAGE || trouble == FaultType.REDUNDANCY_LOST;
        long lagNs = voicing != null && losesLinks ? voicing.statusLagNs() : 0;
        byNs = atNs + ALLOWED_PERIODS * telemetry.periodNs() + telemetry.refreshNs() + lagNs;
    }

    Trial draw() {
        double linksNeeded = (double) shape.portsPerLeaf() * shape.portSpeedBps() / shape.linkSpeedBps();
        return switch (trouble) {
            case INCAST -> incast();
            case SLOW_RECEIVER ->
                receiver(Fault.Type.SLOW_RECEIVER, random.nextDouble(0.1, 0.7), IncidentKind.SLOW_RECEIVER);
            case PAUSE_STORM -> receiver(Fault.Type.STALLED_RECEIVER, 0, IncidentKind.SLOW_RECEIVER);
            case CREDIT_STALL -> receiver(Fault.Type.CREDIT_STALL, 0, IncidentKind.CREDIT_STALL);
            case FABRIC_SHORTAGE ->
                linksLost(
                        (int) (SHORT_SHARE * linksNeeded),
                        IncidentKind.FABRIC_SHORTAGE,
                        Set.of(IncidentKind.LINK_DOWN, IncidentKind.REDUNDANCY_LOST));
            case REDUNDANCY_LOST ->
                linksLost((int) Math.ceil(linksNeeded), IncidentKind.REDUNDANCY_LOST, Set.of(IncidentKind.LINK_DOWN));
            default -> throw new IllegalArgumentException(trouble + " is no cause");
        };
    }

    private Trial incast() {
        BitSet taken = new BitSet();
        int ranks = random.nextInt(4, topology.ports() / 2 + 2);
        List<Integer> ports = Placement.RANDOM.place(topology, ranks, taken, random.nextLong());
        List<Job> jobs = new ArrayList<>(draw.jobs(topology, taken, Scenario.NEVER));
        jobs.add(draw.job(topology, ports, Workload.INCAST, atNs, Scenario.NEVER));
        return trial(jobs, List.of(), IncidentKind.INCAST, topology.portPart(ports.get(0)), Set.of());
    }

    private Trial receiver(Fault.Type type, double rate, IncidentKind kind) {
        List<Job> jobs = draw.jobs(topology, new BitSet(), Scenario.NEVER);
        Part port = topology.portPart(draw.oneOf(draw.oneOf(jobs).ports()));
        return trial(jobs, List.of(new Fault(type, port, atNs, Scenario.NEVER, rate, 0, 0)), kind, port, Set.of());
    }

    /** One leaf keeps only so many of its links, under a job that fills its ports. */
    private Trial linksLost(int kept, IncidentKind kind, Set<IncidentKind> tolerated) {
        int leaf = random.nextInt(topology.leaves());
        List<Integer> ends =
                new ArrayList<>(Arrays.stream(topology.endsOf(leaf)).boxed().toList());
        Collections.shuffle(ends, new Random(random.nextLong()));
        List<Fault> faults = ends.stream()
                .skip(Math.max(1, kept))
                .map(end -> Fault.of(Fault.Type.LINK_DOWN, topology.endPart(end), atNs, Scenario.NEVER))
                .toList();
        return trial(List.of(draw.fullJob(topology)), faults, kind, topology.devicePart(leaf), tolerated);
    }

    private Trial trial(
            List<Job> jobs, List<Fault> faults, IncidentKind kind, Part subject, Set<IncidentKind> tolerated) {
        Scenario scenario = Scenario.on(topology)
                .withJobs(jobs)
                .withFaults(faults)
                .withTelemetry(telemetry)
                .withDuration(byNs + 8 * telemetry.periodNs())
                .withSeed(random.nextLong());
        return new Trial(
                scenario, List.of(new Expectation(kind, subjects.of(subject), atNs, byNs, Ending.OPEN)), tolerated);
    }
}
