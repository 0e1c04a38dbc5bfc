package io.fabrictwin.twin.bursts;

import io.fabrictwin.twin.bursts.BurstEvidence.Mean;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The patterns that explain a port's counters, each drawn in proportion to how well it does. Every comparison has a
 * tolerance and heavy tails, since no pattern is the truth: evidence that fits none widens the band.
 */
public final class BurstFit {
    private static final int DRAWS = 40;

    /** The variance of a burst's position in a window that ends at random, three times over for a difference of two. */
    private static final double STEP_VARIANCE = 0.5;

    /** A collective of many steps makes many bursts and one step in the counters, so a wrong count has this chance. */
    private static final double MISCOUNT = 0.02;

    /** Watermarks can be alike or unlike for reasons that no pattern has, so that counts against one only so far. */
    private static final double MOST_SCATTER_MISFIT = 8;

    /**
     * One explanation.
     *
     * @param bursts how many bursts a window holds
     * @param shrink the pattern's queues times this are the real ones, whose messages are more and smaller
     * @param waits each byte's wait, over its VOQ's fair-share drain time
     */
    public record Draw(BurstPattern pattern, double bursts, double shrink, WaitCurve waits) {}

    private record Hypothesis(PlayedPattern played, double doublings, double shrink, double weight) {
        Draw draw() {
            return new Draw(
                    played.pattern,
                    bursts(doublings),
                    shrink,
                    played.footprint(doublings).waits());
        }
    }

    private final BurstEvidence seen;
    private final double lineLoad;
    private final double knownBursts;
    private final double senderBusy;

    /** The log to base 2 of the bursts a window that the steps in the counters suggest; NaN where they do not. */
    private final double countedDoublings;

    private final List<Draw> draws = new ArrayList<>();
    private double busyShares;

    /**
     * Weighs every pattern against the evidence.
     *
     * @param knownBursts the number of bursts a window, where other evidence gives it; else NaN
     */
    public BurstFit(PortShape shape, BurstEvidence evidence, double knownBursts) {
        seen = evidence;
        lineLoad = evidence.load() * shape.drainShare();
        this.knownBursts = knownBursts;
        senderBusy = evidence.senderBusy();
        double counted = knownBursts > 0
                ? knownBursts
                : Math.sqrt(STEP_VARIANCE / evidence.rateStep().value()) * (1 - evidence.load());
        countedDoublings = evidence.stepsTogether() ? Math.max(0, Math.log(counted) / Math.log(2)) : Double.NaN;
        List<PlayedPattern> library = new ArrayList<>(PatternLibrary.general(shape));
        if (!evidence.dedicated()) {
            library.addAll(PatternLibrary.collective(shape, senderBusy));
        }
        draw(library.stream()
                .map(played -> weigh(played, evidence.logPeakPerByte()))
                .toList());
    }

    /** Equally likely explanations; a likely one is there several times. */
    public List<Draw> draws() {
        return Collections.unmodifiableList(draws);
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

    /** The time for which a VOQ holds anything, over the time that its port needs for the bytes. */
    public double busyShare() {
        return busyShares > 0 ? busyShares / DRAWS : 1;
    }

    private void draw(List<Hypothesis> hypotheses) {
        double total = 0;
        for (Hypothesis hypothesis : hypotheses) {
            total += hypothesis.weight();
        }
        double seenWeight = 0;
        for (Hypothesis hypothesis : hypotheses) {
            seenWeight += hypothesis.weight();
            while (draws.size() < DRAWS && (draws.size() + 0.5) * total < seenWeight * DRAWS) {
                draws.add(hypothesis.draw());
                busyShares += hypothesis.played().busyShare;
            }
        }
        if (draws.isEmpty()) {
            // Counters so absurd that every weight is lost leave the prior.
            for (int draw = 0; draw < DRAWS; draw++) {
                Hypothesis any = hypotheses.get(draw * hypotheses.size() / DRAWS);
                draws.add(new Hypothesis(any.played(), 0, 1, 1).draw());
            }
        }
    }

    /** What the senders' own counters say of the pattern, before any watermark is looked at. */
    private double prior(PlayedPattern played) {
        BurstPattern pattern = played.pattern;
        // Bursts that overlapped would be one burst.
        double prior = pattern.span() * lineLoad > 1.3 ? 0.02 : 1;
        double feeders = seen.feeders();
        if (seen.dedicated()) {
            boolean onePieceEach = pattern.pieces() < 1.5 * feeders && feeders < 1.5 * pattern.pieces();
            return prior * (onePieceEach ? 1 : 0.1);
        }
        if (played.collective && senderBusy > 0.4) {
            boolean tooFew = !pattern.interleaved() && pattern.pieces() < 0.75 * Math.min(4, feeders);
            return prior * (tooFew ? 1 : 4) * (pattern.inTurn() ? 0.4 : 1);
        }
        return prior * (pattern.span() < 0.75 * senderBusy ? 0.5 : 1);
    }

    /** The watermarks over the bytes give the number of bursts; all else is then a test of the pattern. */
    private Hypothesis weigh(PlayedPattern played, double logPeakPerByte) {
        double doublings = played.doublingsFor(logPeakPerByte);
        double shrink = 1;
        double weight = prior(played);
        if (played.isDivisible() && doublings > countedDoublings + 0.5) {
            shrink = Math.exp(logPeakPerByte - played.logPeakPerByte(countedDoublings));
            doublings = countedDoublings;
            weight /= 2;
        }
        double bursts = bursts(doublings);
        double sizeStep = 2 * played.sizeVariance / bursts;
        double counted = knownBursts > 0
                ? tail(logRatioSquared(bursts, knownBursts) / square(0.25))
                : variances(
                        seen.rateStep(),
                        STEP_VARIANCE * square((1 - seen.load()) / bursts) + sizeStep,
                        square(0.003),
                        0.25);
        double misfit = misfit(played, doublings);
        if (sizeStep > seen.rateStep().value()) {
            // Whatever the count, bursts of uneven size would show in the bytes.
            misfit *= variances(seen.rateStep(), sizeStep, square(0.003), 0.25);
        }
        return new Hypothesis(played, doublings, shrink, weight * (MISCOUNT + density(counted)) * density(misfit));
    }

    private double misfit(PlayedPattern played, double doublings) {
        Footprint footprint = played.footprint(doublings);
        double misfit = doublings < 0 ? tail(doublings * doublings / 0.25) : 1;
        double noise = seen.noise() + square(0.01);
        misfit *= Math.min(
                MOST_SCATTER_MISFIT, variances(seen.scatterVariance(), square(footprint.peakScatter()), noise, 0.2));
        misfit *= variances(seen.swingVariance(), square(footprint.peakSwing()), noise + square(0.03), 0.3);
        Mean busy = seen.busyShare();
        if (busy.count() > 0) {
            // The root of a count has the same variance whatever its mean.
            double expected = played.busyShare * busy.count();
            double gap = 2 * (Math.sqrt(busy.sum() + 0.375) - Math.sqrt(expected + 0.375));
            // Depth samples rest on no guess about the senders, so their tails are lighter.
            misfit *= square(tail(gap * gap / (1 + square(0.12) * (expected + busy.sum()) / 2) / 2));
        }
        Mean fullness = seen.fullness();
        if (fullness.count() > 0) {
            misfit *= tail(
                    square(fullness.value() - footprint.fullness()) / (square(0.3) / fullness.count() + square(0.03)));
        }
        return misfit;
    }

    private static double bursts(double doublings) {
        return Math.exp(Math.max(0, doublings) * Math.log(2));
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

    /** These multiply, and {@link #density} turns their product into that of Student's t with four degrees of freedom. */
    private static double tail(double deviationsSquared) {
        return 1 + deviationsSquared / 4;
    }

    private static double density(double tails) {
        return 1 / (tails * tails * Math.sqrt(tails));
    }

    private static double square(double value) {
        return value * value;
    }
}
