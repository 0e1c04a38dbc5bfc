package io.fabrictwin.twin.topology;

import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.Wiring;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * What a wiring can carry between leaves, in bits a second each way. Not thread-safe.
 *
 * <p>Between two leaves on the same elements it is the sum, over those elements, of the lesser of the two leaves' links
 * to it. Between leaves that share no element it is the same sum over planes, a plane being the elements that links
 * between elements join; there, each element passes on no more than its links to other elements carry.
 */
public final class Capacity {
    /** Capacity toward each of some elements or planes, which are in rising order. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Reach(int[] ids, double[] bps) {
        static Reach of(Map<Integer, Double> sorted) {
            return new Reach(
                    sorted.keySet().stream().mapToInt(id -> id).toArray(),
                    sorted.values().stream().mapToDouble(bps -> bps).toArray());
        }

        double shared(Reach other) {
            double sum = 0;
            for (int i = 0, j = 0; i < ids.length && j < other.ids.length; ) {
                int order = Integer.compare(ids[i], other.ids[j]);
                sum += order == 0 ? Math.min(bps[i], other.bps[j]) : 0;
                i += order <= 0 ? 1 : 0;
                j += order >= 0 ? 1 : 0;
            }
            return sum;
        }
    }

    private record Leaf(Reach elements, Reach planes, double crossingBps) {}

    private final Map<String, Leaf> leaves = new HashMap<>();

    public Capacity(Wiring wiring) {
        Map<String, Integer> elements = new HashMap<>();
        wiring.withRole(Role.FABRIC).forEach(element -> elements.put(element.name(), elements.size()));
        Map<String, Map<Integer, Double>> uplinks = new HashMap<>();
        wiring.withRole(Role.LEAF).forEach(leaf -> uplinks.put(leaf.name(), new TreeMap<>()));
        int[] planes = new int[elements.size()];
        Arrays.setAll(planes, element -> element);
        double[] onwardBps = new double[elements.size()];
        double[] leafwardBps = new double[elements.size()];
        for (Cable cable : wiring.cables()) {
            Integer a = elements.get(cable.a().device());
            Integer b = elements.get(cable.b().device());
            if (a != null && b != null) {
                planes[plane(planes, a)] = plane(planes, b);
                onwardBps[a] += cable.speedBps();
                onwardBps[b] += cable.speedBps();
            } else if (a != null || b != null) {
                Map<Integer, Double> own = uplinks.get((a == null ? cable.a() : cable.b()).device());
                if (own != null) {
                    int element = Objects.requireNonNull(a == null ? b : a);
                    own.merge(element, (double) cable.speedBps(), Double::sum);
                    leafwardBps[element] += cable.speedBps();
                }
            }
        }
        boolean twoStages = Arrays.stream(onwardBps).anyMatch(bps -> bps > 0);
        uplinks.forEach((leaf, own) -> {
            Map<Integer, Double> byPlane = new TreeMap<>();
            own.forEach((element, bps) ->
                    byPlane.merge(plane(planes, element), Math.min(bps, onwardBps[element]), Double::sum));
            double crossingBps = own.entrySet().stream()
                    .mapToDouble(link -> twoStages && link.getValue() > 0
                            ? link.getValue() * Math.min(1, onwardBps[link.getKey()] / leafwardBps[link.getKey()])
                            : link.getValue())
                    .sum();
            leaves.put(leaf, new Leaf(Reach.of(own), Reach.of(byPlane), crossingBps));
        });
    }

    /** All of a leaf's links to elements; 0 for a device that is no leaf. */
    public double uplinkBps(String leaf) {
        Leaf own = leaves.get(leaf);
        return own == null ? 0 : Arrays.stream(own.elements().bps()).sum();
    }

    /** From one leaf to another, with no other traffic; 0 where there is no path. */
    public double betweenBps(String leaf, String other) {
        Leaf a = leaves.get(leaf);
        Leaf b = leaves.get(other);
        return a == null || b == null ? 0 : between(a, b);
    }

    /** A leaf's share of the way between pods when all the leaves of its elements use it; with one stage, its uplinks. */
    double crossingBps(String leaf) {
        Leaf own = leaves.get(leaf);
        return own == null ? 0 : own.crossingBps();
    }

    /** For each of some leaves, the other one to which it has the least capacity. Leaves wired alike are tried once. */
    Map<String, String> weakestPartners(List<String> among) {
        Map<String, List<String>> alike = new LinkedHashMap<>();
        for (String leaf : among) {
            Reach reach = Objects.requireNonNull(leaves.get(leaf)).elements();
            alike.computeIfAbsent(Arrays.toString(reach.ids()) + Arrays.toString(reach.bps()), key -> new ArrayList<>())
                    .add(leaf);
        }
        Map<String, String> partners = new HashMap<>();
        for (List<String> own : alike.values()) {
            alike.values().stream()
                    .map(others -> others.get(0))
                    .filter(other -> !other.equals(own.get(0)))
                    .min(Comparator.comparingDouble(other -> betweenBps(own.get(0), other)))
                    .ifPresent(weakest -> own.forEach(leaf -> partners.put(leaf, weakest)));
        }
        return partners;
    }

    private static double between(Leaf a, Leaf b) {
        double direct = a.elements().shared(b.elements());
        return direct > 0 ? direct : a.planes().shared(b.planes());
    }

    private static int plane(int[] planes, int element) {
        int root = element;
        while (planes[root] != root) {
            planes[root] = planes[planes[root]];
            root = planes[root];
        }
        return root;
    }
}
