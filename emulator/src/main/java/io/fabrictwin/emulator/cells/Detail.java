package io.fabrictwin.emulator.cells;

/** How finely a scheduled fabric is simulated. The other transports always move whole packets. */
public enum Detail {
    /** Every cell, on its own link. */
    CELL,
    /** What a credit releases moves as one, spread over the links like a fluid. */
    CREDIT
}
