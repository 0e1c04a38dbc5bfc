package io.fabrictwin.twin.links;

/**
 * Finds silent loss on a link that has a parallel one: it receives less than they do, though its peer sent it as much.
 * A CUSUM of that shortfall, in units of its own noise.
 */
final class ParallelLinkLossDetector {
    private static final int WARM_SAMPLES = 4;
    private static final int MEMORY_SAMPLES = 64;
    private static final double LEAST_NOISE = 5e-5;
    /** No sample counts for more than this, so that one disturbed sample raises nothing. */
    private static final double MOST_SCORE = 4;

    private static final double ALARM = 11;

    private int samples;
    private double last;
    private double variance;
    private double sum;
    private boolean alarmed;

    /**
     * Takes a sample.
     *
     * @param shortfall the share of its cells that the link lacks
     * @param cells what each of the parallel links received
     */
    void add(double shortfall, double cells) {
        // Spraying is no rougher than chance; what is left over is learned from one sample to the next.
        double chance = 2 / cells;
        double noise = Math.max(chance, variance * (1 + 8.0 / Math.max(1, samples))) + LEAST_NOISE * LEAST_NOISE;
        if (samples > WARM_SAMPLES) {
            double score = Math.max(-MOST_SCORE, Math.min(MOST_SCORE, shortfall / Math.sqrt(noise)));
            sum = Math.max(0, Math.min(ALARM + 1, sum + score - 1));
            alarmed = sum >= ALARM || (alarmed && sum > 0);
        }
        if (samples > 0) {
            double step = (shortfall - last) * (shortfall - last) / 2;
            variance += ((samples > WARM_SAMPLES ? Math.min(step, 9 * noise) : step) - variance) / samples;
        }
        last = shortfall;
        samples = Math.min(samples + 1, MEMORY_SAMPLES);
    }

    boolean isSuspect() {
        return sum > 0;
    }

    boolean isAlarmed() {
        return alarmed;
    }
}
