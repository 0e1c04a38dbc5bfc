package io.fabrictwin.twin.whatif;

import java.util.List;

/** A set of links that some traffic must cross. {@code other} is the receiving leaf of a pair, and else empty. */
record Cut(Kind kind, String leaf, String other) {

    enum Kind {
        UP,
        DOWN,
        PAIR,
        /** From a leaf to whichever other it has least in common with, for traffic whose destination is not known. */
        WORST_PAIR,
        POD_UP,
        POD_DOWN
    }

    static Cut of(Kind kind, String leaf) {
        return new Cut(kind, leaf, "");
    }

    /** {@code busyLeaves} are those that traffic of unknown destination may go to. */
    double capacityBps(Fabric fabric, List<String> busyLeaves) {
        return switch (kind) {
            case UP, DOWN -> fabric.capacity().uplinkBps(leaf);
            case PAIR -> fabric.capacity().betweenBps(leaf, other);
            case WORST_PAIR ->
                busyLeaves.stream()
                        .mapToDouble(far -> fabric.capacity().betweenBps(leaf, far))
                        .min()
                        .orElse(0);
            case POD_UP, POD_DOWN -> fabric.podBps(leaf);
        };
    }
}
