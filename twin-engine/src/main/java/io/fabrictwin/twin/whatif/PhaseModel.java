package io.fabrictwin.twin.whatif;

import io.fabrictwin.twin.load.Job;
import io.fabrictwin.twin.load.Phase;
import io.fabrictwin.twin.load.RecordedLoad;
import io.fabrictwin.twin.topology.Headroom;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The jobs of one phase, as what each sends across each cut during a burst. */
final class PhaseModel {
    final Phase phase;
    final Pods pods;
    final List<JobModel> jobs = new ArrayList<>();

    /** The capacity of each cut at the time. */
    final double[] recordedBps;

    final PhaseLoad recorded;
    final List<LinkDemand> demands = new ArrayList<>();

    private final Map<Cut, Integer> index = new LinkedHashMap<>();
    private final List<Cut> cuts;
    private final Map<String, Double> demandsBps;
    /** For each cut: the demands whose links it is, and all that depend on it. */
    private final List<List<LinkDemand>> demandsOn = new ArrayList<>();

    private final List<List<LinkDemand>> dependents = new ArrayList<>();
    /** The cuts that each leaf's links are part of, but for its pod's. */
    private final Map<String, List<Integer>> leafCuts = new HashMap<>();

    private final Map<String, List<Integer>> podCuts = new HashMap<>();
    /** A leaf that stands for each pod, and the elements of each. */
    private final Map<String, String> podLeaves = new HashMap<>();

    private final Map<String, Set<String>> podElements;

    /** For each cut, the demand of all jobs bursting at once, and their mean rate. */
    private final double[] burstBps;

    private final double[] meanBps;

    /** {@code then} is the phase's own fabric, and {@code capacities} are its cuts'. */
    PhaseModel(Phase phase, Fabric then, CutCapacities capacities, RecordedLoad load) {
        this.phase = phase;
        demandsBps = load.demandsBps();
        pods = then.pods();
        podElements = capacities.podElements;
        then.leaves().forEach(leaf -> podLeaves.putIfAbsent(pods.of(leaf), leaf));
        for (Job job : phase.jobs()) {
            jobs.add(new JobModel(job, this, load.settings()));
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
        for (LinkDemand demand :
                jobs.stream().flatMap(job -> job.demands().stream()).toList()) {
            demand.id = demands.size();
            demands.add(demand);
            demandsOn.get(demand.links).add(demand);
            demand.cuts().forEach(cut -> dependents.get(cut).add(demand));
        }
        recordedBps = capacities(capacities);
        recorded = new PhaseLoad(this, recordedBps);
    }

    int indexOf(Cut cut) {
        return index.computeIfAbsent(cut, absent -> {
            demandsOn.add(new ArrayList<>());
            dependents.add(new ArrayList<>());
            boolean ofPod = cut.kind() == Cut.Kind.POD_UP || cut.kind() == Cut.Kind.POD_DOWN;
            Stream.of(ofPod ? pods.of(cut.leaf()) : cut.leaf(), cut.other())
                    .filter(name -> !name.isEmpty())
                    .forEach(name -> (ofPod ? podCuts : leafCuts)
                            .computeIfAbsent(name, none -> new ArrayList<>())
                            .add(index.size()));
            return index.size();
        });
    }

    List<LinkDemand> demandsOn(int cut) {
        return demandsOn.get(cut);
    }

    List<LinkDemand> dependentsOf(int cut) {
        return dependents.get(cut);
    }

    List<Integer> cutsOfLeaf(String leaf) {
        return leafCuts.getOrDefault(leaf, List.of());
    }

    /** Those of the pod that a leaf or a first-stage element is in. */
    List<Integer> cutsOfPod(String device) {
        return podCuts.getOrDefault(pods.of(device), List.of());
    }

    String podLeaf(String leaf) {
        return podLeaves.getOrDefault(pods.of(leaf), leaf);
    }

    boolean hasSeveralPods() {
        return podLeaves.size() > 1;
    }

    /** The mean rate that left a leaf's pod; NaN where some of its elements did not count it. */
    double onwardBps(String leaf) {
        return podElements.getOrDefault(pods.of(leaf), Set.of()).stream()
                .mapToDouble(element -> phase.onwardBps().getOrDefault(element, Double.NaN))
                .sum();
    }

    Cut cut(int cut) {
        return cuts.get(cut);
    }

    double[] capacities(CutCapacities capacities) {
        return cuts.stream().mapToDouble(capacities::of).toArray();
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

    /** Lowers each leaf's headroom to what it has here: the figure that the twin would give. */
    void headrooms(double[] capacityBps, Map<String, Double> headrooms) {
        for (int cut = 0; cut < burstBps.length; cut++) {
            headroom(cut, capacityBps[cut], headrooms);
        }
    }

    /** The same for one cut. */
    void headroom(int cut, double capacityBps, Map<String, Double> headrooms) {
        Cut own = cuts.get(cut);
        Double demandBps = demandsBps.get(own.leaf());
        if (demandBps != null && (own.kind() == Cut.Kind.UP || own.kind() == Cut.Kind.DOWN)) {
            headrooms.merge(own.leaf(), Headroom.share(capacityBps, demandBps), Math::min);
        }
    }
}
