package io.fabrictwin.emulator.cells.jobs;

/**
 * Runs only part of each long collective. Two such runs, one half as long as the other, give a collective's pace and its
 * fixed delay, and so its whole time.
 *
 * @param share of each collective that the longer of the two runs keeps, where that is enough to show its pace
 * @param halved whether this is the shorter of the two
 */
public record Shortening(double share, boolean halved) {
    public static final Shortening NONE = new Shortening(1, false);

    /** The least that the longer run keeps of a port's bytes, and of a slice's packets. */
    private static final double LEAST_PORT_BYTES = 8 << 20;

    private static final int LEAST_PACKETS = 4;

    /** The slices that show the pace of a ring, and of a tree or a chain, whose pipeline must fill first. */
    private static final int RING_SLICES = 8;

    private static final int PIPELINE_SLICES = 256;

    /** What is left of one collective: so many slices or rounds, each scaled by a factor. Together, a share of it. */
    record Cut(long slices, double sliceFactor, double share) {
        long bytes(long sliceBytes) {
            return sliceFactor == 1 ? sliceBytes : Math.max(1, Math.round(sliceBytes * sliceFactor));
        }
    }

    /** Compute gaps shrink too, so that jobs overlap as much as they did. */
    public long scale(long ns) {
        return share == 1 ? ns : (long) (ns * share / (halved ? 2 : 1));
    }

    /**
     * Drops slices where there are many, and otherwise makes them smaller. A ring waits for each slice before it sends the
     * next, so its pace depends on their size, and they stay whole if any are dropped.
     */
    Cut cut(long slices, boolean ring, double slicePackets, double portBytes) {
        int leastSlices = ring ? RING_SLICES : PIPELINE_SLICES;
        boolean dropsSlices = slices >= 2L * leastSlices;
        double leastFactor = ring && dropsSlices ? 1 : Math.min(1, LEAST_PACKETS / slicePackets);
        double least = dropsSlices ? leastFactor * leastSlices / slices : leastFactor;
        double kept = Math.max(share, Math.max(least, LEAST_PORT_BYTES / portBytes));
        if (kept > 0.5) {
            return new Cut(slices, 1, 1);
        }
        int halves = halved ? 1 : 2;
        if (!dropsSlices) {
            return new Cut(slices, halves * kept / 2, halves * kept / 2);
        }
        long keptSlices = halves * Math.max(leastSlices / 2, Math.round(slices * kept / 2));
        double factor = ring ? 1 : Math.min(1, kept * slices / leastSlices);
        return new Cut(keptSlices, factor, factor * keptSlices / slices);
    }
}
