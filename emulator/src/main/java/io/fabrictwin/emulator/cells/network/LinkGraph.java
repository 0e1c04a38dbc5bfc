package io.fabrictwin.emulator.cells.network;

import io.fabrictwin.emulator.scenario.Fault;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The fabric as nodes and links. In full detail a node is a device, and a {@link Link} one direction of a cable. For the credit mode,
 * elements that no traffic could tell apart become one node, and their cables one link, so that a healthy fabric has a
 * single path between two leaves. A part that the scenario will ever strike is kept apart. A leaf's node is its number.
 */
public final class LinkGraph {
    private final int[] nodeOfDevice;
    private final Link[] linkOfEnd;
    private final List<Link> links = new ArrayList<>();
    private final List<List<Link>> upward = new ArrayList<>();
    private final List<List<Link>> downward = new ArrayList<>();

    /** What the cables of one link share. {@code ownCable} is -1 unless the cable is kept apart. */
    private record Bundle(int lower, int upper, long speedBps, int ownCable) {}

    LinkGraph(Topology topology, List<Fault> faults, boolean merged) {
        BitSet ownCables = new BitSet();
        ownCables.set(0, merged ? 0 : topology.ends() / 2);
        int[] groups = new int[topology.devices()];
        Arrays.setAll(groups, device -> merged && device >= topology.leaves() ? -topology.stage(device) : device);
        for (Fault fault : faults) {
            int index = fault.part().index();
            if (fault.part().kind() == Kind.LINK) {
                ownCables.set(Topology.cableOf(index));
            } else if (fault.part().kind() == Kind.DEVICE) {
                groups[index] = index;
            }
        }
        nodeOfDevice = merged ? refine(topology, groups, ownCables) : groups;
        for (int node = Arrays.stream(nodeOfDevice).max().orElse(0); node >= 0; node--) {
            upward.add(new ArrayList<>());
            downward.add(new ArrayList<>());
        }
        linkOfEnd = new Link[topology.ends()];
        Map<Bundle, Link> bundles = new HashMap<>();
        for (int end = 0; end < topology.ends(); end += 2) {
            Link up = bundles.computeIfAbsent(bundle(topology, nodeOfDevice, ownCables, end), this::addLinks);
            up.addMember();
            reverse(up).addMember();
            linkOfEnd[end] = up;
            linkOfEnd[end + 1] = reverse(up);
        }
    }

    int nodes() {
        return upward.size();
    }

    public List<Link> links() {
        return links;
    }

    /** The link on which this end sends. */
    public Link from(int end) {
        return linkOfEnd[end];
    }

    public Link reverse(Link link) {
        return links.get(link.id ^ 1);
    }

    public List<Link> upFrom(int node) {
        return upward.get(node);
    }

    List<Link> downFrom(int node) {
        return downward.get(node);
    }

    private Link addLinks(Bundle bundle) {
        Link up = new Link(links.size(), bundle.lower(), bundle.upper(), bundle.speedBps());
        Link down = new Link(links.size() + 1, bundle.upper(), bundle.lower(), bundle.speedBps());
        links.add(up);
        links.add(down);
        upward.get(up.from).add(up);
        downward.get(down.from).add(down);
        return up;
    }

    /** Splits groups until all the members of each have the same links to the same groups (colour refinement). */
    private static int[] refine(Topology topology, int[] start, BitSet ownCables) {
        record Signature(int group, Map<Bundle, Integer> links) {}
        int[] groups = start;
        for (int known = 0; ; ) {
            Map<Signature, Integer> numbers = new HashMap<>();
            int[] refined = new int[groups.length];
            for (int device = 0; device < groups.length; device++) {
                Map<Bundle, Integer> links = new HashMap<>();
                for (int end : topology.endsOf(device)) {
                    links.merge(bundle(topology, groups, ownCables, end & ~1), 1, Integer::sum);
                }
                int fresh = numbers.size();
                refined[device] = numbers.computeIfAbsent(new Signature(groups[device], links), unused -> fresh);
            }
            if (numbers.size() == known) {
                return refined;
            }
            known = numbers.size();
            groups = refined;
        }
    }

    private static Bundle bundle(Topology topology, int[] groups, BitSet ownCables, int lowerEnd) {
        int cable = Topology.cableOf(lowerEnd);
        return new Bundle(
                groups[topology.deviceOf(lowerEnd)],
                groups[topology.peerDeviceOf(lowerEnd)],
                topology.linkSpeedBps(lowerEnd),
                ownCables.get(cable) ? cable : -1);
    }
}
