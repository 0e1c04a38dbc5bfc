package io.fabrictwin.benchmarks.faults;

import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Placement;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.scenario.TelemetryQuality;
import io.fabrictwin.emulator.scenario.TelemetryQuality.Tier;
import io.fabrictwin.emulator.scenario.Workload;
import io.fabrictwin.emulator.topology.Shape;
import io.fabrictwin.emulator.topology.Topology;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Draws small fabrics, their jobs and the flaws of their telemetry. */
final class RandomFabric {
    static final long MS = 1_000_000L;
    static final long SECOND = 1_000 * MS;

    private static final List<Long> PERIODS_NS = List.of(500 * MS, SECOND, SECOND, 2 * SECOND, 5 * SECOND, 10 * SECOND);
    private static final List<Long> PORT_GBPS = List.of(100L, 200L, 400L, 800L);
    private static final List<Workload> EVEN_WORKLOADS = List.of(
            Workload.ALL_REDUCE,
            Workload.ALL_GATHER,
            Workload.REDUCE_SCATTER,
            Workload.ALL_TO_ALL,
            Workload.PERMUTATION);

    private final RandomGenerator random;

    RandomFabric(RandomGenerator random) {
        this.random = random;
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    double logUniform(double low, double high) {
        return low * Math.pow(high / low, random.nextDouble());
    }

    /** One in three has two stages. */
    Shape shape(double speedUp, int leastElements) {
        boolean twoStage = random.nextInt(3) == 0;
        int leaves = twoStage ? 2 * random.nextInt(1, 3) : random.nextInt(3, 9);
        int ports = random.nextInt(3, 7);
        int elements = random.nextInt(leastElements, leastElements + 3);
        int linksPerPair = random.nextInt(1, 3);
        long portBps = oneOf(PORT_GBPS) * 1_000_000_000L;
        long linkBps = Math.round(speedUp * ports * portBps / (elements * linksPerPair));
        int pods = twoStage ? random.nextInt(2, 4) : 1;
        return new Shape(pods, leaves, ports, portBps, elements, linksPerPair, twoStage ? 2 : 0, linkBps);
    }

    TelemetryQuality telemetry(Tier lowest, @Nullable VendorDialect voicing) {
        return voicing == null ? telemetry(lowest) : voicing.telemetry((long) logUniform(1e7, 3e11));
    }

    /** Always unsynchronised, late and skewed; half lose samples, and a quarter refresh their counters slowly. */
    private TelemetryQuality telemetry(Tier lowest) {
        long periodNs = oneOf(PERIODS_NS);
        return new TelemetryQuality(
                periodNs,
                oneOf(List.of(Tier.values()).stream()
                        .filter(tier -> tier.compareTo(lowest) >= 0)
                        .toList()),
                false,
                random.nextLong(periodNs / 100, periodNs / 5),
                (long) logUniform(1e7, 3e11),
                random.nextInt(4) == 0 ? random.nextLong(periodNs, 3 * periodNs) : 0,
                random.nextBoolean() ? random.nextDouble(0.01) : 0);
    }

    /** Up to three jobs on the ports not {@code taken}. None overloads a port, so a sound fabric has no congestion. */
    List<Job> jobs(Topology topology, BitSet taken, long stopNs) {
        List<Job> jobs = new ArrayList<>();
        for (int left = random.nextInt(1, 4); left > 0; left--) {
            int ranks = (topology.ports() - taken.cardinality()) / left;
            if (ranks >= 2) {
                Placement placement = oneOf(List.of(Placement.SPREAD, Placement.RAIL, Placement.RANDOM));
                List<Integer> ports = placement.place(topology, ranks, taken, random.nextLong());
                jobs.add(job(topology, ports, oneOf(EVEN_WORKLOADS), 0, stopNs));
            }
        }
        return jobs;
    }

    /** A job whose bursts fill every port, and all cross the fabric. */
    Job fullJob(Topology topology) {
        List<Integer> ports = Placement.SPREAD.place(topology, topology.ports(), new BitSet(), 0);
        return job(topology, ports, oneOf(List.of(Workload.PERMUTATION, Workload.ALL_REDUCE)), 0, Scenario.NEVER);
    }

    /** Bursts of 5 to 100 ms at line rate, and gaps of up to four times that. */
    Job job(Topology topology, List<Integer> ports, Workload workload, long startNs, long stopNs) {
        return job(topology, ports, workload, logUniform(5e6, 1e8), startNs, stopNs);
    }

    Job job(Topology topology, List<Integer> ports, Workload workload, double burstNs, long startNs, long stopNs) {
        long sizeBytes = Math.round(burstNs * topology.portSpeedBps(0) / 8e9 / workload.busFactor(ports.size()));
        long computeNs = Math.round(burstNs * random.nextDouble(0.3, 4));
        Step step = Step.of(workload, sizeBytes, computeNs);
        return new Job("job", ports, List.of(step), Job.ENDLESS, startNs, stopNs, computeNs / 10, 1e-3, computeNs, 0);
    }
}
