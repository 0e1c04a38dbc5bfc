package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.fabric.Cable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The recorded load on one fabric, and on that fabric without a few more of its parts. Not thread-safe. */
final class Trial {
    static final Comparator<Answer.Failure> MOST_HARM_FIRST = Comparator.comparing(Answer.Failure::verdict)
            .thenComparingDouble(failure -> failure.slowdown().getValue())
            .thenComparingDouble(failure -> -failure.headroom())
            .reversed();

    final Fabric fabric;
    final List<PhaseLoad> phases;
    final Outcome outcome;
    final List<String> doubts;

    private final CutCapacities capacities;
    private final double load;
    /** As much of the outcome as decides its figures. A further loss can only add to it. */
    private final Outcome worst;

    private final Set<JobModel> running = new HashSet<>();
    private final Map<String, List<Cable>> cablesOf = new HashMap<>();

    /** What a loss changes: for each phase the cuts that shrink, with their new capacities, and the leaves that it cuts off. */
    private record Loss(List<Map<Integer, Double>> shrunkBps, List<String> cutOff) {}

    Trial(Trials trials, Fabric fabric, CutCapacities capacities, double load) {
        this.fabric = fabric;
        this.capacities = capacities;
        this.load = load;
        doubts = trials.doubts;
        phases = trials.phases.stream()
                .map(phase -> new PhaseLoad(phase, phase.capacities(capacities)))
                .toList();
        List<Outcome.Hit> hits = new ArrayList<>();
        Map<String, Double> headrooms = new HashMap<>();
        for (PhaseLoad phase : phases) {
            phase.phase.headrooms(phase.capacityBps, headrooms);
            for (JobModel job : phase.phase.jobs) {
                if (!phase.of(job).cut() && !fabric.removesAny(job.job.ports())) {
                    running.add(job);
                    hits.add(new Outcome.Hit(job, false, job.slowdown(phase.of(job), load)));
                } else if (!trials.stranded.contains(job)) {
                    hits.add(Outcome.Hit.cutOff(job));
                }
            }
        }
        hits.sort(Outcome.Hit.WORST_FIRST);
        headrooms.keySet().removeIf(leaf -> capacities.uplinkBps(leaf) == 0 && !trials.connected.contains(leaf));
        List<String> cutOff = trials.connected.stream()
                .filter(leaf -> capacities.uplinkBps(leaf) == 0 && !fabric.removes(leaf))
                .toList();
        outcome = new Outcome(hits, headrooms, cutOff, !doubts.isEmpty());
        worst = outcome.worstOnly();
        for (Cable cable : fabric.liveCables()) {
            cablesOf.computeIfAbsent(cable.a().device(), device -> new ArrayList<>())
                    .add(cable);
            cablesOf.computeIfAbsent(cable.b().device(), device -> new ArrayList<>())
                    .add(cable);
        }
    }

    /** The figures without these elements too. It lists only the jobs and leaves that may be the worst. */
    Outcome without(List<String> elements) {
        return after(loss(elements.stream()
                .flatMap(element -> cablesOf(element).stream())
                .distinct()
                .toList()));
    }

    List<Cable> cablesOf(String device) {
        return cablesOf.getOrDefault(device, List.of());
    }

    /** The loss of each element in turn, most harm first. */
    List<Answer.Failure> eachElement() {
        return fabric.elements().stream()
                .map(element -> without(List.of(element)).asFailure(element, ""))
                .sorted(MOST_HARM_FIRST)
                .toList();
    }

    /** The loss of each of some cables in turn, most harm first. Those that shrink the same cuts alike are tried once. */
    List<Answer.Failure> eachCable(List<Cable> cables) {
        Map<Loss, Answer.Failure> tried = new HashMap<>();
        List<Answer.Failure> failures = new ArrayList<>();
        String device = "";
        for (Cable cable : cables) {
            if (!cable.a().device().equals(device)) {
                // Another device's cables shrink other cuts.
                device = cable.a().device();
                tried.clear();
            }
            Answer.Failure like = tried.computeIfAbsent(
                    loss(List.of(cable)), loss -> after(loss).asFailure("", ""));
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

    private Loss loss(List<Cable> cables) {
        CutCapacities left = capacities.without(cables);
        List<Map<Integer, Double>> shrunk = new ArrayList<>();
        for (PhaseLoad phase : phases) {
            Set<Integer> cuts = new HashSet<>();
            left.reducedLeaves().forEach(leaf -> cuts.addAll(phase.phase.cutsOfLeaf(leaf)));
            for (Cable cable : cables) {
                cuts.addAll(phase.phase.cutsOfPod(cable.a().device()));
                cuts.addAll(phase.phase.cutsOfPod(cable.b().device()));
            }
            Map<Integer, Double> shrunkBps = new HashMap<>();
            for (int cut : cuts) {
                double bps = left.of(phase.phase.cut(cut));
                if (bps < phase.capacityBps[cut]) {
                    shrunkBps.put(cut, bps);
                }
            }
            shrunk.add(shrunkBps);
        }
        return new Loss(
                shrunk,
                left.reducedLeaves().stream()
                        .filter(leaf -> left.uplinkBps(leaf) == 0 && capacities.uplinkBps(leaf) > 0)
                        .sorted()
                        .toList());
    }

    private Outcome after(Loss loss) {
        List<Outcome.Hit> hits = new ArrayList<>(worst.jobs());
        Map<String, Double> headrooms = new HashMap<>(worst.headrooms());
        for (int i = 0; i < phases.size(); i++) {
            PhaseLoad phase = phases.get(i);
            loss.shrunkBps().get(i).forEach((cut, bps) -> phase.phase.headroom(cut, bps, headrooms));
            phase.with(loss.shrunkBps().get(i)).forEach((job, stretch) -> {
                if (running.contains(job)) {
                    hits.add(
                            stretch.cut()
                                    ? Outcome.Hit.cutOff(job)
                                    : new Outcome.Hit(job, false, job.slowdown(stretch, load)));
                }
            });
        }
        hits.sort(Outcome.Hit.WORST_FIRST);
        return new Outcome(
                hits,
                headrooms,
                Stream.concat(worst.cutOff().stream(), loss.cutOff().stream()).toList(),
                worst.doubted());
    }
}
