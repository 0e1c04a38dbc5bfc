package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.topology.Topology;
import java.util.Arrays;

/**
 * Spreads the bytes for one leaf over the live links that reach it. A device weighs each bundle by the lesser of its
 * speed and what the next device can pass on, so an element is never fed more than it can deliver.
 */
final class Spray {
    private static final double UNKNOWN = -1;

    private final Topology topology;
    private final Bundles bundles;
    private final double[] bundleBytes;
    private final double[] lastHopCapacity;
    private final double[] capacity;
    private final double[] heldBytes;
    private int destination;

    Spray(Topology topology, Bundles bundles) {
        this.topology = topology;
        this.bundles = bundles;
        bundleBytes = new double[bundles.count()];
        lastHopCapacity = new double[topology.devices()];
        capacity = new double[topology.devices()];
        heldBytes = new double[topology.devices()];
    }

    /** Begins with a destination. Then come {@link #send} for each source, and {@link #deliver}. */
    void toward(int leaf) {
        destination = leaf;
        Arrays.fill(capacity, UNKNOWN);
        Arrays.fill(lastHopCapacity, 0);
        for (int bundle : bundles.upFrom(leaf)) {
            lastHopCapacity[bundles.receiver(bundle)] = bundles.liveBytesPerNs(bundle);
        }
    }

    boolean reaches(int source) {
        return source == destination || capacity(source) > 0;
    }

    void send(int source, double bytes) {
        if (source != destination && bytes > 0) {
            heldBytes[source] += bytes;
            forward(source);
        }
    }

    void deliver() {
        for (int stage = 1; stage <= 2; stage++) {
            for (int element = topology.leaves(); element < topology.devices(); element++) {
                if (heldBytes[element] > 0 && topology.stage(element) == stage && lastHopCapacity[element] == 0) {
                    forward(element);
                }
            }
        }
        for (int bundle : bundles.upFrom(destination)) {
            bundleBytes[Bundles.reverse(bundle)] += heldBytes[bundles.receiver(bundle)];
            heldBytes[bundles.receiver(bundle)] = 0;
        }
    }

    /** What each bundle has carried, for all destinations so far. */
    double[] bundleBytes() {
        return bundleBytes;
    }

    private void forward(int device) {
        double bytesPerWeight = heldBytes[device] / capacity(device);
        heldBytes[device] = 0;
        for (int bundle : onward(device)) {
            double bytes = bytesPerWeight * weight(bundle);
            bundleBytes[bundle] += bytes;
            heldBytes[bundles.receiver(bundle)] += bytes;
        }
    }

    private double capacity(int device) {
        if (lastHopCapacity[device] > 0) {
            return lastHopCapacity[device];
        }
        if (capacity[device] == UNKNOWN) {
            double sum = 0;
            for (int bundle : onward(device)) {
                sum += weight(bundle);
            }
            capacity[device] = sum;
        }
        return capacity[device];
    }

    private double weight(int bundle) {
        int next = bundles.receiver(bundle);
        // Once a cell has turned toward the hosts it never climbs again.
        double passedOn = topology.stage(bundles.sender(bundle)) == 2 ? lastHopCapacity[next] : capacity(next);
        return Math.min(bundles.liveBytesPerNs(bundle), passedOn);
    }

    private int[] onward(int device) {
        return topology.stage(device) == 2 ? bundles.downFrom(device) : bundles.upFrom(device);
    }
}
