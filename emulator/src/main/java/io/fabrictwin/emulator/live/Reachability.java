package io.fabrictwin.emulator.live;

/** What a client of a device finds, from the best to the worst. */
public enum Reachability {
    ANSWERING,
    /** It forwards traffic, and reports nothing. */
    SILENT,
    DOWN
}
