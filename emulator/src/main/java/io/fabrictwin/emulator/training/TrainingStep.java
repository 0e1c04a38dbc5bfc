package io.fabrictwin.emulator.training;

import io.fabrictwin.emulator.scenario.Workload;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the ranks of a training job do in one step.
 *
 * @param stages each pipeline stage's operations, in order. All ranks of a stage do the same
 */
public record TrainingStep(int ranks, List<List<Operation>> stages) {

    /** Something that a stage does, and waits for. */
    public sealed interface Operation {}

    /** Work on the GPUs. */
    public record Compute(double ns) implements Operation {}

    /** A collective. {@code withStages} lists the stages that must all have reached it, or none. */
    public record Join(Collective collective, List<Integer> withStages) implements Operation {}

    /** Activations or gradients for another stage. */
    public record Send(Collective collective, int toStage) implements Operation {}

    /** The wait for another stage's next {@link Send}. */
    public record Receive(int fromStage) implements Operation {}

    /**
     * The same collective in every group of one kind at once.
     *
     * @param group its kind, such as {@code dp}
     * @param stride between the ranks of a group
     */
    public record Collective(Workload workload, long sizeBytes, String group, int groupSize, int stride) {}

    /** Whether the file gave the time of any work on the GPUs. */
    public boolean hasComputeTimes() {
        return stages.stream()
                .flatMap(List::stream)
                .anyMatch(operation -> operation instanceof Compute compute && compute.ns() > 0);
    }

    /** The same step after so much more work on every GPU. */
    public TrainingStep afterCompute(long ns) {
        return new TrainingStep(
                ranks,
                stages.stream()
                        .map(stage -> Stream.<Operation>concat(Stream.of(new Compute((double) ns)), stage.stream())
                                .toList())
                        .toList());
    }

    /** A stage's collectives, once for each time that it runs them. */
    Stream<Collective> collectives(int stage) {
        return stages.get(stage).stream()
                .flatMap(operation -> operation instanceof Join join
                        ? Stream.of(join.collective())
                        : operation instanceof Send send ? Stream.of(send.collective()) : Stream.empty());
    }

    /** The ranks of each group that runs the collective. */
    List<List<Integer>> groupsOf(Collective collective) {
        int span = (collective.groupSize() - 1) * collective.stride();
        int width = Math.min(collective.stride(), ranks / stages.size());
        return IntStream.range(0, ranks - span)
                .filter(first -> first % (span + collective.stride()) < width)
                .mapToObj(first -> IntStream.rangeClosed(0, collective.groupSize() - 1)
                        .mapToObj(member -> first + member * collective.stride())
                        .toList())
                .toList();
    }
}
