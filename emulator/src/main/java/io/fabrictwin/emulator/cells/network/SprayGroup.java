package io.fabrictwin.emulator.cells.network;

import java.util.Arrays;
import java.util.SplittableRandom;

/** The links that lead from one node toward a leaf, and the share of the traffic that each is to take. */
public final class SprayGroup {
    /** Chips reshuffle their order now and then, so that no periodic traffic keeps landing on the same links. */
    private static final int PASSES_PER_SHUFFLE = 8;

    public final Link[] links;
    public final int[] linkIds;
    public final double[] shares;

    private final SplittableRandom random;
    private final boolean even;
    private final int count;
    private final Link[] order;
    private final double[] used;
    private int cursor;
    private int passes;

    SprayGroup(Link[] links, double[] weights, SplittableRandom random) {
        this.links = links;
        linkIds = Arrays.stream(links).mapToInt(link -> link.id).toArray();
        this.random = random;
        count = links.length;
        double total = Arrays.stream(weights).sum();
        shares = Arrays.stream(weights).map(weight -> weight / total).toArray();
        even = Arrays.stream(weights).allMatch(weight -> weight == weights[0]);
        order = links.clone();
        used = random.doubles(even ? 0 : links.length).toArray();
        shuffle();
    }

    public boolean isEmpty() {
        return count == 0;
    }

    public Link next(int bytes) {
        if (!even) {
            return furthestBehind(bytes);
        }
        if (count <= 2) {
            // A pair is never shuffled:  reversing it would only put two cells in a row on one link.
            cursor ^= count - 1;
            return order[cursor ^ (count - 1)];
        }
        if (cursor == count) {
            cursor = 0;
            if (++passes % PASSES_PER_SHUFFLE == 0) {
                shuffle();
            }
        }
        return order[cursor++];
    }

    private Link furthestBehind(int bytes) {
        int least = 0;
        for (int i = 1; i < used.length; i++) {
            if (used[i] < used[least]) {
                least = i;
            }
        }
        used[least] += bytes / shares[least];
        return links[least];
    }

    private void shuffle() {

        for (int i = order.length > 2 ? order.length - 1 : 0; i > 0; i--) {
            int other = random.nextInt(i + 1);
            Link moved = order[i];
            order[i] = order[other];
            order[other] = moved;
        }
    }
}
