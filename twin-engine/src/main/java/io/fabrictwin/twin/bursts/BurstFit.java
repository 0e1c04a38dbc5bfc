package io.fabrictwin.twin.bursts;

import io.fabrictwin.twin.bursts.BurstEvidence.Mean;
import java.util.ArrayList;
import java.util.List;

/**
 * The patterns that explain a port's counters, each drawn in proportion to how well it does. Every comparison has a
 * tolerance and heavy tails, since no pattern is the truth: evidence that fits none widens the band.
 */
public final class BurstFit {
    private static final int DRAWS = 40;

    /** The share of bytes that come outside the bursts and meet no queue, and how likely each share is. */
    private static final double[] CALM = {0, 0.3, 0.6, 0.85};

    private static final double[] CALM_PRIOR = {0.92, 0.04, 0.025, 0.015};

    /** The variance of a burst's position in a window that ends at random, three times over for a difference of two. */
    private static final double STEP_VARIANCE = 0.5;

    /**
     * One explanation.
     *
     * @param calm the share of bytes that meet no queue
     * @param bursts how many bursts a window holds
     * @param waits each byte's wait, over its VOQ's fair-share drain time
     */
    public record Draw(BurstPattern pattern, double calm, double bursts, WaitCurve waits) {}

    private final List<Draw> draws;

    private BurstFit(List<Draw> draws) {
        this.draws = draws;
    }

    public static BurstFit of(PortShape shape, BurstEvidence evidence) {
        return of(shape, evidence, Double.NaN);
    }

    /** {@code knownBursts} is the number of bursts a window where other evidence gives it, else NaN. */
    public static BurstFit of(PortShape shape, BurstEvidence evidence, double knownBursts) {
        List<PlayedPattern> library = PatternLibrary.of(shape);
        double[] doublings = new double[library.size() * CALM.length];
        double[] weights = new double[doublings.length];
        double senderBusy = evidence.senderBusy();
        for (int calm = 0; calm < CALM.length; calm++) {
            double logPeakPerByte = evidence.logPeakPerByte() - Math.log(1 - CALM[calm]);
            for (int pattern = 0; pattern < library.size(); pattern++) {
                PlayedPattern played = library.get(pattern);
                int i = calm * library.size() + pattern;
                doublings[i] = played.doublingsFor(logPeakPerByte);
                weights[i] = CALM_PRIOR[calm]
                        * prior(played.pattern, evidence.feeders(), senderBusy, evidence.load() * shape.drainShare())
                        * likelihood(played, CALM[calm], doublings[i], evidence, knownBursts);
            }
        }
        List<Draw> draws = new ArrayList<>();
        double stride = PlayedPattern.sum(weights) / DRAWS;
        double next = stride / 2;
        double seen = 0;
        for (int i = 0; i < weights.length; i++) {
            for (seen += weights[i]; next < seen && draws.size() < DRAWS; next += stride) {
                PlayedPattern played = library.get(i % library.size());
                double calm = CALM[i / library.size()];
                WaitCurve waits = played.footprint(doublings[i]).waits().withCalm(calm);
                draws.add(new Draw(played.pattern, calm, bursts(doublings[i]), waits));
            }
        }
        return new BurstFit(List.copyOf(draws));
    }

    /** Equally likely explanations; a likely one is there several times. */
    public List<Draw> draws() {
        return draws;
    }

    /** Each byte's wait, over its VOQ's fair-share drain time. */
    public WaitBand waits() {
        return WaitBand.across(draws.stream().map(Draw::waits).toList());
    }

    /** How many times over a VOQ would have filled, had it not paused its senders: the median, the least and the most. */
    public double[] refills() {
        double[] refills = draws.stream()
                .mapToDouble(draw -> Math.max(1, 1 / draw.pattern().pauseAt()))
                .sorted()
                .toArray();
        return new double[] {refills[refills.length / 2], refills[0], refills[refills.length - 1]};
    }

    private static double bursts(double doublings) {
        return Math.exp(Math.max(0, doublings) * Math.log(2));
    }

    /** What the senders' own counters say of the pattern, before any watermark is looked at. */
    private static double prior(BurstPattern pattern, double feeders, double senderBusy, double load) {
        // Bursts that overlapped would be one burst.
        double prior = pattern.span() * load > 1.3 ? 0.02 : 1;
        if (feeders > 0) {
            boolean onePieceEach = pattern.pieces() < 1.5 * feeders && feeders < 1.5 * pattern.pieces();
            return prior * (onePieceEach && !pattern.interleaved() && !pattern.inTurn() ? 1 : 0.1);
        }
        // A sender with many destinations reaches each at some point of its own burst, which it sends back to back.
        double stretch = (pattern.inTurn() ? 1 : pattern.span()) / senderBusy;
        if (pattern.interleaved()) {
            return 3 * prior;
        }
        if (stretch > 1.3) {
            return prior;
        }
        return prior * (stretch < 0.75 ? 0.3 : pattern.inTurn() ? 1.5 : 3);
    }

    private static double likelihood(
            PlayedPattern played, double calm, double doublings, BurstEvidence seen, double knownBursts) {
        Footprint footprint = played.footprint(doublings);
        double bursts = bursts(doublings);
        double misfit = doublings < 0 ? tail(doublings * doublings / 0.25) : 1;

        double noise = seen.noise() + square(0.01);
        misfit *= variances(seen.scatterVariance(), square(footprint.peakScatter()), noise, 0.2);
        misfit *= variances(seen.swingVariance(), square(footprint.peakSwing()), noise + square(0.03), 0.3);

        Mean busy = seen.busyShare();
        if (busy.count() > 0) {
            // The root of a count has the same variance whatever its mean.
            double expected = played.busyShare * (1 - calm) * busy.count();
            double gap = 2 * (Math.sqrt(busy.sum() + 0.375) - Math.sqrt(expected + 0.375));
            misfit *= tail(gap * gap / (1 + square(0.15) * (expected + busy.sum()) / 2));
        }
        Mean fullness = seen.fullness();
        if (fullness.count() > 0) {
            misfit *= tail(
                    square(fullness.value() - footprint.fullness()) / (square(0.3) / fullness.count() + square(0.03)));
        }

        double allBursts = bursts / (1 - calm);
        double counted;
        if (Double.isNaN(knownBursts)) {
            double step = STEP_VARIANCE * square((1 - seen.load()) / allBursts) + 2 * played.sizeVariance / allBursts;
            counted = variances(seen.rateStep(), step, square(0.003), 0.35);
        } else {
            counted = tail(logRatioSquared(allBursts, knownBursts) / square(0.25));
        }
        // A collective of many steps makes many bursts and one step in the counters, so this counts for less.
        return (0.05 + 1 / (counted * counted)) / (misfit * misfit * Math.sqrt(misfit));
    }

    /** Compares two variances by the log of their roots, allowing for sampling error and a tolerance. */
    private static double variances(Mean seen, double expected, double floor, double tolerance) {
        if (seen.count() <= 0) {
            return 1;
        }
        double gap = logRatioSquared(Math.sqrt(seen.value() + floor / 2), Math.sqrt(expected + floor));
        return tail(gap / (0.5 / seen.count() + tolerance * tolerance));
    }

    /** Close to the squared log of the ratio, and far cheaper. */
    private static double logRatioSquared(double a, double b) {
        return square(a - b) / (a * b);
    }

    /** Student's t with four degrees of freedom has a density of this to the power of -2.5. */
    private static double tail(double deviationsSquared) {
        return 1 + deviationsSquared / 4;
    }

    private static double square(double value) {
        return value * value;
    }
}
