package io.fabrictwin.twin.whatif;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The jobs of one phase on one fabric. A collective ends when its slowest links have carried their bytes. Not thread-safe. */
final class PhaseLoad {
    /** Links this full queue cells, which each step of a collective waits for. */
    private static final double NEARLY_FULL = 0.8;

    final PhaseModel phase;
    /** By cut. */
    final double[] capacityBps;
    /** By demand. */
    private final double[] timePerBps;

    private final Map<JobModel, Stretch> stretches = new HashMap<>();

    PhaseLoad(PhaseModel phase, double[] capacityBps) {
        this.phase = phase;
        this.capacityBps = capacityBps;
        timePerBps = phase.demands.stream()
                .mapToDouble(demand -> demand.timePerBps(capacityBps))
                .toArray();
        for (int cut = 0; cut < capacityBps.length; cut++) {
            share(cut, stretches);
        }
    }

    Stretch of(JobModel job) {
        return stretches.getOrDefault(job, Stretch.NONE);
    }

    /** The stretch of each job that feels it, were some cuts to shrink to these capacities. Only their links are worked out. */
    Map<JobModel, Stretch> with(Map<Integer, Double> shrunkBps) {
        Map<Integer, Double> wholeBps = new HashMap<>();
        Map<LinkDemand, Double> timesBefore = new HashMap<>();
        BitSet links = new BitSet();
        shrunkBps.forEach((cut, bps) -> {
            wholeBps.put(cut, capacityBps[cut]);
            capacityBps[cut] = bps;
            phase.dependentsOf(cut).forEach(demand -> timesBefore.put(demand, timePerBps[demand.id]));
        });
        for (LinkDemand demand : timesBefore.keySet()) {
            timePerBps[demand.id] = demand.timePerBps(capacityBps);
            links.set(demand.links);
        }
        Map<JobModel, Stretch> after = new HashMap<>();
        links.stream().forEach(cut -> share(cut, after));

        wholeBps.forEach((cut, bps) -> capacityBps[cut] = bps);
        timesBefore.forEach((demand, time) -> timePerBps[demand.id] = time);
        return after;
    }

    /**
     * Adds what the jobs on one set of links do to each other. The others' demand is taken as either none or one size, with the
     * mean and variance that it has when each bursts by chance. That is exact for one other job, and tends to the mean for many.
     */
    private void share(int links, Map<JobModel, Stretch> into) {
        List<LinkDemand> demands = phase.demandsOn(links);
        double all = 0;
        double mean = 0;
        double variance = 0;
        for (LinkDemand demand : demands) {
            double time = demand.bps * timePerBps[demand.id];
            double duty = Math.min(1, demand.job.job.duty());
            all += time;
            mean += duty * time;
            variance += duty * (1 - duty) * time * time;
        }
        for (LinkDemand demand : demands) {
            double perBps = timePerBps[demand.id];
            double time = demand.bps * perBps;
            double duty = Math.min(1, demand.job.job.duty());
            double othersMean = mean - duty * time;
            double met = othersMean > 1e-9 && time > 0
                    ? othersMean + (variance - duty * (1 - duty) * time * time) / othersMean
                    : 0;
            double alone = Math.max(1, demand.stretch(perBps));
            Stretch stretch = new Stretch(
                    alone,
                    met > 0 ? alone + Math.min(1, othersMean / met) * Math.max(0, time + met - alone) : alone,
                    time > 0 ? Math.max(alone, all) : alone,
                    Math.max(1, demand.worstStretch(capacityBps, perBps, all - time)),
                    time > NEARLY_FULL && perBps > demand.timePerBps(phase.recordedBps),
                    demand.isCut(capacityBps));
            if (stretch.exceeds(of(demand.job))) {
                into.merge(demand.job, stretch.max(of(demand.job)), Stretch::max);
            }
        }
    }
}
