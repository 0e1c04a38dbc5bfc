package io.fabrictwin.twin.whatif;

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
}
