package io.fabrictwin.twin.cabling;

/**
 * One way in which the fabric differs from its plan, or is not known to match it.
 *
 * @param subject a port or a link end as {@code device|link}; for an uneven pair, its first device
 * @param peer what the plan puts at the other end; empty for an unplanned cable
 * @param detail what was seen, and what to do about it
 */
public record CablingFinding(Kind kind, String subject, String peer, String detail) {

    /** In the order that an operator should work through them. */
    public enum Kind {
        /** Two cables have each other's ends. */
        SWAPPED,
        /** A live cable leads somewhere else than planned, and it is no simple swap. */
        WRONG_PEER,
        WRONG_SPEED,
        /** A planned cable is down, or its port does not exist. */
        MISSING,
        /** A live cable between two ends that the plan does not use. */
        UNPLANNED,
        /** Two devices are joined by more or fewer live cables than planned. */
        UNEVEN,
        /** Nothing says where a planned cable leads. */
        UNSEEN;

        /** Whether a live cable is wrong in itself. A cable that is down is a link fault, and has its own incident. */
        public boolean isMiscabled() {
            return this == SWAPPED || this == WRONG_PEER || this == WRONG_SPEED || this == UNPLANNED;
        }
    }
}
