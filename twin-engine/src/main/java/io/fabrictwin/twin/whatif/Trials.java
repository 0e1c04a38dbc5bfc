package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.fabric.Cable;
import io.fabrictwin.twin.load.RecordedLoad;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tries the recorded load on fabrics that differ from the present one. */
final class Trials {
    static final Comparator<Answer.Failure> MOST_HARM_FIRST = Comparator.comparing(Answer.Failure::verdict)
            .thenComparingDouble(failure -> failure.slowdown().getValue())
            .thenComparingDouble(failure -> -failure.headroom())
            .reversed();

    final Fabric present;
    final List<PhaseModel> phases;
    final List<String> doubts;

    /** The jobs that what is down already has cut apart. No change can make them worse. */
    private final Set<JobModel> stranded = new HashSet<>();

    private final List<String> connected;

    Trials(RecordedLoad load) {
        present = Fabric.of(load.topology());
        phases = load.phases().stream()
                .map(phase -> new PhaseModel(phase, load.settings()))
                .toList();
        connected = present.leaves().stream()
                .filter(leaf -> present.capacity().uplinkBps(leaf) > 0)
                .toList();
        boolean unexplained = false;
        for (PhaseModel phase : phases) {
            double[] capacityBps = phase.capacities(present);
            for (JobModel job : phase.jobs) {
                // A leaf that has just died can still be in the first samples after it.
                unexplained |= job.isCut(phase.recordedBps) && present.down().isEmpty();
                if (job.isCut(capacityBps)) {
                    stranded.add(job);
                }
            }
        }
        doubts = new ArrayList<>(load.doubts());
        if (unexplained) {
            doubts.add("traffic flows between leaves that no known link joins");
        }
    }

    boolean hasStranded() {
        return !stranded.isEmpty();
    }

    Outcome on(Fabric fabric, double load) {
        List<Outcome.Hit> hits = new ArrayList<>();
        Map<String, Double> headrooms = new HashMap<>();
        for (PhaseModel phase : phases) {
            double[] capacityBps = phase.capacities(fabric);
            phase.headrooms(capacityBps, headrooms);
            for (JobModel job : phase.jobs) {
                if (!job.isCut(capacityBps) && !fabric.removesAny(job.job.ports())) {
                    hits.add(new Outcome.Hit(job, false, job.slowdown(capacityBps, load)));
                } else if (!stranded.contains(job)) {
                    hits.add(Outcome.Hit.cutOff(job));
                }
            }
        }
        hits.sort(Outcome.Hit.WORST_FIRST);
        headrooms
                .keySet()
                .removeIf(leaf -> fabric.capacity().uplinkBps(leaf) == 0
                        && present.capacity().uplinkBps(leaf) == 0);
        List<String> cutOff = connected.stream()
                .filter(leaf -> fabric.capacity().uplinkBps(leaf) == 0 && !fabric.removes(leaf))
                .toList();
        return new Outcome(hits, headrooms, cutOff, !doubts.isEmpty());
    }

    /** The loss of each element in turn, most harm first. */
    List<Answer.Failure> eachElement(Fabric fabric, double load) {
        return fabric.elements().stream()
                .map(element -> on(fabric.without(List.of(element)), load).asFailure(element, ""))
                .sorted(MOST_HARM_FIRST)
                .toList();
    }

    /** The loss of each of some cables in turn, most harm first. Parallel cables are tried once. */
    List<Answer.Failure> eachCable(Fabric fabric, List<Cable> cables, double load) {
        Map<List<Object>, Answer.Failure> tried = new HashMap<>();
        List<Answer.Failure> failures = new ArrayList<>();
        for (Cable cable : cables) {
            Answer.Failure like = tried.computeIfAbsent(
                    List.of(cable.a().device(), cable.b().device(), cable.speedBps()),
                    ends -> on(fabric.without(cable), load).asFailure("", ""));
            failures.add(new Answer.Failure(
                    cable.a().toString(),
                    cable.b().toString(),
                    like.verdict(),
                    like.slowdown(),
                    like.worstLeaf(),
                    like.headroom()));
        }
        failures.sort(MOST_HARM_FIRST);
        return failures;
    }
}
