package io.fabrictwin.twin.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.Wiring;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class CapacityTest {

    /** Each word such as {@code A-x} is a cable of speed 1. Leaves are in upper case. */
    private static Capacity of(String cabling) {
        List<Cable> cables = new ArrayList<>();
        Set<String> names = new TreeSet<>();
        for (String word : cabling.split(" ", -1)) {
            String[] ends = word.split("-", -1);
            names.addAll(List.of(ends));
            cables.add(new Cable(
                    new Endpoint(ends[0], "f" + cables.size()), new Endpoint(ends[1], "f" + cables.size()), 1));
        }
        return new Capacity(new Wiring(
                names.stream()
                        .map(name -> new Wiring.Device(
                                name, Character.isUpperCase(name.charAt(0)) ? Role.LEAF : Role.FABRIC, List.of()))
                        .toList(),
                cables));
    }

    @Test
    void lossesOnDifferentElementsAddUpBetweenTwoLeaves() {
        Capacity capacity = of("A-x A-y A-y B-x B-x B-y C-x C-x C-y C-y");

        assertThat(capacity.uplinkBps("A")).isEqualTo(3);
        assertThat(capacity.betweenBps("A", "C")).isEqualTo(3);
        assertThat(capacity.betweenBps("A", "B")).isEqualTo(2);
        assertThat(capacity.weakestPartners(List.of("A", "B", "C")))
                .containsEntry("A", "B")
                .containsEntry("B", "A");
    }

    @Test
    void leavesOnNoCommonElementArePartitioned() {
        assertThat(of("A-x B-y").betweenBps("A", "B")).isZero();
    }

    @Test
    void betweenPodsEachPlaneCarriesTheLesserOfItsTwoSides() {
        String pods = "A-a1 A-a2 B-a1 B-a2 C-c1 C-c2 ";

        assertThat(of(pods + "a1-s1 c1-s1 a2-s2 c2-s2").betweenBps("A", "C")).isEqualTo(2);
        assertThat(of(pods + "a1-s1 c1-s1 a2-s2").betweenBps("A", "C")).isEqualTo(1);
        assertThat(of(pods + "a1-s1 c1-s1 a2-s2").betweenBps("A", "B")).isEqualTo(2);
    }

    @Test
    void leavesShareTheirElementsWayOutOfThePod() {
        Capacity capacity = of("A-a1 A-a2 B-a1 B-a2 a1-s1 a1-s1 a2-s2 C-c1 C-c2 c1-s1 c2-s2");

        assertThat(capacity.crossingBps("A")).isEqualTo(1.5);
        assertThat(capacity.crossingBps("C")).isEqualTo(2);
    }
}
