package io.fabrictwin.emulator.cells;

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
 * The fabric as nodes and channels. In full detail a node is a device, and a channel a link. For the credit mode,
 * elements that no traffic could tell apart become one node, and their links one channel, so that a healthy fabric has a
 * single path between two leaves. A part that the scenario will ever strike is kept apart. A leaf's node is its number.
 */
final class Mesh {
    private final int[] nodeOfDevice;
    private final Channel[] channelOfEnd;
    private final List<Channel> channels = new ArrayList<>();
    private final List<List<Channel>> upward = new ArrayList<>();
    private final List<List<Channel>> downward = new ArrayList<>();

    /** What the links of one channel share. {@code ownCable} is -1 unless the cable is kept apart. */
    private record Bundle(int lower, int upper, long speedBps, int ownCable) {}

    Mesh(Topology topology, List<Fault> faults, boolean merged) {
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
        channelOfEnd = new Channel[topology.ends()];
        Map<Bundle, Channel> bundles = new HashMap<>();
        for (int end = 0; end < topology.ends(); end += 2) {
            Channel up = bundles.computeIfAbsent(bundle(topology, nodeOfDevice, ownCables, end), this::addChannels);
            up.addLink();
            reverse(up).addLink();
            channelOfEnd[end] = up;
            channelOfEnd[end + 1] = reverse(up);
        }
    }

    int nodes() {
        return upward.size();
    }

    List<Channel> channels() {
        return channels;
    }

    /** The channel on which this end sends. */
    Channel from(int end) {
        return channelOfEnd[end];
    }

    Channel reverse(Channel channel) {
        return channels.get(channel.id ^ 1);
    }

    List<Channel> upFrom(int node) {
        return upward.get(node);
    }

    List<Channel> downFrom(int node) {
        return downward.get(node);
    }

    private Channel addChannels(Bundle bundle) {
        Channel up = new Channel(channels.size(), bundle.lower(), bundle.upper(), bundle.speedBps());
        Channel down = new Channel(channels.size() + 1, bundle.upper(), bundle.lower(), bundle.speedBps());
        channels.add(up);
        channels.add(down);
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
