package io.fabrictwin.emulator.scenario;

import java.util.Locale;

/** Who sends what to whom. For collectives, the size is the whole buffer, as in NCCL's tests. */
public enum Workload {
    /** Each port sends the size to the port at the same place on the job's next leaf. */
    PERMUTATION,
    /** Every other port sends the size to the first. */
    INCAST,
    ALL_REDUCE,
    ALL_GATHER,
    REDUCE_SCATTER,
    ALL_TO_ALL,
    /** The first rank's buffer passes along a chain of all the others. */
    BROADCAST;

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Whether switches could add its data up. */
    public boolean reduces() {
        return this == ALL_REDUCE || this == REDUCE_SCATTER;
    }

    /** Bus bandwidth is this factor times size over time, as NCCL defines it. */
    public double busFactor(int ranks) {
        return switch (this) {
            case PERMUTATION, BROADCAST -> 1;
            case INCAST -> ranks - 1;
            case ALL_REDUCE -> 2.0 * (ranks - 1) / ranks;
            case ALL_GATHER, REDUCE_SCATTER, ALL_TO_ALL -> (ranks - 1.0) / ranks;
        };
    }
}
