package io.fabrictwin.app.whatif;

/** One way to fill in what counters do not show. The first two give a figure's value, and all give its band. */
enum Variant {
    /** The jobs' bursts are spread over their periods. */
    STAGGERED,
    /** They all begin at once. */
    TOGETHER,
    /** A burst is many small collectives, each of which waits for the last. */
    SMALL_MESSAGES,
    /** A port takes its destinations one after another, so that all of a leaf's serve their own leaf at once. */
    IN_TURN,
    /** Jobs that are only guessed to be rings are all-to-alls. */
    OTHER_GUESS,
    /** Rings are all-gathers, which switches cannot reduce. */
    NOTHING_TO_REDUCE
}
