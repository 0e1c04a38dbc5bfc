package io.fabrictwin.twin.links;

import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * What the third stage needs to know of a port or a link's end. Times are by the collector's clock, and 0 is never.
 *
 * @param hasStatus whether the device says if it is up; otherwise its state is inferred from its counters
 * @param sinceNs the first instant at which it is known to have been in this state
 * @param aliveNs the last instant at which it is known to have worked
 * @param stillSinceNs since when it has carried nothing; 0 where it carries traffic, or has no counters
 * @param lagNs how old its status may be when it is reported
 * @param flaps how far its own count of falls rose in this window; -1 where it keeps none
 * @param falls how often it was seen to go down in this window
 * @param cellsPerS both ways together, when it was last up
 */
public record EndStatus(
        EndState state,
        boolean hasStatus,
        long sinceNs,
        long aliveNs,
        long stillSinceNs,
        long lagNs,
        int flaps,
        int falls,
        long cellsPerS,
        @Nullable Decay decay) {

    public static final EndStatus UNSEEN = new EndStatus(EndState.UNKNOWN, false, 0, 0, 0, 0, -1, 0, 0, null);

    public boolean hasWorked() {
        return aliveNs != 0;
    }

    /** Whether it has no status, and carried nothing in its last sample. */
    public boolean isQuiet() {
        return !hasStatus && stillSinceNs != 0;
    }

    public EndStatus stalled() {
        return new EndStatus(
                EndState.STALLED, false, stillSinceNs, aliveNs, stillSinceNs, lagNs, flaps, falls, cellsPerS, decay);
    }

    /** Times are written as ages at the given instant, which is shorter. */
    public void write(Encoder out, long nowNs) {
        out.choice(state).flag(hasStatus).number(age(sinceNs, nowNs)).number(age(aliveNs, nowNs));
        out.number(age(stillSinceNs, nowNs))
                .number(lagNs)
                .number(flaps)
                .number(falls)
                .number(cellsPerS);
        Decay.write(decay, out);
    }

    public static EndStatus read(Decoder in, long nowNs) {
        return new EndStatus(
                in.choice(EndState.ALL),
                in.flag(),
                time(in.number(), nowNs),
                time(in.number(), nowNs),
                time(in.number(), nowNs),
                in.number(),
                in.integer(),
                in.integer(),
                in.number(),
                Decay.read(in));
    }

    private static long age(long timeNs, long nowNs) {
        return timeNs == 0 ? -1 : nowNs - timeNs;
    }

    private static long time(long age, long nowNs) {
        return age == -1 ? 0 : nowNs - age;
    }
}
