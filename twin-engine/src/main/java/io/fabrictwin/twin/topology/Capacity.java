package io.fabrictwin.twin.topology;

import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.Wiring;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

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

        Reach less(int id, double lostBps) {
            double[] left = bps.clone();
            left[Arrays.binarySearch(ids, id)] -= lostBps;
            return new Reach(ids, left);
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

    private record Leaf(Reach elements, Reach planes) {}

    /** What stays the same when cables are lost. {@code widestBps} is the most that one leaf has to each element. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Layout(Map<String, Integer> elements, int[] planes, double[] widestBps, Map<String, Leaf> leaves) {}

    private final Layout layout;
    /** By element: its links to other elements, and to leaves. */
    private final double[] onwardBps;

    private final double[] leafwardBps;
    /** The leaves that have less than in the layout. */
    private final Map<String, Leaf> reduced = new HashMap<>();

    public Capacity(Wiring wiring) {
        Map<String, Integer> elements = new HashMap<>();
        wiring.withRole(Role.FABRIC).forEach(element -> elements.put(element.name(), elements.size()));
        Map<String, Map<Integer, Double>> uplinks = new HashMap<>();
        wiring.withRole(Role.LEAF).forEach(leaf -> uplinks.put(leaf.name(), new TreeMap<>()));
        int[] planes = new int[elements.size()];
        Arrays.setAll(planes, element -> element);
        double[] widestBps = new double[elements.size()];
        onwardBps = new double[elements.size()];
        leafwardBps = new double[elements.size()];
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
                    widestBps[element] =
                            Math.max(widestBps[element], own.merge(element, (double) cable.speedBps(), Double::sum));
                    leafwardBps[element] += cable.speedBps();
                }
            }
        }
        layout = new Layout(elements, planes, widestBps, new HashMap<>());
        uplinks.forEach((leaf, own) -> layout.leaves().put(leaf, withPlanes(Reach.of(own))));
    }

    private Capacity(Capacity before) {
        layout = before.layout;
        onwardBps = before.onwardBps.clone();
        leafwardBps = before.leafwardBps.clone();
        reduced.putAll(before.reduced);
    }

    /** The same without some of its cables, in a time that grows with those and not with the fabric. Planes stay whole. */
    public Capacity without(Collection<Cable> lost) {
        Capacity after = new Capacity(this);
        Map<String, Reach> changed = new HashMap<>();
        BitSet narrowed = new BitSet();
        for (Cable cable : lost) {
            Integer a = layout.elements().get(cable.a().device());
            Integer b = layout.elements().get(cable.b().device());
            String name = (a == null ? cable.a() : cable.b()).device();
            Leaf leaf = leaf(name);
            if (a != null && b != null) {
                for (int element : new int[] {a, b}) {
                    after.onwardBps[element] -= cable.speedBps();
                    narrowed.set(element, after.onwardBps[element] < layout.widestBps()[element]);
                }
            } else if (leaf != null && (a != null || b != null)) {
                int element = Objects.requireNonNull(a == null ? b : a);
                after.leafwardBps[element] -= cable.speedBps();
                changed.put(name, changed.getOrDefault(name, leaf.elements()).less(element, (double) cable.speedBps()));
            }
        }
        if (!narrowed.isEmpty()) {
            layout.leaves().forEach((name, wired) -> {
                if (Arrays.stream(wired.elements().ids()).anyMatch(narrowed::get)) {
                    changed.putIfAbsent(name, reduced.getOrDefault(name, wired).elements());
                }
            });
        }
        changed.forEach((name, elements) -> after.reduced.put(name, after.withPlanes(elements)));
        return after;
    }

    /** The leaves from which {@link #without} has taken some capacity. */
    public Set<String> reducedLeaves() {
        return reduced.keySet();
    }

    /** An element's links to leaves. */
    public double leafwardBps(String element) {
        Integer id = layout.elements().get(element);
        return id == null ? 0 : leafwardBps[id];
    }

    /** An element's links to other elements. */
    public double onwardBps(String element) {
        Integer id = layout.elements().get(element);
        return id == null ? 0 : onwardBps[id];
    }

    /** All of a leaf's links to elements; 0 for a device that is no leaf. */
    public double uplinkBps(String leaf) {
        Leaf own = leaf(leaf);
        return own == null ? 0 : Arrays.stream(own.elements().bps()).sum();
    }

    /** From one leaf to another, with no other traffic; 0 where there is no path. */
    public double betweenBps(String leaf, String other) {
        Leaf a = leaf(leaf);
        Leaf b = leaf(other);
        return a == null || b == null ? 0 : between(a, b);
    }

    /** A leaf's share of the way between pods when all the leaves of its elements use it; with one stage, its uplinks. */
    double crossingBps(String leaf) {
        Leaf own = leaf(leaf);
        if (own == null || Arrays.stream(onwardBps).allMatch(bps -> bps == 0)) {
            return uplinkBps(leaf);
        }
        double sum = 0;
        for (int i = 0; i < own.elements().ids().length; i++) {
            int element = own.elements().ids()[i];
            double bps = own.elements().bps()[i];
            sum += bps > 0 ? bps * Math.min(1, onwardBps[element] / leafwardBps[element]) : 0;
        }
        return sum;
    }

    /** For each of some leaves, the other one to which it has the least capacity. Leaves wired alike are tried once. */
    public Map<String, String> weakestPartners(List<String> among) {
        Map<String, List<String>> alike = new LinkedHashMap<>();
        for (String leaf : among) {
            Reach reach = Objects.requireNonNull(leaf(leaf)).elements();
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

    private @Nullable Leaf leaf(String name) {
        Leaf own = reduced.get(name);
        return own != null ? own : layout.leaves().get(name);
    }

    private Leaf withPlanes(Reach elements) {
        Map<Integer, Double> byPlane = new TreeMap<>();
        for (int i = 0; i < elements.ids().length; i++) {
            int element = elements.ids()[i];
            if (onwardBps[element] > 0) {
                byPlane.merge(
                        plane(layout.planes(), element), Math.min(elements.bps()[i], onwardBps[element]), Double::sum);
            }
        }
        return new Leaf(elements, Reach.of(byPlane));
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
