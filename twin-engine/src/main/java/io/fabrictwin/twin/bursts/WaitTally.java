package io.fabrictwin.twin.bursts;

/** Bytes by the log of their wait. Dividing waits by a scale is then a subtraction of bins. */
final class WaitTally {
    private static final double PER_LOG = 128 / Math.log(2);
    private static final int BELOW_ONE = 12 * 128;
    private static final int NO_WAIT = -1_000_000;

    private final double[] bytes = new double[BELOW_ONE + 8 * 128];
    private double total;

    static int bin(double wait) {
        return wait < 1e-8 ? NO_WAIT : (int) Math.round(Math.log(wait) * PER_LOG);
    }

    void add(int bin, double weight) {
        bytes[Math.max(0, Math.min(bytes.length - 1, bin + BELOW_ONE))] += weight;
        total += weight;
    }

    WaitCurve curve() {
        double[] waits = new double[WaitCurve.KNOTS];
        int bin = 0;
        double seen = bytes[0];
        for (int knot = 0; knot < waits.length; knot++) {
            double wanted = total * Math.max(1e-4, Math.min(1 - 1e-4, WaitCurve.level(knot)));
            while (seen < wanted && bin < bytes.length - 1) {
                seen += bytes[++bin];
            }
            waits[knot] = bin == 0 ? 0 : Math.exp((bin - BELOW_ONE) / PER_LOG);
        }
        return new WaitCurve(waits);
    }
}
