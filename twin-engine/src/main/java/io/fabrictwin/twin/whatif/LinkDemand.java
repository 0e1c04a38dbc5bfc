package io.fabrictwin.twin.whatif;

import io.fabrictwin.twin.load.Job;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one job asks during a burst of a leaf's links, or of a pod's, in one direction. Traffic for another leaf is sprayed
 * over the links that the two have in common, so the times that it takes toward each of them add up. A time is a multiple of
 * what the burst takes at line rate.
 */
final class LinkDemand {
    static final int NO_CUT = -1;

    /** Links may carry this much less than their stated speed, for cell overheads that it leaves out. */
    private static final double LEAST_EFFICIENCY = 0.97;

    final JobModel job;
    /** The cut that is all of these links. */
    final int links;
    /** Its place among all the demands of its phase. */
    int id;

    double bps;
    /** The most that it may be, should the job really be several. */
    double mostBps;
    /** Where its destinations are only guessed, the cut that the worst of them would give. */
    int worstPair = NO_CUT;

    Job.@Nullable Rush rush;
    /** The time for which the links may idle, should the leaf's ports all serve their neighbours on the leaf at once. */
    double idleTime;

    private int[] pairs = {};
    private double[] pairsBps = {};
    private int pairCount;
    private double pairedBps;

    LinkDemand(JobModel job, int links) {
        this.job = job;
        this.links = links;
    }

    void addPair(int cut, double meanBps) {
        if (pairCount == pairs.length) {
            pairs = Arrays.copyOf(pairs, 2 * pairCount + 1);
            pairsBps = Arrays.copyOf(pairsBps, pairs.length);
        }
        pairs[pairCount] = cut;
        pairsBps[pairCount++] = meanBps;
        pairedBps += meanBps;
    }

    /** Those that it depends on. */
    IntStream cuts() {
        return IntStream.concat(IntStream.of(links, worstPair), Arrays.stream(pairs, 0, pairCount))
                .filter(cut -> cut != NO_CUT);
    }

    /** Whether some of it has no link left to cross. */
    boolean isCut(double[] capacityBps) {
        boolean cut = bps > 0 && (capacityBps[links] == 0 || (worstPair != NO_CUT && capacityBps[worstPair] == 0));
        for (int i = 0; i < pairCount; i++) {
            cut |= capacityBps[pairs[i]] == 0;
        }
        return cut;
    }

    /** What each bit a second of it adds to the time. */
    double timePerBps(double[] capacityBps) {
        double paired = 0;
        for (int i = 0; i < pairCount; i++) {
            paired += JobModel.ratio(pairsBps[i] / pairedBps, capacityBps[pairs[i]]);
        }
        return Math.max(paired, JobModel.ratio(1, capacityBps[links]));
    }

    /** How much longer the burst takes for these links, with no other job on them. */
    double stretch(double timePerBps) {
        return Math.max(bps * timePerBps, rushStretch(timePerBps));
    }

    /** The same with links at their least efficient, the worst destinations and order, and other jobs that take {@code othersTime}. */
    double worstStretch(double[] capacityBps, double timePerBps, double othersTime) {
        double worstPerBps = Math.max(timePerBps, worstPair == NO_CUT ? 0 : JobModel.ratio(1, capacityBps[worstPair]));
        return Math.max(
                rushStretch(timePerBps / LEAST_EFFICIENCY),
                Math.max(bps * timePerBps + idleTime, (mostBps * worstPerBps + othersTime) / LEAST_EFFICIENCY));
    }

    /** The busiest port shares its leaf's links with the others at first, and never makes up the time that it loses then. */
    private double rushStretch(double timePerBps) {
        double excess = rush == null ? 0 : rush.bps() * timePerBps - 1;
        return rush == null || excess <= 0
                ? 1
                : Math.max(1, (rush.ownTime() + excess * Math.min(rush.ownTime(), rush.time())) / job.job.duty());
    }
}
