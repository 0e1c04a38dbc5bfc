package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.twin.load.Job;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How long one job's collectives take on a given fabric. */
final class JobModel {
    /**
     * Of a slowdown, the least share that remains, with and without queues to go by. A collective that waits between its steps leaves the links idle then, and no counter shows that.
     */
    private static final double LEAST_KEPT = 0.7;

    private static final double LEAST_KEPT_UNSEEN = 0.2;

    /** Two runs of one job on one fabric differ by about this factor. */
    private static final double RUN_TO_RUN = 1.01;

    /** Links that are nearly full cost up to this factor. */
    private static final double LINK_QUEUEING = 1.035;

    /** A guess at a job's volumes gives each leaf no more destinations than this. */
    private static final int GUESSED_DESTINATIONS = 32;

    final Job job;
    final List<Crossing> crossings;
    final PhaseModel phase;
    private final FabricSettings settings;
    private final Map<Integer, LinkDemand> demands = new LinkedHashMap<>();
    private @Nullable BurstReplay replay;

    /** What the job is seen to send across a cut during a burst, and the most that it may. */
    record Crossing(int cut, double bps, double mostBps) {}

    JobModel(Job job, PhaseModel phase, FabricSettings settings) {
        this.job = job;
        this.phase = phase;
        this.settings = settings;
        TrafficGuess guess = job.volumes().isEmpty() ? new TrafficGuess(job) : null;
        boolean knowsDestinations = guess == null || guess.isAllToAll();
        Map<Integer, Crossing> byCut = new LinkedHashMap<>();
        for (Job.Share share : job.leaves()) {
            LinkDemand up = cross(byCut, Cut.of(Cut.Kind.UP, share.leaf()), share.upBps(), share.mostUpBps());
            LinkDemand down = cross(byCut, Cut.of(Cut.Kind.DOWN, share.leaf()), share.downBps(), share.mostDownBps());
            down.rush = share.rush();
            if (!knowsDestinations) {
                up.worstPair = phase.indexOf(Cut.of(Cut.Kind.WORST_PAIR, share.leaf()));
                down.worstPair = up.worstPair;
            }
        }
        boolean fansOut = guess == null ? job.bursts().portsPerVoq() < 1 : knowsDestinations;
        for (Job.Volume volume : guess == null ? job.volumes() : guess.volumes(GUESSED_DESTINATIONS)) {
            if (!volume.from().equals(volume.to())) {
                addVolume(volume, guess == null ? byCut : new HashMap<>());
            }
        }
        if (fansOut) {
            allowForTurns();
        }
        if (!knowsDestinations) {
            allowForOtherPods();
        }
        crossings = List.copyOf(byCut.values());
        demands.values().removeIf(demand -> demand.mostBps == 0);
    }

    Collection<LinkDemand> demands() {
        return demands.values();
    }

    private void addVolume(Job.Volume volume, Map<Integer, Crossing> byCut) {
        int pair = phase.indexOf(new Cut(Cut.Kind.PAIR, volume.from(), volume.to()));
        double bps = volume.bps() / job.duty();
        byCut.put(pair, new Crossing(pair, bps, bps));
        demand(Cut.of(Cut.Kind.UP, volume.from())).addPair(pair, bps);
        demand(Cut.of(Cut.Kind.DOWN, volume.to())).addPair(pair, bps);
        String from = phase.podLeaf(volume.from());
        String to = phase.podLeaf(volume.to());
        if (!from.equals(to)) {
            cross(byCut, Cut.of(Cut.Kind.POD_UP, from), volume.bps(), 0);
            cross(byCut, Cut.of(Cut.Kind.POD_DOWN, to), volume.bps(), 0);
        }
    }

    /** Ports that take their destinations in turn leave the links idle while they serve their own leaf, once their VOQs run dry. */
    private void allowForTurns() {
        Long thresholdBytes = settings.pauseThresholdBytes();
        double burstBytes = job.bursts().portSpeedBps() / 8 * job.duty() * job.periodS();
        double bridged = thresholdBytes != null && burstBytes > 0 ? thresholdBytes / burstBytes : 0;
        Map<String, double[]> sentAndLine = new HashMap<>();
        for (int rank = 0; rank < job.ports().size(); rank++) {
            Job.PortLoad load = job.loads().get(rank);
            double[] bps = sentAndLine.computeIfAbsent(job.ports().get(rank).device(), leaf -> new double[2]);
            bps[0] += load.inBps();
            bps[1] += load.speedBps();
        }
        for (Job.Share share : job.leaves()) {
            double[] bps = sentAndLine.get(share.leaf());
            if (bps != null) {
                demand(Cut.of(Cut.Kind.UP, share.leaf())).idleTime =
                        Math.max(0, (bps[0] - share.upBps()) / bps[1] / job.duty() - bridged);
            }
        }
    }

    /** Traffic of unknown destination may all leave its pod, up to what the pod's elements were counted to pass on. */
    private void allowForOtherPods() {
        if (!phase.hasSeveralPods()) {
            return;
        }
        job.leaves().stream()
                .collect(Collectors.groupingBy(share -> phase.podLeaf(share.leaf()), TreeMap::new, Collectors.toList()))
                .forEach((pod, shares) -> {
                    double leaving = phase.onwardBps(pod)
                            / shares.stream().mapToDouble(Job.Share::upBps).sum();
                    LinkDemand demand = demand(Cut.of(Cut.Kind.POD_UP, pod));
                    demand.mostBps = (leaving < 1 ? leaving : 1)
                            * shares.stream().mapToDouble(Job.Share::mostUpBps).sum();
                    demand.bps = Math.min(demand.bps, demand.mostBps);
                });
    }

    private LinkDemand cross(Map<Integer, Crossing> byCut, Cut cut, double meanBps, double mostBps) {
        double bps = meanBps / job.duty();
        LinkDemand demand = demand(cut);
        demand.bps += bps;
        demand.mostBps += Math.max(bps, mostBps);
        if (demand.mostBps > 0) {
            byCut.put(demand.links, new Crossing(demand.links, demand.bps, demand.mostBps));
        }
        return demand;
    }

    private LinkDemand demand(Cut links) {
        return demands.computeIfAbsent(phase.indexOf(links), cut -> new LinkDemand(this, cut));
    }

    /** How many times longer its collectives take than in the recording, with every job's bytes times {@code load}. */
    Estimate slowdown(Stretch now, double load) {
        Stretch then = phase.recorded.of(this);
        double before = Math.max(job.heldBack(), then.byChance());
        double after = Math.max(job.heldBack(), now.byChance());
        double value = after / before;
        double alone = now.alone() / then.alone();
        double together = now.together() / then.together();
        double low = Math.min(value, Math.min(alone, together));
        double high = Math.max(Math.max(value, Math.max(alone, together)), now.worst() / then.worst());
        if (value != 1 && job.bursts().evidence() != null && job.heldBack() == 1) {
            double[] replayed = replay().slowdowns(before, after);
            value = replayed[replayed.length / 2];
            low = Math.min(low, replayed[0]);
            high = Math.max(high, replayed[replayed.length - 1]);
        }
        if (value > 1 && onlySends()) {
            value = 1;
            low = Math.min(1, low);
        }
        double kept = job.bursts().evidence() != null ? LEAST_KEPT : LEAST_KEPT_UNSEEN;
        return Estimates.of(
                load * value,
                load * (low > 1 ? 1 + kept * (low - 1) : low) / RUN_TO_RUN,
                load
                        * Math.max(
                                (high < 1 ? 1 + kept * (high - 1) : high) * RUN_TO_RUN,
                                now.nearlyFull() ? LINK_QUEUEING : 0),
                Basis.PREDICTED);
    }

    /** Ports that only send, to destinations that no VOQ names, may well be held back by those and not by links. */
    private boolean onlySends() {
        return job.volumes().isEmpty()
                && job.leaves().stream().allMatch(share -> share.deliveredBps() < share.upBps() / 5);
    }

    /** How many times longer than at line rate its collectives took in the recording. */
    double recordedStretch() {
        return Math.max(job.heldBack(), fabricStretch());
    }

    /** The part of that which the fabric's links caused. */
    double fabricStretch() {
        return phase.recorded.of(this).byChance();
    }

    BurstReplay replay() {
        if (replay == null) {
            replay = new BurstReplay(job, recordedStretch(), settings);
        }
        return replay;
    }

    /** A cut with no capacity is a partition or a gap in the data, and is dealt with as that. */
    static double ratio(double demandBps, double capacityBps) {
        return capacityBps > 0 ? demandBps / capacityBps : 0;
    }
}
