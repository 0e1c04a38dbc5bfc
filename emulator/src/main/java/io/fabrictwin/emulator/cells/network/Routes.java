package io.fabrictwin.emulator.cells.network;

import io.fabrictwin.emulator.topology.Topology;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Which links reach which leaf, as each node believes: it knows its own links at once, and the others late. A leaf
 * sends an element no more than the element can pass on to the destination (input balancing). Worked out when first
 * needed.
 */
public final class Routes {
    private final LinkGraph graph;
    private final Topology topology;
    private final SplittableRandom random;
    private final @Nullable SprayGroup[][] sprays;
    private final double[][] reachBps;

    /** Destinations with the same links share one spray, and so one turn-taking. */
    private final Map<IntBuffer, SprayGroup> shared = new HashMap<>();

    private boolean remembers;

    Routes(LinkGraph graph, Topology topology, SplittableRandom random) {
        this.graph = graph;
        this.topology = topology;
        this.random = random;
        sprays = new SprayGroup[graph.nodes()][topology.leaves()];
        reachBps = new double[topology.leaves()][0];
    }

    /** Empty where the leaf cannot be reached. */
    public SprayGroup toward(int node, int leaf) {
        SprayGroup spray = sprays[node][leaf];
        if (spray == null) {
            remembers = true;
            spray = find(node, leaf);
            sprays[node][leaf] = spray;
        }
        return spray;
    }

    public boolean connects(int fromLeaf, int toLeaf) {
        return fromLeaf == toLeaf || !toward(fromLeaf, toLeaf).isEmpty();
    }

    /** How many links the shortest path crosses on the healthy fabric: 0, 2 or 4. */
    public int links(int fromLeaf, int toLeaf) {
        if (fromLeaf == toLeaf) {
            return 0;
        }
        for (Link up : graph.upFrom(fromLeaf)) {
            for (Link other : graph.upFrom(toLeaf)) {
                if (up.to == other.to) {
                    return 2;
                }
            }
        }
        return 2 * topology.stages();
    }

    /** Call when a link's use has changed. */
    public void forget() {
        if (!remembers) {
            return;
        }
        remembers = false;
        Arrays.stream(sprays).forEach(row -> Arrays.fill(row, null));
        Arrays.fill(reachBps, new double[0]);
    }

    private SprayGroup find(int node, int leaf) {
        double[] reach = reach(leaf);
        List<Link> chosen = new ArrayList<>();
        for (Link down : graph.downFrom(node)) {
            boolean leads = down.to < topology.leaves() ? down.to == leaf : reach[graph.nodes() + down.to] > 0;
            if (leads && down.usableLocally) {
                chosen.add(down);
            }
        }
        if (chosen.isEmpty()) {
            graph.upFrom(node).stream()
                    .filter(up -> up.usableLocally && reach[up.to] > 0)
                    .forEach(chosen::add);
        }
        Map<Integer, Double> offeredBps = new HashMap<>();
        if (node < topology.leaves()) {
            chosen.forEach(up -> offeredBps.merge(up.to, up.speedBps(), Double::sum));
        }
        double[] weights = new double[chosen.size()];
        int[] key = new int[2 * chosen.size()];
        for (int i = 0; i < weights.length; i++) {
            Link link = chosen.get(i);
            Double offered = offeredBps.get(link.to);
            weights[i] = link.speedBps() * (offered == null ? 1 : Math.min(1, reach[link.to] / offered));
            key[2 * i] = link.id;
            key[2 * i + 1] = Float.floatToIntBits((float) weights[i]);
        }
        return shared.computeIfAbsent(
                IntBuffer.wrap(key), unused -> new SprayGroup(chosen.toArray(Link[]::new), weights, random));
    }

    /** For each node, what it can pass on toward the leaf; then for each, the part on links straight to the leaf. */
    private double[] reach(int leaf) {
        if (reachBps[leaf].length > 0) {
            return reachBps[leaf];
        }
        int nodes = graph.nodes();
        double[] reach = new double[2 * nodes];
        for (Link up : graph.upFrom(leaf)) {
            reach[nodes + up.to] += up.usableRemotely ? up.speedBps() : 0;
        }
        BitSet spines = new BitSet();
        for (int element = topology.leaves(); element < nodes; element++) {
            if (reach[nodes + element] > 0) {
                reach[element] = reach[nodes + element];
                graph.upFrom(element).stream().filter(up -> up.usableRemotely).forEach(up -> spines.set(up.to));
            }
        }
        spines.stream().forEach(spine -> reachThrough(spine, reach));
        reachBps[leaf] = reach;
        return reach;
    }

    /** Other pods' elements are limited by their own links up, and by the last hop down. */
    private void reachThrough(int spine, double[] reach) {
        int nodes = graph.nodes();
        BitSet lastHops = new BitSet();
        graph.downFrom(spine).stream()
                .filter(down -> down.usableRemotely && reach[nodes + down.to] > 0)
                .forEach(down -> lastHops.set(down.to));
        reach[spine] = lastHops.stream().mapToDouble(element -> reach[element]).sum();
        for (Link down : graph.downFrom(spine)) {
            if (down.usableRemotely && reach[nodes + down.to] == 0) {
                reach[down.to] = Math.max(reach[down.to], Math.min(reach[spine], reach[down.to] + down.speedBps()));
            }
        }
    }
}
