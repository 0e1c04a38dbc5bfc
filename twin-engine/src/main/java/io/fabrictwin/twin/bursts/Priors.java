package io.fabrictwin.twin.bursts;

import java.util.ArrayList;
import java.util.List;

/** The patterns that are tried: an even cover of how senders may behave, by a sequence that is the same on every run. */
final class Priors {
    private static final int GENERAL = 200;
    private static final int COLLECTIVE = 100;
    private static final int MOST_PIECES = 96;
    private static final int[] PIECES = {1, 1, 1, 1, 2, 2, 4, 8};
    private static final int[] COLLECTIVE_PIECES = {2, 4, 4, 8, 16};

    private Priors() {}

    /** Senders that start together, staggered, or scattered over a long time. */
    static List<BurstPattern> general(PortShape shape) {
        List<BurstPattern> patterns = new ArrayList<>();
        for (int index = 1; index <= GENERAL; index++) {
            double family = halton(index, 2);
            double span = family < 0.28
                    ? logBetween(0.003, 0.1, family / 0.28)
                    : family < 0.84
                            ? logBetween(0.1, 2, (family - 0.28) / 0.56)
                            : logBetween(2, 12, (family - 0.84) / 0.16);
            patterns.add(pattern(index, shape, PIECES, span, false, 1));
        }
        return patterns;
    }

    /**
     * Senders that have many destinations and send back to back: in random order, in turn, or to all at once.
     *
     * @param senderBusy how long one of them sends, over how long the port needs for the burst
     */
    static List<BurstPattern> collective(PortShape shape, double senderBusy) {
        List<BurstPattern> patterns = new ArrayList<>();
        for (int index = 1; index <= COLLECTIVE; index++) {
            double family = halton(index, 2);
            // Turns are of equal length, so they go only with ports that are equally busy.
            if (family < (senderBusy == 1 ? 0.5 : 0.8)) {
                double span = senderBusy * logBetween(0.9, 1.3, Math.pow(halton(index, 13), 1.5));
                patterns.add(pattern(index, shape, COLLECTIVE_PIECES, span, false, 1));
            } else if (family < 0.8) {
                patterns.add(
                        pattern(index, shape, COLLECTIVE_PIECES, logBetween(0.02, 0.5, (family - 0.5) / 0.3), true, 1));
            } else {
                double pace = Math.min(1, (1 + 0.1 * halton(index, 13)) / senderBusy / shape.queues());
                patterns.add(pattern(
                        index, shape, new int[] {1}, logBetween(0.003, 0.3, (family - 0.8) / 0.2), false, pace));
            }
        }
        return patterns;
    }

    private static BurstPattern pattern(
            int index, PortShape shape, int[] pieces, double span, boolean inTurn, double pace) {
        double pause = halton(index, 11);
        return new BurstPattern(
                Math.min(pieces[(int) (halton(index, 3) * pieces.length)], MOST_PIECES / shape.queues()),
                span,
                inTurn,
                pace,
                halton(index, 5) < 0.5 ? 0 : spread(2 * halton(index, 5) - 1, 0.3),
                spread(halton(index, 7), 0.7),
                shape.paused() && pause < 0.85 ? 0.02 + 1.2 * pause : Double.POSITIVE_INFINITY);
    }

    /** Most jobs repeat their sizes exactly, or nearly; the others have anything up to a heavy tail. */
    private static double spread(double draw, double regularShare) {
        return draw < regularShare
                ? logBetween(0.003, 0.08, draw / regularShare)
                : logBetween(0.12, 1.5, (draw - regularShare) / (1 - regularShare));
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
