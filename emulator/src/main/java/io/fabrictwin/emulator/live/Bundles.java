package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.topology.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The parallel cables between two devices, taken together. Bundles are numbered as ends are: an even one leads away from
 * the hosts, and the next is its reverse.
 */
final class Bundles {
    private final Topology topology;
    private final int[] bundleOfEnd;
    private final int[] sender;
    private final int[][] up;
    private final int[][] down;
    private final double[] liveBytesPerNs;

    Bundles(Topology topology) {
        this.topology = topology;
        bundleOfEnd = new int[topology.ends()];
        List<Integer> senders = new ArrayList<>();
        for (int device = 0; device < topology.devices(); device++) {
            Map<Integer, Integer> byPeer = new HashMap<>();
            for (int end : topology.upEndsOf(device)) {
                int bundle = byPeer.computeIfAbsent(topology.peerDeviceOf(end), peer -> senders.size());
                if (bundle == senders.size()) {
                    senders.add(device);
                    senders.add(topology.peerDeviceOf(end));
                }
                bundleOfEnd[end] = bundle;
                bundleOfEnd[Topology.peerOf(end)] = reverse(bundle);
            }
        }
        sender = senders.stream().mapToInt(Integer::intValue).toArray();
        up = new int[topology.devices()][];
        down = new int[topology.devices()][];
        Arrays.setAll(up, device -> holding(topology.upEndsOf(device)));
        Arrays.setAll(down, device -> holding(topology.downEndsOf(device)));
        liveBytesPerNs = new double[sender.length];
    }

    static double bytesPerNs(long speedBps) {
        return speedBps / 8e9;
    }

    static int reverse(int bundle) {
        return bundle ^ 1;
    }

    void apply(Condition condition) {
        Arrays.fill(liveBytesPerNs, 0);
        for (int end = 0; end < bundleOfEnd.length; end++) {
            if (condition.carries(end)) {
                liveBytesPerNs[bundleOfEnd[end]] += bytesPerNs(topology.linkSpeedBps(end));
            }
        }
    }

    int count() {
        return sender.length;
    }

    int of(int end) {
        return bundleOfEnd[end];
    }

    int sender(int bundle) {
        return sender[bundle];
    }

    int receiver(int bundle) {
        return sender[reverse(bundle)];
    }

    int[] upFrom(int device) {
        return up[device];
    }

    int[] downFrom(int device) {
        return down[device];
    }

    double liveBytesPerNs(int bundle) {
        return liveBytesPerNs[bundle];
    }

    private int[] holding(int[] ends) {
        return Arrays.stream(ends).map(this::of).distinct().toArray();
    }
}
