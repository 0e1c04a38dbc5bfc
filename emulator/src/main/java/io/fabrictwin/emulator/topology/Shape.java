package io.fabrictwin.emulator.topology;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.schemas.fabric.Wiring;
import io.fabrictwin.schemas.input.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A regular fabric. In a pod, every leaf is cabled to every element. The elements at the same place in each pod form a
 * plane, which second-stage elements join; a first-stage element has as many links up as down.
 *
 * @param leaves in each pod
 * @param elements first-stage elements in each pod
 * @param spinesPerPlane second-stage elements in each plane; 0 for one stage
 * @param linkSpeedBps what is usable for payload
 */
public record Shape(
        int pods,
        int leaves,
        int portsPerLeaf,
        long portSpeedBps,
        int elements,
        int linksPerPair,
        int spinesPerPlane,
        long linkSpeedBps) {

    private static final int MAX_CABLES = 500_000;
    private static final int MAX_PORTS = 100_000;

    public Shape {
        if (pods > 1 && spinesPerPlane == 0) {
            throw new BadInputException("several pods need a second stage to join them; set spines-per-plane");
        }
        if (spinesPerPlane > (long) leaves * linksPerPair) {
            throw new BadInputException("an element has too few links to reach " + spinesPerPlane + " spines");
        }
        double cables = (double) pods * leaves * elements * linksPerPair * (spinesPerPlane == 0 ? 1 : 2);
        if (cables > MAX_CABLES || (double) pods * leaves * portsPerLeaf > MAX_PORTS) {
            throw new BadInputException("the limits are " + MAX_CABLES + " cables and " + MAX_PORTS + " ports");
        }
    }

    /** Leaves {@code ncp-N} with ports {@code eth-N}, elements {@code ncf-N}, links {@code fab-N} in peer order. */
    public Wiring wiring() {
        List<Wiring.Port> ports = IntStream.range(0, portsPerLeaf)
                .mapToObj(port -> new Wiring.Port("eth-" + port, portSpeedBps))
                .toList();
        int allLeaves = pods * leaves;
        int firstSpine = allLeaves + pods * elements;
        List<Wiring.Device> devices = new ArrayList<>();
        for (int device = 0; device < firstSpine + elements * spinesPerPlane; device++) {
            devices.add(
                    device < allLeaves
                            ? new Wiring.Device("ncp-" + device, Role.LEAF, ports)
                            : new Wiring.Device("ncf-" + (device - allLeaves), Role.FABRIC, List.of()));
        }
        int[] used = new int[devices.size()];
        List<Cable> cables = new ArrayList<>();
        for (int leaf = 0; leaf < allLeaves; leaf++) {
            for (int link = 0; link < elements * linksPerPair; link++) {
                int element = allLeaves + leaf / leaves * elements + link / linksPerPair;
                cables.add(cable(devices, used, leaf, element));
            }
        }
        int uplinks = spinesPerPlane == 0 ? 0 : leaves * linksPerPair;
        for (int element = 0; element < pods * elements; element++) {
            int plane = firstSpine + element % elements * spinesPerPlane;
            // Each pod starts where the last stopped, so that links which do not divide evenly still fill the spines.
            int start = element / elements * uplinks;
            int[] spines = IntStream.range(start, start + uplinks)
                    .map(link -> plane + link % spinesPerPlane)
                    .sorted()
                    .toArray();
            for (int spine : spines) {
                cables.add(cable(devices, used, allLeaves + element, spine));
            }
        }
        return new Wiring(devices, cables);
    }

    private Cable cable(List<Wiring.Device> devices, int[] used, int lower, int upper) {
        return new Cable(
                new Endpoint(devices.get(lower).name(), "fab-" + used[lower]++),
                new Endpoint(devices.get(upper).name(), "fab-" + used[upper]++),
                linkSpeedBps);
    }
}
