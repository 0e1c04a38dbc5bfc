package io.fabrictwin.twin.links;

import org.jspecify.annotations.Nullable;

/**
 * What is known of a port or a link's end. Times are by the collector's clock, and 0 is never.
 *
 * @param hasStatus whether the device says if it is up; otherwise its state is inferred from its counters
 * @param shut whether it was shut on purpose
 * @param sinceNs the first instant at which it is known to have been in this state
 * @param aliveNs the last instant at which it is known to have worked
 * @param stillSinceNs since when it has carried nothing; 0 where it carries traffic, or has no counters
 * @param lagNs how old its status may be when it is reported
 * @param flaps how far its own count of falls rose in this window; -1 where it keeps none
 * @param falls how often it was seen to go down in this window
 * @param cellsPerS both ways together, when it was last up
 * @param decay what this window's sample showed
 */
public record EndStatus(
        EndState state,
        boolean hasStatus,
        boolean shut,
        boolean countsErrors,
        long sinceNs,
        long aliveNs,
        long stillSinceNs,
        long lagNs,
        int flaps,
        int falls,
        long cellsPerS,
        @Nullable Degradation decay) {

    public static final EndStatus UNSEEN =
            new EndStatus(EndState.UNKNOWN, false, false, false, 0, 0, 0, 0, -1, 0, 0, null);

    public boolean hasWorked() {
        return aliveNs != 0;
    }

    /** Whether it has no status, and carried nothing in its last sample. */
    public boolean isQuiet() {
        return !hasStatus && stillSinceNs != 0;
    }

    public EndStatus stalled() {
        return new EndStatus(
                EndState.STALLED,
                false,
                shut,
                countsErrors,
                stillSinceNs,
                aliveNs,
                stillSinceNs,
                lagNs,
                flaps,
                falls,
                cellsPerS,
                decay);
    }
}
