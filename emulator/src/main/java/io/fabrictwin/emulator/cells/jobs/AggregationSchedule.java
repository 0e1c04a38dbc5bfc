package io.fabrictwin.emulator.cells.jobs;

import io.fabrictwin.emulator.cells.jobs.Schedule.Medium;
import io.fabrictwin.emulator.scenario.Job;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.scenario.Step;
import io.fabrictwin.emulator.scenario.Workload;
import io.fabrictwin.emulator.topology.Topology;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Lays out an all-reduce or a reduce-scatter that the leaves reduce. Each leaf adds up what its ranks send, and passes
 * every other leaf the part that that leaf is to finish. Elements see only cells or packets in transit, so this works
 * on every design. A host of several GPUs first reduces over NVLink, which leaves each rail its share of the buffer.
 */
final class AggregationSchedule {
    private final Topology topology;
    private final Job job;
    private final boolean allReduce;
    private final int gpus;
    private final int hosts;
    private final double railBytes;
    private final Schedule.Builder schedule;

    /** The ranks of one rail on one leaf, and the leaf's nodes for their sum and for the sum of the whole rail. */
    private record Leaf(List<Integer> ranks, int partial, int finished) {
        int rank() {
            return ranks.get(0);
        }
    }

    private AggregationSchedule(Scenario scenario, Job job, Step step) {
        this.job = job;
        topology = scenario.topology();
        allReduce = step.workload() == Workload.ALL_REDUCE;
        gpus = job.nccl() == null ? 1 : job.nccl().gpusPerHost();
        hosts = job.ranks() / gpus;
        railBytes = (double) step.sizeBytes() / gpus;
        // A slice holds a packet for each leaf to finish.
        double sliceBytes = (double) ranksByLeaf(0).size() * scenario.hardware().packetBytes();
        schedule = new Schedule.Builder((long) Math.ceil(railBytes / sliceBytes));
    }

    static Schedule of(Scenario scenario, Job job, Step step) {
        AggregationSchedule layout = new AggregationSchedule(scenario, job, step);
        for (int rail = 0; rail < layout.gpus; rail++) {
            layout.addRail(rail);
        }
        return layout.schedule.build();
    }

    private void addRail(int rail) {
        List<Leaf> leaves = ranksByLeaf(rail).stream()
                .map(ranks -> new Leaf(ranks, inSwitch(), inSwitch()))
                .toList();
        for (Leaf leaf : leaves) {
            leaf.ranks().forEach(rank -> addSending(rank, leaf));
            // In a reduce-scatter a leaf finishes the parts of its own ranks, so that no sum crosses the fabric again.
            double finishedBytes = allReduce
                    ? railBytes / leaves.size()
                    : railBytes * leaf.ranks().size() / hosts;
            int result = allReduce ? inSwitch() : leaf.finished();
            for (Leaf other : leaves) {
                between(other, other.partial(), leaf, leaf.finished(), Medium.PARTIAL_SUMS, finishedBytes);
                if (allReduce) {
                    between(other, other.finished(), leaf, result, Medium.SUMS, finishedBytes);
                }
            }
            leaf.ranks().forEach(rank -> addReceiving(rank, result));
        }
    }

    /** In a reduce-scatter a rank keeps its own part, and adds it to what comes back. */
    private void addSending(int rank, Leaf leaf) {
        int node = schedule.node(rank);
        if (gpus > 1) {
            overNvlink(schedule.node(neighbour(rank)), node, neighbour(rank), rank);
        }
        double bytes = allReduce ? railBytes : railBytes * (hosts - 1) / hosts;
        schedule.transfer(node, leaf.partial(), Medium.TO_LEAF, rank, rank, 0, bytes);
    }

    private void addReceiving(int rank, int result) {
        int node = schedule.node(rank);
        schedule.transfer(result, node, Medium.FROM_LEAF, rank, rank, 0, allReduce ? railBytes : railBytes / hosts);
        if (gpus > 1 && allReduce) {
            overNvlink(node, Schedule.NOWHERE, rank, neighbour(rank));
        }
    }

    /** One transfer stands for all that a GPU exchanges with the others of its host. */
    private void overNvlink(int from, int to, int sender, int receiver) {
        schedule.transfer(from, to, Medium.NVLINK, sender, receiver, 0, railBytes * (gpus - 1));
    }

    private void between(Leaf sender, int from, Leaf receiver, int to, Medium medium, double bytes) {
        Medium used = sender.rank() == receiver.rank() ? Medium.WITHIN_LEAF : medium;
        schedule.transfer(from, to, used, sender.rank(), receiver.rank(), 0, bytes);
    }

    private int inSwitch() {
        return schedule.node(Schedule.NOWHERE);
    }

    private int neighbour(int rank) {
        return rank - rank % gpus + (rank + 1) % gpus;
    }

    private List<List<Integer>> ranksByLeaf(int rail) {
        Map<Integer, List<Integer>> byLeaf = new LinkedHashMap<>();
        for (int rank = rail; rank < job.ranks(); rank += gpus) {
            byLeaf.computeIfAbsent(topology.leafOf(job.ports().get(rank)), leaf -> new ArrayList<>())
                    .add(rank);
        }
        return List.copyOf(byLeaf.values());
    }
}
