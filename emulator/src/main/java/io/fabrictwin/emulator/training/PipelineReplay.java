package io.fabrictwin.emulator.training;

import io.fabrictwin.emulator.training.TrainingStep.Collective;
import io.fabrictwin.emulator.training.TrainingStep.Operation;
import io.fabrictwin.schemas.input.BadInputException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Plays the stages' operations, each stage's one after another, once the time of every collective is known. */
final class PipelineReplay {
    private final List<List<Operation>> stages;
    private final ToDoubleFunction<Collective> timeNs;
    private final double[] clockNs;
    private final int[] next;

    /** When the sends that have not been received arrive, by their two stages. */
    private final Map<Route, ArrayDeque<Double>> arrivalsNs = new HashMap<>();

    private record Route(int from, int to) {}

    private PipelineReplay(TrainingStep step, ToDoubleFunction<Collective> timeNs) {
        stages = step.stages();
        this.timeNs = timeNs;
        clockNs = new double[stages.size()];
        next = new int[stages.size()];
    }

    /** When the last stage ends. Throws {@link BadInputException} where the stages wait for each other for ever. */
    static double stepNs(TrainingStep step, ToDoubleFunction<Collective> timeNs) {
        return new PipelineReplay(step, timeNs).play();
    }

    private double play() {
        for (boolean moved = true; moved; ) {
            moved = false;
            for (int stage = 0; stage < stages.size(); stage++) {
                while (advance(stage)) {
                    moved = true;
                }
            }
        }
        for (int stage = 0; stage < stages.size(); stage++) {
            if (pending(stage) != null) {
                throw new BadInputException(
                        "pipeline stage " + stage + " waits for ever at operation " + (next[stage] + 1)
                                + " of its step: the stages' sends, receives and shared collectives do not match");
            }
        }
        return Arrays.stream(clockNs).max().orElseThrow();
    }

    /** Returns false where the stage has ended, or must wait for another. */
    private boolean advance(int stage) {
        Operation operation = pending(stage);
        if (operation instanceof TrainingStep.Join join) {
            return join(stage, join);
        } else if (operation instanceof TrainingStep.Compute compute) {
            clockNs[stage] += compute.ns();
        } else if (operation instanceof TrainingStep.Send send) {
            clockNs[stage] += timeNs.applyAsDouble(send.collective());
            arrivals(stage, send.toStage()).add(clockNs[stage]);
        } else if (operation instanceof TrainingStep.Receive receive
                && !arrivals(receive.fromStage(), stage).isEmpty()) {
            clockNs[stage] = Math.max(
                    clockNs[stage], arrivals(receive.fromStage(), stage).remove());
        } else {
            return false;
        }
        next[stage]++;
        return true;
    }

    private boolean join(int stage, TrainingStep.Join join) {
        List<Integer> members = join.withStages().contains(stage) ? join.withStages() : List.of(stage);
        if (!members.stream().allMatch(member -> join.equals(pending(member)))) {
            return false;
        }
        double startNs =
                members.stream().mapToDouble(member -> clockNs[member]).max().orElseThrow();
        for (int member : members) {
            clockNs[member] = startNs + timeNs.applyAsDouble(join.collective());
            next[member]++;
        }
        return true;
    }

    private @Nullable Operation pending(int stage) {
        return next[stage] < stages.get(stage).size() ? stages.get(stage).get(next[stage]) : null;
    }

    private ArrayDeque<Double> arrivals(int from, int to) {
        return arrivalsNs.computeIfAbsent(new Route(from, to), unused -> new ArrayDeque<>());
    }
}
