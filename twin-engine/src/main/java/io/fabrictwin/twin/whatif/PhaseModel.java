package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.twin.load.Job;
import io.fabrictwin.twin.load.Phase;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The jobs of one phase, as what each sends across each cut during a burst. A collective ends when its slowest cut has
 * carried its bytes, so it stretches by the highest ratio of that demand to capacity.
 */
final class PhaseModel {
    final Phase phase;
    final Pods pods;
    final List<JobModel> jobs = new ArrayList<>();

    /** The capacity of each cut at the time. */
    final double[] recordedBps;

    private final Map<Cut, Integer> index = new LinkedHashMap<>();
    private final List<Cut> cuts;
    private final List<String> busyLeaves;

    /** For each cut, the demand of all jobs bursting at once, and their mean rate. */
    private final double[] burstBps;

    private final double[] meanBps;

    PhaseModel(Phase phase, FabricSettings settings) {
        this.phase = phase;
        Fabric then = Fabric.of(phase.topology());
        pods = then.pods();
        busyLeaves = phase.jobs().stream()
                .flatMap(job -> job.leaves().stream())
                .filter(share -> share.upBps() > 0 || share.downBps() > 0)
                .map(Job.Share::leaf)
                .distinct()
                .toList();
        for (Job job : phase.jobs()) {
            jobs.add(new JobModel(job, this, pods, settings));
        }
        cuts = List.copyOf(index.keySet());
        burstBps = new double[cuts.size()];
        meanBps = new double[cuts.size()];
        for (JobModel job : jobs) {
            for (JobModel.Crossing crossing : job.crossings) {
                burstBps[crossing.cut()] += crossing.bps();
                meanBps[crossing.cut()] += crossing.bps() * job.job.duty();
            }
        }
        recordedBps = capacities(then);
    }

    int indexOf(Cut cut) {
        return index.computeIfAbsent(cut, absent -> index.size());
    }

    Cut cut(int cut) {
        return cuts.get(cut);
    }

    double[] capacities(Fabric fabric) {
        return cuts.stream()
                .mapToDouble(cut -> cut.capacityBps(fabric, busyLeaves))
                .toArray();
    }

    /** What the other jobs ask of a cut when they all burst. */
    double othersBps(JobModel.Crossing crossing) {
        return Math.max(0, burstBps[crossing.cut()] - crossing.bps());
    }

    /** The chance that the other jobs are bursting when this one does, if they keep no time with it. */
    double overlap(JobModel job, JobModel.Crossing crossing) {
        double othersBps = othersBps(crossing);
        return othersBps > 1 ? Math.min(1, (meanBps[crossing.cut()] - crossing.bps() * job.job.duty()) / othersBps) : 0;
    }

    /** Lowers each leaf's headroom to what it has here, with all jobs bursting at once. */
    void headrooms(double[] capacityBps, Map<String, Double> headrooms) {
        for (int i = 0; i < burstBps.length; i++) {
            if (burstBps[i] > 0 && recordedBps[i] > 0) {
                double headroom = capacityBps[i] / burstBps[i] - 1;
                headrooms.merge(cuts.get(i).leaf(), headroom, Math::min);
                if (cuts.get(i).kind() == Cut.Kind.PAIR) {
                    headrooms.merge(cuts.get(i).other(), headroom, Math::min);
                }
            }
        }
    }
}
