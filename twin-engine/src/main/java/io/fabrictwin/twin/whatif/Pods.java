package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.Wiring;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;

/** The groups of leaves that reach each other through one element. A fabric of one stage is one pod. */
final class Pods {
    private final Wiring wiring;
    private final Set<String> leaves = new HashSet<>();

    /** For each leaf, and each element that leaves are cabled to, another device of its pod. */
    private final Map<String, String> parents = new HashMap<>();

    Pods(Wiring wiring) {
        this.wiring = wiring;
        wiring.withRole(Role.LEAF).forEach(leaf -> leaves.add(leaf.name()));
        for (Cable cable : wiring.cables()) {
            if (joinsLeaf(cable)) {
                String root = of(cable.b().device());
                parents.put(root, root);
                parents.put(of(cable.a().device()), root);
            }
        }
        parents.replaceAll((device, parent) -> of(parent));
    }

    /** A name for the device's pod. */
    String of(String device) {
        String root = device;
        while (!parents.getOrDefault(root, root).equals(root)) {
            root = parents.getOrDefault(root, root);
        }
        return root;
    }

    /** For each pod, the elements that these cables join to its leaves. */
    Map<String, Set<String>> elements(List<Cable> cables) {
        Map<String, Set<String>> elements = new HashMap<>();
        for (Cable cable : cables) {
            if (joinsLeaf(cable)) {
                String leaf = (leaves.contains(cable.a().device()) ? cable.a() : cable.b()).device();
                elements.computeIfAbsent(of(leaf), pod -> new TreeSet<>())
                        .add(other(cable, leaf).device());
            }
        }
        return elements;
    }

    /** Adds to each pod so many copies of its best-cabled element. */
    void addElements(int count, List<Wiring.Device> devices, List<Cable> cables) {
        if (count == 0) {
            return;
        }
        Map<String, List<Cable>> cablesOf = new TreeMap<>();
        for (Cable cable : wiring.cables()) {
            for (Endpoint end : List.of(cable.a(), cable.b())) {
                if (!leaves.contains(end.device()) && parents.containsKey(end.device())) {
                    cablesOf.computeIfAbsent(end.device(), name -> new ArrayList<>())
                            .add(cable);
                }
            }
        }
        Map<String, String> models = new TreeMap<>();
        Comparator<String> byCables = Comparator.comparingInt(
                element -> cablesOf.getOrDefault(element, List.of()).size());
        cablesOf.keySet().forEach(element -> models.merge(of(element), element, BinaryOperator.maxBy(byCables)));
        for (String model : models.values()) {
            for (int copy = 1; copy <= count; copy++) {
                String name = model + "+" + copy;
                devices.add(new Wiring.Device(name, Role.FABRIC, List.of()));
                for (Cable cable : cablesOf.getOrDefault(model, List.of())) {
                    Endpoint far = other(cable, model);
                    Endpoint near = far.equals(cable.a()) ? cable.b() : cable.a();
                    cables.add(new Cable(
                            new Endpoint(far.device(), far.name() + "+" + copy),
                            new Endpoint(name, near.name()),
                            cable.speedBps()));
                }
            }
        }
    }

    private boolean joinsLeaf(Cable cable) {
        return leaves.contains(cable.a().device()) || leaves.contains(cable.b().device());
    }

    private static Endpoint other(Cable cable, String device) {
        return cable.a().device().equals(device) ? cable.b() : cable.a();
    }
}
