package io.fabrictwin.twin.latency;

/** How far a packet travels. */
public enum Route {
    WITHIN_LEAF,
    /** Through an element that both leaves are cabled to. */
    ONE_STAGE,
    /** Between leaves that have no element in common. */
    TWO_STAGES
}
