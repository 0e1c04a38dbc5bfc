package io.fabrictwin.emulator.scenario;

import io.fabrictwin.emulator.topology.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One collective as flows between ranks. It takes {@link #rounds()} equal rounds; in each, every rank sends
 * {@link #fanOut} flows. A rank begins a round once it has received the last one. Flows are computed when asked for,
 * since a large all-to-all has millions.
 */
public final class Exchange {
    private final Step step;
    private final @Nullable TrafficMatrix matrix;
    private final int ranks;
    private final int[] partners;
    private final double[] senderScales;

    /** Draws from {@code random} only where the step has a size spread. */
    public Exchange(Topology topology, Job job, Step step, RandomGenerator random) {
        this.step = step;
        matrix = step.matrix();
        ranks = job.ranks();
        partners = step.workload() == Workload.PERMUTATION ? partners(topology, job.ports()) : new int[0];
        senderScales = new double[ranks];
        double sigma = step.sizeSpread();
        for (int rank = 0; rank < ranks; rank++) {
            senderScales[rank] = sigma == 0 ? 1 : Math.exp(sigma * random.nextGaussian() - sigma * sigma / 2);
        }
    }

    public int rounds() {
        return switch (step.workload()) {
            case ALL_REDUCE -> 2 * (ranks - 1);
            case ALL_GATHER, REDUCE_SCATTER -> ranks - 1;
            case PERMUTATION, INCAST, ALL_TO_ALL, BROADCAST -> 1;
        };
    }

    public int fanOut(int rank) {
        if (matrix != null) {
            return matrix.from(rank).size();
        }
        return switch (step.workload()) {
            case ALL_TO_ALL -> ranks - 1;
            case INCAST -> rank == 0 ? 0 : 1;
            case BROADCAST -> rank == ranks - 1 ? 0 : 1;
            case PERMUTATION, ALL_REDUCE, ALL_GATHER, REDUCE_SCATTER -> 1;
        };
    }

    /** The rank that a flow goes to. Flows are numbered in the order of sending. */
    public int target(int rank, int flow) {
        if (matrix != null) {
            return matrix.from(rank).get(flow).to();
        }
        return switch (step.workload()) {
            case PERMUTATION -> partners[rank];
            case INCAST -> 0;
            case ALL_REDUCE, ALL_GATHER, REDUCE_SCATTER, BROADCAST -> (rank + 1) % ranks;
            case ALL_TO_ALL ->
                step.order() == Step.Order.ASCENDING ? flow + (flow < rank ? 0 : 1) : (rank + 1 + flow) % ranks;
        };
    }

    /** What a flow carries in one round: at least a byte. */
    public long bytes(int rank, int flow) {
        double share = switch (step.workload()) {
            case PERMUTATION, INCAST, BROADCAST -> 1;
            case ALL_REDUCE, ALL_GATHER, REDUCE_SCATTER -> 1.0 / ranks;
            case ALL_TO_ALL ->
                matrix == null
                        ? expertShare(target(rank, flow))
                        : matrix.from(rank).get(flow).share();
        };
        return Math.max(1, Math.round(step.sizeBytes() * share * senderScales[rank]));
    }

    private double expertShare(int target) {
        int hot = Math.min(step.hotExperts(), ranks);
        return (target < hot ? step.hotFactor() : 1) / (hot * step.hotFactor() + ranks - hot);
    }

    /** Rings of the job's first port on each leaf, of its second, and so on. A ring of one joins the ring before it. */
    private static int[] partners(Topology topology, List<Integer> ports) {
        List<List<Integer>> rings = new ArrayList<>();
        Map<Integer, Integer> seenOnLeaf = new HashMap<>();
        ports.stream().sorted().forEach(port -> {
            int place = seenOnLeaf.merge(topology.leafOf(port), 1, Integer::sum) - 1;
            if (place == rings.size()) {
                rings.add(new ArrayList<>());
            }
            rings.get(place).add(port);
        });
        while (rings.size() > 1 && rings.get(rings.size() - 1).size() == 1) {
            List<Integer> lone = rings.remove(rings.size() - 1);
            int host = rings.size() - 1;
            while (host > 0 && rings.get(host).size() == 1) {
                host--;
            }
            rings.get(host).addAll(lone);
        }
        Map<Integer, Integer> rankOf = new HashMap<>();
        ports.forEach(port -> rankOf.put(port, rankOf.size()));
        int[] partners = new int[ports.size()];
        for (List<Integer> ring : rings) {
            int[] members =
                    ring.stream().mapToInt(port -> rankOf.getOrDefault(port, 0)).toArray();
            for (int i = 0; i < members.length; i++) {
                partners[members[i]] = members[(i + 1) % members.length];
            }
        }
        return partners;
    }
}
