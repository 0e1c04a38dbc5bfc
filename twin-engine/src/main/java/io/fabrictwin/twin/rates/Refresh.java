package io.fabrictwin.twin.rates;

/**
 * Learns whether a device refreshes a table's counters more slowly than it is sampled. Then whole samples repeat, and
 * the counters all move together at even intervals: the count of samples from one move to the next varies by at most
 * one. An idle spell breaks that rhythm.
 */
final class Refresh {
    /** Moves that must keep the rhythm, and samples that must have repeated among them, before it is believed. */
    private static final int PROOF = 3;

    private static final int MAX_MOVES = 64;
    /** No device is taken to refresh more slowly than this. */
    private static final long MAX_INTERVAL_NS = 65_000_000_000L;

    private long movedNs;
    private int stillSamples;
    private int fewestStill;
    private int mostStill;
    private int moves;
    private int repeats;
    private int cleanMoves;
    private double intervalNs;

    /** Takes a sample of the table, and returns whether it only repeats the last refresh. */
    boolean sample(boolean moved, long arrivalNs) {
        if (!moved) {
            stillSamples = Math.min(stillSamples + 1, 1 << 20);
            return isSlow() && stillSamples <= fewestStill + 1;
        }
        long sinceNs = arrivalNs - movedNs;
        boolean inRhythm = stillSamples <= fewestStill + 1 && stillSamples >= mostStill - 1;
        if (moves == 0 || !inRhythm || sinceNs > MAX_INTERVAL_NS) {
            moves = 0;
            repeats = 0;
            fewestStill = stillSamples;
            mostStill = stillSamples;
        }
        if (movedNs != 0 && sinceNs <= MAX_INTERVAL_NS) {
            moves = Math.min(moves + 1, MAX_MOVES);
            repeats = Math.min(repeats + stillSamples, MAX_MOVES);
            fewestStill = Math.min(fewestStill, stillSamples);
            mostStill = Math.max(mostStill, stillSamples);
            intervalNs += (sinceNs - intervalNs) / moves;
            // A refresh that is slower than the sampling keeps repeating samples; chance lulls are forgotten.
            repeats = stillSamples == 0 && ++cleanMoves > MAX_MOVES / 8 ? 0 : repeats;
            cleanMoves = stillSamples == 0 ? Math.min(cleanMoves, MAX_MOVES) : 0;
        }
        movedNs = arrivalNs;
        stillSamples = 0;
        return false;
    }

    /** The time between refreshes, or 0 where every sample is new. */
    long intervalNs() {
        return isSlow() ? (long) intervalNs : 0;
    }

    /** When the counters last moved, by the collector's clock; 0 where they never have. */
    long movedNs() {
        return movedNs;
    }

    private boolean isSlow() {
        return moves >= PROOF && repeats >= PROOF;
    }
}
