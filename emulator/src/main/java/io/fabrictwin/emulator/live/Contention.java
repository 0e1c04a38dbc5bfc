package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.topology.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * Shares out the ports and bundles that several jobs could overload together. A healthy fabric with a speed-up has
 * none, and then this costs nothing.
 */
final class Contention {
    private static final double FULL = 1 + 1e-9;
    /** Background traffic is served first, but never takes more than this of anything that a job needs. */
    private static final double MAX_OPEN_LOOP_SHARE = 0.99;

    private final Topology topology;
    private final List<JobRun> jobs;
    private final List<Transfer> transfers;
    /** For each distinct narrow place, the share of it that each transfer takes at full pace. */
    private final List<double[]> places = new ArrayList<>();

    private final Set<List<Float>> known = new HashSet<>();
    private final BitSet narrowPorts = new BitSet();
    private final BitSet narrowSenders = new BitSet();
    private final BitSet narrowReceivers = new BitSet();
    private boolean narrowSecondStage;

    Contention(Topology topology, Bundles bundles, List<JobRun> jobs) {
        this.topology = topology;
        this.jobs = jobs;
        transfers = jobs.stream().flatMap(job -> job.steps().stream()).toList();
        for (int index = 0; index < topology.ports(); index++) {
            int port = index;
            double bytesPerNs = Bundles.bytesPerNs(topology.portSpeedBps(port));
            consider(plan -> plan.portInBytes[port] / bytesPerNs);
            narrowPorts.set(port, consider(plan -> plan.egressNs(port)));
        }
        for (int index = 0; index < bundles.count(); index++) {
            int bundle = index;
            double bytesPerNs = bundles.liveBytesPerNs(bundle);
            if (bytesPerNs > 0 && consider(plan -> plan.bundleBytes[bundle] / bytesPerNs)) {
                narrowSenders.set(bundles.sender(bundle));
                narrowReceivers.set(bundles.receiver(bundle));
                narrowSecondStage |= Math.min(bundles.sender(bundle), bundles.receiver(bundle)) >= topology.leaves();
            }
        }
    }

    boolean isNone() {
        return places.isEmpty();
    }

    /** Whether a VOQ's way leads through a narrow place. */
    boolean touches(int leaf, int egressPort) {
        int egressLeaf = topology.leafOf(egressPort);
        return narrowPorts.get(egressPort)
                || (egressLeaf != leaf
                        && (narrowSecondStage || narrowSenders.get(leaf) || narrowReceivers.get(egressLeaf)));
    }

    /** Max-min fairness: the paces of the active transfers rise together, and each stops once a place it uses is full. */
    void setPaces() {
        double[] paces = new double[transfers.size()];
        BitSet rising = new BitSet();
        for (int index = 0; index < paces.length; index++) {
            Transfer transfer = transfers.get(index);
            if (transfer.plan().collective.isOpenLoop()) {
                paces[index] = 1;
            } else {
                rising.set(index, transfer.isActive());
            }
        }
        while (!rising.isEmpty()) {
            double level = 1;
            double[] fullest = null;
            for (double[] place : places) {
                double fillsAt = fillsAt(place, paces, rising);
                if (fillsAt < level) {
                    level = fillsAt;
                    fullest = place;
                }
            }
            for (int index = rising.nextSetBit(0); index >= 0; index = rising.nextSetBit(index + 1)) {
                if (fullest == null || fullest[index] > 0) {
                    paces[index] = level;
                    rising.clear(index);
                    transfers.get(index).setPace(level);
                }
            }
        }
    }

    private static double fillsAt(double[] place, double[] paces, BitSet rising) {
        double taken = 0;
        double wanted = 0;
        for (int index = 0; index < place.length; index++) {
            taken += place[index] * paces[index];
            wanted += rising.get(index) ? place[index] : 0;
        }
        return wanted == 0 ? 1 : Math.max(1 - MAX_OPEN_LOOP_SHARE, FULL - taken) / wanted;
    }

    /** Keeps a place if the jobs could ask more of it than it has. A job runs only one step at a time. */
    private boolean consider(ToDoubleFunction<Plan> busyNs) {
        double[] shares = new double[transfers.size()];
        double worstTotal = 0;
        int index = 0;
        for (JobRun job : jobs) {
            double worst = 0;
            for (Transfer step : job.steps()) {
                shares[index] = busyNs.applyAsDouble(step.plan()) / step.plan().durationNs();
                worst = Math.max(worst, shares[index++]);
            }
            worstTotal += worst;
        }
        if (worstTotal > FULL
                && known.add(
                        Arrays.stream(shares).mapToObj(share -> (float) share).toList())) {
            places.add(shares);
        }
        return worstTotal > FULL;
    }
}
