package io.fabrictwin.twin.links;

import java.util.Arrays;
import java.util.List;

/**
 * How evenly one device's links carried a window's cells. A leaf sprays over all its links, and an element over those
 * that lead to the same device. Siblings are read at one instant, so no clock comes into it.
 */
final class SprayShares {
    /** With fewer cells than this on its siblings, a link may have carried none by chance. */
    private static final double FEWEST_CELLS = 1000;

    private final CellCounts[] flows;
    private final double[] usual;
    private final boolean[] parallelBusy;
    private final boolean idle;
    private final boolean mostHum;

    /**
     * Compares the flows.
     *
     * @param bundles the rows that lead to each peer
     * @param humming how many of the links corrected errors
     */
    SprayShares(CellCounts[] flows, List<int[]> bundles, boolean isLeaf, int humming) {
        this.flows = flows;
        idle = Arrays.stream(flows).noneMatch(flow -> flow.cells() > 0);
        mostHum = isLeaf && 2 * humming >= flows.length;
        usual = new double[flows.length];
        parallelBusy = new boolean[flows.length];
        Arrays.fill(usual, Double.NaN);
        for (int[] bundle : bundles) {
            double cells = bundle.length > 1 ? median(bundle) : Double.NaN;
            for (int row : bundle) {
                usual[row] = cells;
                parallelBusy[row] = cells >= FEWEST_CELLS;
            }
        }
        if (isLeaf && flows.length > 1) {
            int[] all = new int[flows.length];
            Arrays.setAll(all, row -> row);
            Arrays.fill(usual, median(all));
        }
    }

    /** 1 for an even share; NaN where there is nothing to compare with. */
    double share(int row) {
        return usual[row] >= FEWEST_CELLS ? flows[row].cells() / usual[row] : Double.NaN;
    }

    /** What a link's sample says beside its siblings'. */
    enum Verdict {
        NOTHING,
        /** It carried nothing while its siblings were sprayed. */
        MISSED,
        /** It carried nothing while a link to the same device was busy. */
        MISSED_ALONE,
        /** No link carried anything, and this one corrected errors, so it has a signal. */
        HUMMING,
        /** No link of a leaf carried anything, and most corrected errors, but not this one. */
        HUSHED
    }

    Verdict verdict(int row, double corrected) {
        if (flows[row].cells() != 0) {
            return Verdict.NOTHING;
        }
        if (idle) {
            return corrected > 0 ? Verdict.HUMMING : corrected == 0 && mostHum ? Verdict.HUSHED : Verdict.NOTHING;
        }
        return parallelBusy[row] ? Verdict.MISSED_ALONE : share(row) == 0 ? Verdict.MISSED : Verdict.NOTHING;
    }

    /** The upper median of the links that carried anything. */
    private double median(int[] rows) {
        double[] cells = new double[rows.length];
        int count = 0;
        for (int row : rows) {
            if (flows[row].cells() > 0) {
                cells[count++] = flows[row].cells();
            }
        }
        Arrays.sort(cells, 0, count);
        return count == 0 ? Double.NaN : cells[count / 2];
    }
}
