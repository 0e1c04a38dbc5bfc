package io.fabrictwin.emulator.live;

/** What a client of a device finds. */
public enum Reachability {
    ANSWERING,
    /** It forwards traffic, and reports nothing. */
    SILENT,
    DOWN
}
