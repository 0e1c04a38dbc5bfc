package io.fabrictwin.operations.cabling;

import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.names.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** Finds a swapped rail with no plan. Where a leaf is a rail, all its hosts reach it by the NIC of one name. */
final class Rails {
    private static final double MOST = 0.75;

    private Rails() {}

    /** The cables that come from another NIC than most of their leaf's do, each in words. */
    static List<String> oddCables(List<Cable> hostCables) {
        List<String> odd = new ArrayList<>();
        hostCables.stream()
                .filter(cable -> !Spelling.isMac(cable.b().name()))
                .collect(Collectors.groupingBy(cable -> cable.a().device(), LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(cables -> addOdd(cables, odd));
        return odd;
    }

    private static void addOdd(List<Cable> ofLeaf, List<String> odd) {
        ofLeaf.stream()
                .collect(Collectors.groupingBy(cable -> cable.b().name(), Collectors.counting()))
                .forEach((nic, count) -> {
                    if (count >= MOST * ofLeaf.size()) {
                        ofLeaf.stream()
                                .filter(cable -> !cable.b().name().equals(nic))
                                .forEach(cable -> odd.add(cable.a() + " leads to " + cable.b()
                                        + ", and most of that leaf's ports to " + nic));
                    }
                });
    }
}
