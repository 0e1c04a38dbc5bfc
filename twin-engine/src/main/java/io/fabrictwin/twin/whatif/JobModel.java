package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.twin.load.Job;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How long one job's collectives take on a given fabric. */
final class JobModel {
    /** Links may carry this much less than their stated speed, for cell overheads that it leaves out. */
    private static final double LEAST_EFFICIENCY = 0.97;

    /**
     * Of a slowdown, the least share that remains, with and without queues to go by. A collective that waits between its steps leaves the links idle then, and no counter shows that.
     */
    private static final double LEAST_KEPT = 0.7;

    private static final double LEAST_KEPT_UNSEEN = 0.2;

    /** Two runs of one job on one fabric differ by about this factor. */
    private static final double RUN_TO_RUN = 1.01;

    /** Links this full queue cells, which each step of a collective waits for. That costs up to this factor. */
    private static final double NEARLY_FULL = 0.8;

    private static final double LINK_QUEUEING = 1.035;

    final Job job;
    final List<Crossing> crossings;

    private final PhaseModel phase;
    private final FabricSettings settings;
    private final Map<Integer, Job.Rush> rushes = new HashMap<>();
    private @Nullable BurstReplay replay;

    /** What the job sends across a cut during a burst, and the most that it may. */
    record Crossing(int cut, double bps, double mostBps) {}

    /** How the other jobs' bursts meet this one's. */
    private enum Meeting {
        NEVER,
        BY_CHANCE,
        ALWAYS
    }

    JobModel(Job job, PhaseModel phase, Pods pods, FabricSettings settings) {
        this.job = job;
        this.phase = phase;
        this.settings = settings;
        Map<Integer, Crossing> byCut = new LinkedHashMap<>();
        Map<String, String> podLeaves = new HashMap<>();
        for (Job.Share share : job.leaves()) {
            cross(byCut, Cut.of(Cut.Kind.UP, share.leaf()), share.upBps(), share.mostUpBps());
            cross(byCut, Cut.of(Cut.Kind.DOWN, share.leaf()), share.downBps(), share.mostDownBps());
            if (share.rush().bps() > 0) {
                rushes.put(phase.indexOf(Cut.of(Cut.Kind.DOWN, share.leaf())), share.rush());
            }
            if (job.volumes().isEmpty()) {
                cross(byCut, Cut.of(Cut.Kind.WORST_PAIR, share.leaf()), 0, share.mostUpBps());
            }
        }
        phase.phase
                .topology()
                .wiring()
                .withRole(Role.LEAF)
                .forEach(leaf -> podLeaves.putIfAbsent(pods.of(leaf.name()), leaf.name()));
        for (Job.Volume volume : job.volumes()) {
            String from = podLeaves.getOrDefault(pods.of(volume.from()), volume.from());
            String to = podLeaves.getOrDefault(pods.of(volume.to()), volume.to());
            if (!volume.from().equals(volume.to())) {
                cross(byCut, new Cut(Cut.Kind.PAIR, volume.from(), volume.to()), volume.bps(), 0);
            }
            if (!from.equals(to)) {
                cross(byCut, Cut.of(Cut.Kind.POD_UP, from), volume.bps(), 0);
                cross(byCut, Cut.of(Cut.Kind.POD_DOWN, to), volume.bps(), 0);
            }
        }
        if (job.volumes().isEmpty() && podLeaves.size() > 1) {
            for (Job.Share share : job.leaves()) {
                String pod = podLeaves.getOrDefault(pods.of(share.leaf()), share.leaf());
                cross(byCut, Cut.of(Cut.Kind.POD_UP, pod), 0, share.mostUpBps());
            }
        }
        crossings = List.copyOf(byCut.values());
    }

    private void cross(Map<Integer, Crossing> byCut, Cut cut, double meanBps, double mostBps) {
        double bps = meanBps / job.duty();
        if (bps > 0 || mostBps > 0) {
            int index = phase.indexOf(cut);
            byCut.merge(
                    index,
                    new Crossing(index, bps, Math.max(bps, mostBps)),
                    (a, b) -> new Crossing(index, a.bps() + b.bps(), a.mostBps() + b.mostBps()));
        }
    }

    /** Whether some of its traffic has no link left to cross. */
    boolean isCut(double[] capacityBps) {
        for (Crossing crossing : crossings) {
            if (capacityBps[crossing.cut()] == 0
                    && (crossing.bps() > 0 || phase.cut(crossing.cut()).kind() == Cut.Kind.WORST_PAIR)) {
                return true;
            }
        }
        return false;
    }

    /** How many times longer its collectives take than in the recording, with every job's bytes times {@code load}. */
    Estimate slowdown(double[] capacityBps, double load) {
        double[] then = phase.recordedBps;
        if (hasRoom(then) && hasRoom(capacityBps)) {
            return band(load, 1, 1, 1, capacityBps);
        }
        double before = Math.max(job.heldBack(), stretch(then, Meeting.BY_CHANCE));
        double after = Math.max(job.heldBack(), stretch(capacityBps, Meeting.BY_CHANCE));
        double alone = stretch(capacityBps, Meeting.NEVER) / stretch(then, Meeting.NEVER);
        double together = stretch(capacityBps, Meeting.ALWAYS) / stretch(then, Meeting.ALWAYS);
        double low = Math.min(after / before, Math.min(alone, together));
        double high = Math.max(
                Math.max(after / before, Math.max(alone, together)), worstStretch(capacityBps) / worstStretch(then));
        double value = after / before;
        if (value != 1 && job.bursts().evidence() != null && job.heldBack() == 1) {
            double[] replayed = replay().slowdowns(before, after);
            value = replayed[replayed.length / 2];
            low = Math.min(low, replayed[0]);
            high = Math.max(high, replayed[replayed.length - 1]);
        }
        if (onlySends()) {
            value = Math.min(1, value);
            low = Math.min(1, low);
        }
        double kept = job.bursts().evidence() != null ? LEAST_KEPT : LEAST_KEPT_UNSEEN;
        return band(
                load,
                value,
                low > 1 ? 1 + kept * (low - 1) : low,
                high < 1 ? 1 + kept * (high - 1) : high,
                capacityBps);
    }

    private Estimate band(double load, double value, double low, double high, double[] capacityBps) {
        boolean fuller = false;
        for (Crossing crossing : crossings) {
            double capacity = capacityBps[crossing.cut()];
            fuller |= capacity < phase.recordedBps[crossing.cut()] && crossing.bps() > NEARLY_FULL * capacity;
        }
        return Estimates.of(
                load * value,
                load * low / RUN_TO_RUN,
                load * Math.max(high * RUN_TO_RUN, fuller ? LINK_QUEUEING : 0),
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
        return stretch(phase.recordedBps, Meeting.BY_CHANCE);
    }

    BurstReplay replay() {
        if (replay == null) {
            replay = new BurstReplay(job, recordedStretch(), settings);
        }
        return replay;
    }

    /** A quick test that no cut can limit it, even at worst. It holds for most jobs under most changes. */
    private boolean hasRoom(double[] capacityBps) {
        double leastPairBps = Double.POSITIVE_INFINITY;
        double mostLeafBps = 0;
        for (Crossing crossing : crossings) {
            double capacity = capacityBps[crossing.cut()];
            if (crossing.mostBps() + phase.othersBps(crossing) > LEAST_EFFICIENCY * capacity
                    || rushStretch(crossing, capacity) > 1) {
                return false;
            }
            if (phase.cut(crossing.cut()).kind() == Cut.Kind.PAIR) {
                leastPairBps = Math.min(leastPairBps, capacity);
            } else {
                mostLeafBps = Math.max(mostLeafBps, crossing.bps());
            }
        }
        return mostLeafBps <= LEAST_EFFICIENCY * leastPairBps;
    }

    private double stretch(double[] capacityBps, Meeting meeting) {
        double alone = 1;
        for (Crossing crossing : crossings) {
            alone = Math.max(alone, ratio(crossing.bps(), capacityBps[crossing.cut()]));
        }
        double stretch = alone;
        for (int i = 0; i < crossings.size() && meeting != Meeting.NEVER; i++) {
            Crossing crossing = crossings.get(i);
            double met = ratio(crossing.bps() + phase.othersBps(crossing), capacityBps[crossing.cut()]);
            double chance = meeting == Meeting.ALWAYS ? 1 : phase.overlap(this, crossing);
            stretch = crossing.bps() > 0 ? Math.max(stretch, alone + chance * (met - alone)) : stretch;
        }
        return stretch;
    }

    /** With links at their least efficient, every job at once, and a leaf's destinations served one after another. */
    private double worstStretch(double[] capacityBps) {
        double worst = 0;
        double rushed = 1;
        Map<String, double[]> inTurn = new HashMap<>();
        for (Crossing crossing : crossings) {
            double capacity = capacityBps[crossing.cut()];
            worst = Math.max(worst, ratio(crossing.mostBps() + phase.othersBps(crossing), capacity));
            rushed = Math.max(rushed, rushStretch(crossing, capacity));
            Cut cut = phase.cut(crossing.cut());
            if (cut.kind() == Cut.Kind.PAIR) {
                double time = ratio(crossing.bps(), capacity);
                inTurn.computeIfAbsent(cut.leaf(), leaf -> new double[2])[0] += time;
                inTurn.computeIfAbsent(cut.other(), leaf -> new double[2])[1] += time;
            }
        }
        for (double[] times : inTurn.values()) {
            worst = Math.max(worst, Math.max(times[0], times[1]));
        }
        return Math.max(rushed, worst / LEAST_EFFICIENCY);
    }

    /** The busiest port shares its leaf's links with the others at first, and never makes up the time that it loses then. */
    private double rushStretch(Crossing crossing, double capacityBps) {
        Job.Rush rush = rushes.get(crossing.cut());
        double excess = rush == null ? 0 : ratio(rush.bps(), LEAST_EFFICIENCY * capacityBps) - 1;
        return rush == null || excess <= 0 ? 1 : 1 + excess * Math.min(1, rush.time() / job.duty());
    }

    /** A cut with no capacity is a partition or a gap in the data, and is dealt with as that. */
    static double ratio(double demandBps, double capacityBps) {
        return capacityBps > 0 ? demandBps / capacityBps : 0;
    }
}
