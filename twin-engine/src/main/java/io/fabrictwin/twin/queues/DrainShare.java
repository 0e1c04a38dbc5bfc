package io.fabrictwin.twin.queues;

import io.fabrictwin.twin.latency.EstimateBound;

/**
 * The share of its line rate at which a port drains while something unmeasured holds it back. Where pause frames are
 * counted and not timed, this comes from depth samples: a port at load {@code r} that drains at share {@code u} has a queue
 * for {@code r / u} of the time.
 */
record DrainShare(double value, double low, double high) {
    static final DrainShare FULL = new DrainShare(1, 1, 1);

    private static final int STEPS = 48;

    /** Steps whose weights cannot differ by this share get the same one. */
    private static final double ALIKE = 0.05;

    /** Samples of one job's bursts are not quite independent, and the rate is not quite steady. */
    private static final double SAMPLE_WORTH = 0.7;

    /**
     * @param least the lowest share that the port's own bytes and pause frames allow
     * @param likelySlight whether shares near 1 are the more likely, as where nothing says that the port is held back
     * @param load the mean load over the samples
     * @param busy how many of the samples found a queue
     */
    static DrainShare infer(double least, boolean likelySlight, double load, double busy, double samples) {
        double[] shares = new double[STEPS];
        double[] weights = new double[STEPS];
        double total = 0;
        double weighed = -1;
        double weight = 1;
        for (int step = 0; step < STEPS; step++) {
            double shortfall = 1 - (step + 0.5) / STEPS;
            shares[step] = 1 - (1 - least) * (likelySlight ? shortfall * shortfall * shortfall : shortfall);
            double queued = Math.max(0.001, Math.min(0.995, load / shares[step]));
            // Neighbouring steps often differ by next to nothing, and the logarithms are most of the cost.
            if (Math.abs(queued - weighed) * samples >= ALIKE * queued * (1 - queued)) {
                weighed = queued;
                weight = Math.exp(SAMPLE_WORTH * (busy * Math.log(queued) + (samples - busy) * Math.log(1 - queued)));
            }
            weights[step] = weight;
            total += weights[step];
        }
        return new DrainShare(
                quantile(shares, weights, 0.5 * total),
                quantile(shares, weights, 0.04 * total),
                quantile(shares, weights, 0.96 * total));
    }

    /** A port either sends or is paused while it has a queue. Its host may also pause it while it has none. */
    static DrainShare timed(double load, double pausedShare) {
        double share = Math.max(1e-3, load / (load + pausedShare));
        return new DrainShare(share, 0.97 * share, Math.min(1, 1.1 * share));
    }

    /** The share that gives that side of the wait: the high wait comes from the low share. */
    double forWait(EstimateBound side) {
        return switch (side) {
            case VALUE -> value;
            case LOW -> high;
            case HIGH -> low;
        };
    }

    private static double quantile(double[] shares, double[] weights, double wanted) {
        int step = 0;
        for (double seen = weights[0]; seen < wanted && step < STEPS - 1; seen += weights[step]) {
            step++;
        }
        return shares[step];
    }
}
