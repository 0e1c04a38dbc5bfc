package io.fabrictwin.benchmarks.jobs;

import io.fabrictwin.benchmarks.faults.Subjects;
import io.fabrictwin.benchmarks.faults.VendorDialect;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.live.HostState;
import io.fabrictwin.emulator.live.LiveFabric;
import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Placement;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.scenario.Workload;
import io.fabrictwin.emulator.topology.Part;
import io.fabrictwin.emulator.topology.Shape;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.operations.jobs.Cause;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * A job that something slows, on a random fabric, with a second job and often a harmless fault beside it.
 *
 * @param guilty the names of which any is the right first suspect; none for the job's own work
 * @param hasDcgm whether its hosts run the DCGM exporter
 */
record JobCase(
        Slowing slowing,
        Scenario scenario,
        VendorDialect dialect,
        List<Integer> ports,
        long fromNs,
        long toNs,
        Set<String> guilty,
        boolean hasDcgm) {
    static final long SECOND_NS = 1_000_000_000L;

    private static final double LEAST_LOSS = 0.1;
    private static final double HARMLESS_LOSS = 0.015;

    /** Draws until the emulator's own counters show that the cause slows the job, and that the other fault does not. */
    static JobCase draw(Slowing slowing, Dialect dialect, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        boolean withHarmless = slowing == Slowing.NOTHING || random.nextInt(4) > 0;
        while (true) {
            Draw draw = new Draw(random.split(), slowing);
            JobCase plain = draw.slowed(dialect);
            double loss = plain.loss(plain.scenario.faults());
            if (slowing != Slowing.NOTHING && loss < LEAST_LOSS) {
                continue;
            }
            for (int attempt = 0; attempt < 5; attempt++) {
                List<Fault> harmless = withHarmless ? List.of(draw.harmless()) : List.of();
                List<Fault> both = Stream.concat(plain.scenario.faults().stream(), harmless.stream())
                        .toList();
                boolean apart = harmless.stream()
                        .noneMatch(fault -> !Collections.disjoint(
                                plain.guilty, new Subjects(draw.topology, plain.dialect).of(fault.part())));
                if (harmless.isEmpty()
                        || (apart
                                && draw.isHarmless(harmless.get(0))
                                && Math.abs(plain.loss(both) - loss) < 2 * HARMLESS_LOSS)) {
                    return new JobCase(
                            slowing,
                            plain.scenario.withFaults(both),
                            plain.dialect,
                            plain.ports,
                            plain.fromNs,
                            plain.toNs,
                            plain.guilty,
                            plain.hasDcgm);
                }
            }
        }
    }

    private double loss(List<Fault> faults) {
        return loss(scenario.withFaults(faults), ports, fromNs, toNs);
    }

    /** The share of its speed that the job loses in a time, by what its hosts receive in all. */
    private static double loss(Scenario scenario, List<Integer> ports, long fromNs, long toNs) {
        LiveFabric fabric = new LiveFabric(scenario, 0);
        fabric.beginScript();
        long[] timesNs = {0, fromNs - SECOND_NS, fromNs + SECOND_NS, toNs - SECOND_NS};
        double[] bytes = new double[timesNs.length];
        for (int i = 0; i < timesNs.length; i++) {
            fabric.advanceTo(timesNs[i]);
            for (int port : ports) {
                HostState host = fabric.readHost(scenario.topology().hosts().hostOf(port));
                bytes[i] += host == null
                        ? 0
                        : host.rails()
                                .get(scenario.topology().hosts().railOf(port))
                                .counters()
                                .getOrDefault(Metric.IN_BYTES, 0L);
            }
        }
        return 1 - (bytes[3] - bytes[2]) / (timesNs[3] - timesNs[2]) / ((bytes[1] - bytes[0]) / timesNs[1]);
    }

    private static final class Draw {
        final SplittableRandom random;
        final Slowing slowing;
        final Topology topology;
        final Job job;
        final Job other;
        final long fromNs;
        final long toNs;
        final long durationNs;

        Draw(SplittableRandom random, Slowing slowing) {
            this.random = random;
            this.slowing = slowing;
            int rails = oneOf(List.of(2, 4));
            int portsPerLeaf = random.nextInt(3, 6);
            int elements = random.nextInt(2, 5);
            int linksPerPair = random.nextInt(1, 3);
            long portBps = oneOf(List.of(100L, 200L, 400L, 800L)) * 1_000_000_000L;
            long linkBps =
                    Math.round(random.nextDouble(1.03, 1.7) * portsPerLeaf * portBps / (elements * linksPerPair));
            topology = new Topology(new Shape(1, 4, portsPerLeaf, portBps, elements, linksPerPair, 0, linkBps).wiring())
                    .withHosts(rails);
            BitSet taken = new BitSet();
            job = job(
                    "slow",
                    Placement.SPREAD.place(topology, topology.ports() - 4, taken, 0),
                    slowing == Slowing.HOT_EXPERT
                            ? Workload.ALL_TO_ALL
                            : oneOf(List.of(
                                    Workload.ALL_REDUCE,
                                    Workload.ALL_GATHER,
                                    Workload.ALL_TO_ALL,
                                    Workload.PERMUTATION)));
            other = job("other", Placement.SPREAD.place(topology, 4, taken, 0), Workload.ALL_REDUCE);
            fromNs = random.nextLong(150, 200) * SECOND_NS;
            toNs = fromNs + random.nextLong(90, 150) * SECOND_NS;
            durationNs = toNs + (random.nextInt(3) == 0 ? 0 : 60 * SECOND_NS);
        }

        JobCase slowed(Dialect dialect) {
            int port = oneOf(job.ports());
            Part onPort = topology.portPart(port);
            Part host = topology.hostPart(topology.hosts().hostOf(port));

            Fault fault = switch (slowing) {
                case ELEMENT_DOWN -> fault(Fault.Type.DEVICE_DOWN, anyElement(), 0);
                case LINK_DOWN -> fault(Fault.Type.LINK_DOWN, anyLink(), 0);
                case LINK_ISOLATED -> fault(Fault.Type.ISOLATION, anyLink(), 0);
                case CREDIT_STALL -> fault(Fault.Type.CREDIT_STALL, onPort, 0);
                case HOST_CABLE_DOWN -> fault(Fault.Type.LINK_DOWN, onPort, 0);
                case LEAF_DOWN -> fault(Fault.Type.DEVICE_DOWN, topology.devicePart(topology.leafOf(port)), 0);
                case SLOW_GPU -> fault(Fault.Type.SLOW_GPU, onPort, random.nextDouble(0.3, 0.85));
                case NIC_DROPS -> fault(Fault.Type.NIC_DROPS, onPort, random.nextDouble(3e-4, 5e-3));
                case SLOW_RECEIVER -> fault(Fault.Type.SLOW_RECEIVER, onPort, random.nextDouble(0.15, 0.8));
                case HOST_REBOOT -> fault(Fault.Type.HOST_REBOOT, host, 0);
                case SLOW_INPUT, HOT_EXPERT, NOTHING -> null;
            };
            VendorDialect voicing =
                    new VendorDialect(dialect, oneOf(List.of(5L, 10L, 10L, 15L)) * SECOND_NS, random.nextInt(3) == 0);
            Set<String> guilty = fault == null
                    ? Set.of()
                    : slowing.cause == Cause.HOST
                            ? Set.of(host.name())
                            : new Subjects(topology, voicing).of(fault.part());
            Scenario scenario = Scenario.on(topology)
                    .withJobs(jobs())
                    .withFaults(Stream.ofNullable(fault).toList())
                    .withSeed(random.nextLong())
                    .withTelemetry(voicing.telemetry(random.nextLong(10 * SECOND_NS)))
                    .withDuration(durationNs);
            return new JobCase(slowing, scenario, voicing, job.ports(), fromNs, toNs, guilty, random.nextInt(4) > 0);
        }

        /** Half begin within 30 s of the cause. */
        Fault harmless() {
            long atNs = random.nextBoolean()
                    ? fromNs + random.nextLong(-30, 30) * SECOND_NS
                    : random.nextLong(60 * SECOND_NS, toNs - 30 * SECOND_NS);
            long endNs = random.nextBoolean() ? Scenario.NEVER : atNs + random.nextLong(60, 180) * SECOND_NS;
            Part othersPort = topology.portPart(oneOf(other.ports()));
            return switch (random.nextInt(8)) {
                case 0, 1 -> Fault.of(Fault.Type.LINK_DOWN, anyLink(), atNs, endNs);
                case 2, 3 -> Fault.of(Fault.Type.DEVICE_DOWN, anyElement(), atNs, endNs);
                case 4 -> new Fault(Fault.Type.DECAY, anyLink(), atNs, endNs, 1e-8, 60 * SECOND_NS, 0);
                case 5 -> new Fault(Fault.Type.FLAP, anyLink(), atNs, endNs, 0, 40 * SECOND_NS, 5 * SECOND_NS);
                case 6 -> new Fault(Fault.Type.SLOW_RECEIVER, othersPort, atNs, endNs, 0.4, 0, 0);
                default -> Fault.of(Fault.Type.TELEMETRY_OUTAGE, anyElement(), atNs, endNs);
            };
        }

        /** By itself, and over its own time. */
        boolean isHarmless(Fault fault) {
            long endNs = Math.min(fault.endNs(), durationNs);
            return loss(
                            Scenario.on(topology).withJobs(List.of(job, other)).withFaults(List.of(fault)),
                            job.ports(),
                            fault.atNs(),
                            endNs)
                    < HARMLESS_LOSS;
        }

        /** A job that changes its ways is three of the emulator's, one after the other on the same ports. */
        private List<Job> jobs() {
            Step step = job.steps().get(0);
            Step changed = switch (slowing) {
                case SLOW_INPUT ->
                    Step.of(
                            step.workload(),
                            step.sizeBytes(),
                            Math.round(step.computeNs() * random.nextDouble(1.2, 3)));
                case HOT_EXPERT ->
                    new Step(
                            step.workload(),
                            step.sizeBytes(),
                            step.computeNs(),
                            1,
                            random.nextDouble(2, 10),
                            0,
                            step.order());
                default -> null;
            };
            return changed == null
                    ? List.of(job, other)
                    : List.of(
                            during(step, 0, fromNs),
                            during(changed, fromNs, toNs),
                            during(step, toNs, Scenario.NEVER),
                            other);
        }

        private Job during(Step step, long startNs, long stopNs) {
            return new Job(
                    job.name(),
                    job.ports(),
                    List.of(step),
                    Job.ENDLESS,
                    startNs,
                    stopNs,
                    job.jitterNs(),
                    job.stragglerChance(),
                    job.stragglerDelayNs(),
                    0);
        }

        /** Bursts of 20 to 300 ms at line rate, gaps of up to three times that, jitter, and a late rank now and then. */
        private Job job(String name, List<Integer> ports, Workload workload) {
            double burstNs = 2e7 * Math.pow(15, random.nextDouble());
            long computeNs = Math.round(burstNs * random.nextDouble(0.3, 3));
            Step step = Step.of(
                    workload,
                    Math.round(burstNs * topology.portSpeedBps(0) / 8e9 / workload.busFactor(ports.size())),
                    computeNs);
            return new Job(
                    name, ports, List.of(step), Job.ENDLESS, 0, Scenario.NEVER, computeNs / 10, 1e-3, computeNs, 0);
        }

        private Fault fault(Fault.Type type, Part part, double rate) {
            return new Fault(type, part, fromNs, toNs == durationNs ? Scenario.NEVER : toNs, rate, 0, 0);
        }

        private Part anyLink() {
            return topology.endPart(random.nextInt(topology.ends()));
        }

        private Part anyElement() {
            return topology.devicePart(random.nextInt(topology.leaves(), topology.devices()));
        }

        private <T> T oneOf(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }
}
