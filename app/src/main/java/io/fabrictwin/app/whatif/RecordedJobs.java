package io.fabrictwin.app.whatif;

import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Nccl;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.scenario.TrafficMatrix;
import io.fabrictwin.emulator.scenario.Workload;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.twin.whatif.JobFlows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Recorded jobs as the cell engine runs them: each sends an iteration's bytes in one burst, and then computes. */
final class RecordedJobs {
    /** A job with a short period runs up to this many iterations, to meet the bursts of one with a long period. */
    private static final int MOST_ITERATIONS = 3;

    private static final double SMALL_MESSAGE_BYTES = 2 << 20;
    private static final double SMALL_MESSAGES_IN_A_BURST = 4;
    private static final double MOST_BYTES = 1e12;

    private final List<Burst> bursts = new ArrayList<>();

    /**
     * @param bytes what its busiest port passes
     * @param place where among the staggered bursts it begins, from 0 to 1
     */
    private record Burst(
            JobFlows flows,
            TrafficMatrix matrix,
            TrafficMatrix otherMatrix,
            double bytes,
            double busyNs,
            double gapNs,
            int iterations,
            double place) {
        double startNs(Variant variant) {
            return variant == Variant.TOGETHER || variant == Variant.IN_TURN ? 0 : place * gapNs;
        }
    }

    RecordedJobs(List<JobFlows> jobs) {
        double longestS = jobs.stream().mapToDouble(RecordedJobs::periodS).max().orElseThrow();
        List<Integer> places =
                new ArrayList<>(IntStream.range(0, jobs.size()).boxed().toList());
        Collections.shuffle(places, new Random(1));
        for (JobFlows flows : jobs) {
            double periodS = periodS(flows);
            double busiestBps = flows.job().loads().stream()
                    .mapToDouble(load -> Math.max(load.inBps(), load.outBps()))
                    .max()
                    .orElseThrow();
            double busy = Math.min(1, flows.job().duty() * flows.stretch());
            TrafficMatrix matrix = matrix(flows, flows.flows(), busiestBps);
            bursts.add(new Burst(
                    flows,
                    matrix,
                    flows.otherFlows().isEmpty() ? matrix : matrix(flows, flows.otherFlows(), busiestBps),
                    busiestBps / 8 * periodS,
                    1e9 * periodS * busy,
                    1e9 * periodS * (1 - busy),
                    (int) Math.min(MOST_ITERATIONS, Math.round(longestS / periodS)),
                    (double) places.get(bursts.size()) / Math.max(1, jobs.size() - 1)));
        }
    }

    /** Where the counters show no steps, a burst is at most what one sample holds. */
    static double periodS(JobFlows flows) {
        return flows.job().periodS() > 0
                ? flows.job().periodS()
                : flows.job().bursts().sampleS();
    }

    /** With {@code reduced}, rings are all-reduces, for the switches to add up. */
    List<Job> on(RecordedFabric fabric, Variant variant, double load, Nccl nccl, boolean reduced) {
        double longestGapNs = bursts.stream().mapToDouble(Burst::gapNs).max().orElseThrow();
        double largestBytes = bursts.stream().mapToDouble(Burst::bytes).max().orElseThrow();
        double scale = variant == Variant.SMALL_MESSAGES
                ? Math.min(1 / SMALL_MESSAGES_IN_A_BURST, SMALL_MESSAGE_BYTES / largestBytes)
                : 1;
        List<Job> jobs = new ArrayList<>();
        for (Burst burst : bursts) {

            double bytes = Math.max(1, Math.min(MOST_BYTES, load * scale * burst.bytes()));
            long gapNs = Math.round(scale * burst.gapNs());
            List<Integer> ports =
                    burst.flows().job().ports().stream().map(fabric::numberOf).toList();
            Step step = reduced && burst.flows().rings()
                    ? Step.of(
                            Workload.ALL_REDUCE,
                            (long) Math.ceil(bytes / Workload.ALL_REDUCE.busFactor(ports.size())),
                            gapNs)
                    : Step.of(
                            variant == Variant.OTHER_GUESS ? burst.otherMatrix() : burst.matrix(),
                            (long) bytes,
                            gapNs,
                            variant == Variant.IN_TURN ? Step.Order.ROTATING : Step.Order.INTERLEAVED);
            // A job computes before its first burst, so one with a shorter gap starts later.
            long startNs = Math.round(scale * (burst.startNs(variant) + longestGapNs - burst.gapNs()));
            jobs.add(new Job(
                    "job at " + burst.flows().job().ports().get(0),
                    ports,
                    List.of(step),
                    burst.iterations(),
                    startNs,
                    Scenario.NEVER,
                    0,
                    0,
                    0,
                    0,
                    variant == Variant.IN_TURN ? null : nccl));
        }
        return jobs;
    }

    /** The weight of {@link Variant#TOGETHER} against {@link Variant#STAGGERED} at which bursts meet as often as they would by chance. */
    double togetherWeight() {
        double busyNs = bursts.stream()
                .mapToDouble(burst -> burst.busyNs() * burst.iterations())
                .sum();
        double duties = bursts.stream().mapToDouble(RecordedJobs::duty).sum();
        double byChance = bursts.stream()
                        .mapToDouble(burst -> burst.busyNs() * burst.iterations() * (duties - duty(burst)))
                        .sum()
                / busyNs;
        double staggered = metNs(Variant.STAGGERED) / busyNs;
        double together = metNs(Variant.TOGETHER) / busyNs;
        return together > staggered ? Math.max(0, Math.min(1, (byChance - staggered) / (together - staggered))) : 0.5;
    }

    private static double duty(Burst burst) {
        return burst.busyNs() / (burst.busyNs() + burst.gapNs());
    }

    /** The time of each burst, counted once for every other burst that runs then. */
    private double metNs(Variant variant) {
        TreeMap<Double, Integer> changes = new TreeMap<>();
        for (Burst burst : bursts) {
            for (int iteration = 0; iteration < burst.iterations(); iteration++) {
                double startNs = burst.startNs(variant) + iteration * (burst.busyNs() + burst.gapNs());
                changes.merge(startNs, 1, Integer::sum);
                changes.merge(startNs + burst.busyNs(), -1, Integer::sum);
            }
        }
        double metNs = 0;
        double lastNs = 0;
        long running = 0;
        for (Map.Entry<Double, Integer> change : changes.entrySet()) {
            metNs += (change.getKey() - lastNs) * running * (running - 1);
            running += change.getValue();
            lastNs = change.getKey();
        }
        return metNs;
    }

    /** Each rank's flows begin with the next leaf, and go round the leaves once for each port on them. */
    private static TrafficMatrix matrix(JobFlows job, List<JobFlows.Flow> flows, double busiestBps) {
        List<Endpoint> ports = job.job().ports();
        Map<String, Integer> seen = new HashMap<>();
        int[] places = ports.stream()
                .mapToInt(port -> seen.merge(port.device(), 1, Integer::sum))
                .toArray();
        int[] turns = new int[ports.size()];
        List<Integer> inTurn = IntStream.range(0, ports.size())
                .boxed()
                .sorted(Comparator.comparingInt(rank -> places[rank]))
                .toList();
        IntStream.range(0, turns.length).forEach(turn -> turns[inTurn.get(turn)] = turn);
        List<List<TrafficMatrix.Flow>> byRank = Stream.<List<TrafficMatrix.Flow>>generate(ArrayList::new)
                .limit(ports.size())
                .toList();
        flows.stream()
                .sorted(Comparator.comparingInt(
                        flow -> Math.floorMod(turns[flow.to()] - turns[flow.from()], turns.length)))
                .forEach(flow ->
                        byRank.get(flow.from()).add(new TrafficMatrix.Flow(flow.to(), flow.bps() / busiestBps)));
        return new TrafficMatrix(byRank);
    }
}
