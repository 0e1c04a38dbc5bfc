package io.fabrictwin.twin.bursts;

import java.util.ArrayList;
import java.util.List;

/**
 * One guess at how a burst reaches a port. It has no units: a burst is one byte on average, and the port sends one byte
 * in one unit of time.
 *
 * @param pieces how many messages each VOQ receives in a burst
 * @param span the time over which the messages start, at random
 * @param inTurn whether each message has a slot of its own, VOQ after VOQ, which the span only delays
 * @param pace the rate at which a message arrives; 1 is line rate, and less is a sender that interleaves its messages
 * @param pieceSpread the standard deviation of the log of a message's size
 * @param burstSpread the same of a whole burst's size
 * @param pauseAt the share of its natural peak at which a VOQ pauses its senders; infinite where it never does
 */
public record BurstPattern(
        int pieces, double span, boolean inTurn, double pace, double pieceSpread, double burstSpread, double pauseAt) {

    private static final int CANDIDATES = 320;
    private static final int MOST_PIECES = 96;
    private static final int[] PIECES = {1, 1, 1, 1, 2, 4, 4, 8};
    private static final int[] COLLECTIVE_PIECES = {1, 2, 4, 4, 8, 16};

    /** The prior: an even cover of tight, staggered, back-to-back, scattered, interleaved and rotating senders. */
    static List<BurstPattern> candidates(int queues, boolean paused) {
        List<BurstPattern> patterns = new ArrayList<>();
        for (int i = 1; i <= CANDIDATES; i++) {
            patterns.add(candidate(i, queues, paused));
        }
        return patterns;
    }

    /** Whether each sender spreads its messages over the whole burst, and so sends none at line rate. */
    public boolean interleaved() {
        return pace < 1;
    }

    private static BurstPattern candidate(int index, int queues, boolean paused) {
        double family = halton(index, 2);
        double count = halton(index, 3);
        int pieces = PIECES[(int) (count * PIECES.length)];
        double pace = 1;
        double span;
        boolean inTurn = family >= 0.86;
        if (family < 0.16) {
            span = logBetween(0.003, 0.1, family / 0.16);
        } else if (family < 0.5) {
            span = logBetween(0.1, 2, (family - 0.16) / 0.34);
        } else if (family < 0.68) {
            span = logBetween(0.85, 1.15, (family - 0.5) / 0.18);
            pieces = COLLECTIVE_PIECES[(int) (count * COLLECTIVE_PIECES.length)];
        } else if (family < 0.78) {
            span = logBetween(2, 12, (family - 0.68) / 0.1);
        } else if (!inTurn) {
            span = logBetween(0.003, 0.3, count);
            pieces = 1;
            pace = Math.min(1, (1 + logBetween(0.01, 2, (family - 0.78) / 0.08)) / queues);
        } else {
            span = logBetween(0.02, 0.8, (family - 0.86) / 0.14);
            pieces = COLLECTIVE_PIECES[(int) (count * COLLECTIVE_PIECES.length)];
        }
        double pause = halton(index, 11);
        return new BurstPattern(
                Math.max(1, Math.min(pieces, MOST_PIECES / queues)),
                span,
                inTurn,
                pace,
                spread(halton(index, 5), 0.6),
                spread(halton(index, 7), 0.7),
                paused && pause < 0.85 ? 0.02 + 1.2 * pause : Double.POSITIVE_INFINITY);
    }

    /** Most jobs repeat their sizes almost exactly; the others have anything up to a heavy tail. */
    private static double spread(double draw, double regularShare) {
        return draw < regularShare
                ? logBetween(0.003, 0.08, draw / regularShare)
                : logBetween(0.1, 1.5, (draw - regularShare) / (1 - regularShare));
    }

    private static double logBetween(double from, double to, double share) {
        return from * StrictMath.pow(to / from, share);
    }

    private static double halton(int index, int base) {
        double value = 0;
        double digit = 1;
        for (int rest = index; rest > 0; rest /= base) {
            digit /= base;
            value += digit * (rest % base);
        }
        return value;
    }
}
