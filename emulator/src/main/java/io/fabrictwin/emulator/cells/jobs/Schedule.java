package io.fabrictwin.emulator.cells.jobs;

import java.util.ArrayList;
import java.util.List;

/**
 * A pipelined collective as a graph. Data moves along transfers in equal slices, and a transfer may send a slice once
 * every transfer into its first node has brought that slice.
 *
 * @param slices how many each transfer carries
 */
record Schedule(List<Node> nodes, List<Transfer> transfers, long slices) {
    /** Stands for the end of a transfer on which nothing waits. */
    static final int NOWHERE = -1;

    /**
     * A place where slices are combined and passed on.
     *
     * @param rank the one that must have joined the collective for it to act, or {@link #NOWHERE} in a switch
     * @param lead how many slices it can send before it has received any
     * @param slots how many slices an input may send it beyond those that it has passed on
     */
    record Node(int rank, int lead, int slots) {}

    /**
     * Slices from one node to another.
     *
     * @param sender the rank whose port or NVLink they leave by; in a switch, a rank on that leaf
     * @param connection tells apart the transfers between the same ports, for ECMP's hash
     */
    record Transfer(int from, int to, Medium medium, int sender, int receiver, int connection, long sliceBytes) {}

    /** What carries a transfer. */
    enum Medium {
        /** From one rank's port to another's. */
        NETWORK,
        NVLINK,
        /** From a rank's port to its leaf's reduction engine. */
        TO_LEAF,
        /** A leaf's partial sums, to the leaf that finishes them. */
        PARTIAL_SUMS,
        /** Finished sums, to another leaf. */
        SUMS,
        FROM_LEAF,
        /** Within one leaf's reduction engine, which takes no time. */
        WITHIN_LEAF;

        boolean sendsPackets() {
            return this != NVLINK && this != WITHIN_LEAF;
        }
    }

    /** Collects a schedule. */
    static final class Builder {
        private final List<Node> nodes = new ArrayList<>();
        private final List<Transfer> transfers = new ArrayList<>();
        private final long slices;

        Builder(long slices) {
            this.slices = slices;
        }

        /** A node that sends only what it has received, and takes all that comes. */
        int node(int rank) {
            return node(rank, 0, Integer.MAX_VALUE);
        }

        int node(int rank, int lead, int slots) {
            nodes.add(new Node(rank, lead, slots));
            return nodes.size() - 1;
        }

        /** The bytes are those of all its slices together. */
        void transfer(int from, int to, Medium medium, int sender, int receiver, int connection, double bytes) {
            long sliceBytes = Math.max(1, Math.round(bytes / slices));
            transfers.add(new Transfer(from, to, medium, sender, receiver, connection, sliceBytes));
        }

        Schedule build() {
            return new Schedule(nodes, transfers, slices);
        }
    }
}
