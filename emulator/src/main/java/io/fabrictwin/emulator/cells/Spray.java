package io.fabrictwin.emulator.cells;

import java.util.Arrays;
import java.util.SplittableRandom;

/** The channels that lead from one node toward a leaf, and the share of the traffic that each is to take. */
final class Spray {
    /** Chips reshuffle their order now and then, so that no periodic traffic keeps landing on the same links. */
    private static final int PASSES_PER_SHUFFLE = 8;

    final Channel[] channels;
    final double[] shares;

    private final SplittableRandom random;
    private final boolean even;
    private final int count;
    private final Channel[] order;
    private final double[] used;
    private int cursor;
    private int passes;

    Spray(Channel[] channels, double[] weights, SplittableRandom random) {
        this.channels = channels;
        this.random = random;
        count = channels.length;
        double total = Arrays.stream(weights).sum();
        shares = Arrays.stream(weights).map(weight -> weight / total).toArray();
        even = Arrays.stream(weights).allMatch(weight -> weight == weights[0]);
        order = channels.clone();
        used = random.doubles(even ? 0 : channels.length).toArray();
        shuffle();
    }

    boolean isEmpty() {
        return count == 0;
    }

    Channel next(int bytes) {
        if (!even) {
            return furthestBehind(bytes);
        }
        if (cursor == count) {
            cursor = 0;
            if (++passes % PASSES_PER_SHUFFLE == 0) {
                shuffle();
            }
        }
        return order[cursor++];
    }

    private Channel furthestBehind(int bytes) {
        int least = 0;
        for (int i = 1; i < used.length; i++) {
            if (used[i] < used[least]) {
                least = i;
            }
        }
        used[least] += bytes / shares[least];
        return channels[least];
    }

    private void shuffle() {
        // Reversing a pair would only put two cells in a row on one link.
        for (int i = order.length > 2 ? order.length - 1 : 0; i > 0; i--) {
            int other = random.nextInt(i + 1);
            Channel moved = order[i];
            order[i] = order[other];
            order[other] = moved;
        }
    }
}
