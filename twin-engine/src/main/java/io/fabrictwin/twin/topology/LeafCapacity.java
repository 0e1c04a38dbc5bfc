package io.fabrictwin.twin.topology;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What one leaf has left of the fabric.
 *
 * @param whole the links that it has when nothing has failed; those that were shut on purpose are not among them
 * @param portBps the speeds of its live ports, summed; NaN where it reports none
 * @param leastPairBps the least capacity between it and another leaf
 * @param leastPairLeaf that other leaf; empty where none has less than this leaf's own links
 * @param assuredBps what it has wherever its traffic goes: no more than that, nor than its share between pods
 */
public record LeafCapacity(
        Node leaf,
        Uplinks live,
        Uplinks whole,
        double portBps,
        double leastPairBps,
        String leastPairLeaf,
        double assuredBps) {

    /** For each monitored leaf that has links. */
    static Map<String, LeafCapacity> of(LearnedFabric fabric) {
        List<Node> leaves = fabric.nodes().stream()
                .filter(node ->
                        node.isLeaf() && node.isMonitored() && !node.links().isEmpty())
                .toList();
        Capacity capacity = fabric.topology().capacity();
        Map<String, String> partners = capacity.weakestPartners(leaves.stream()
                .map(Node::name)
                .filter(leaf -> capacity.uplinkBps(leaf) > 0)
                .toList());
        Map<String, LeafCapacity> all = new LinkedHashMap<>();
        leaves.forEach(leaf -> all.put(leaf.name(), of(leaf, capacity, partners.getOrDefault(leaf.name(), ""))));
        return all;
    }

    private static LeafCapacity of(Node leaf, Capacity capacity, String partner) {
        Uplinks live = new Uplinks(
                leaf, leaf.links().stream().filter(link -> !link.isOut()).toList());
        Uplinks whole = new Uplinks(
                leaf,
                leaf.links().stream()
                        .filter(link -> !link.isOut() || (link.isExpected() && !link.isShut()))
                        .toList());
        // Links that name no peer are in no pair, and are taken to reach everyone.
        double unplacedBps = Math.max(0, live.totalBps() - capacity.uplinkBps(leaf.name()));
        double pairBps = partner.isEmpty() ? live.totalBps() : unplacedBps + capacity.betweenBps(leaf.name(), partner);
        boolean knowsPorts = leaf.ports().stream().anyMatch(port -> port.speedBps() > 0);
        double portBps = leaf.ports().stream()
                .filter(port -> !port.isOut())
                .mapToDouble(Link::speedBps)
                .sum();
        return new LeafCapacity(
                leaf,
                live,
                whole,
                knowsPorts ? portBps : Double.NaN,
                pairBps,
                pairBps < Uplinks.ROUNDING * live.totalBps() ? partner : "",
                Math.min(pairBps, unplacedBps + capacity.crossingBps(leaf.name())));
    }
}
