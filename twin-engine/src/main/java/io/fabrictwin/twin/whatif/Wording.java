package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.wire.results.Estimate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The sentences of an answer. */
final class Wording {
    /** The recording counts as throttled once its collectives took this many times longer than at line rate. */
    private static final double THROTTLED = 1.02;

    private Wording() {}

    static String reason(Outcome outcome, List<String> doubts) {
        if (outcome.verdict() != Verdict.PARTITIONED || outcome.cutOff().isEmpty()) {
            return reason(outcome.verdict(), outcome.slowdown(), doubts);
        }
        return outcome.cutOff().size() == 1
                ? outcome.cutOff().get(0) + " loses its last link"
                : outcome.cutOff().size() + " leaves lose their last link";
    }

    static String reason(Verdict verdict, Estimate slowdown, List<String> doubts) {
        return switch (verdict) {
            case PARTITIONED -> "ports that talk to each other no longer can";
            case DEGRADED -> "the worst-hit job's collectives take " + percent(slowdown.getValue()) + " longer";
            case SAFE ->
                slowdown.getHigh() <= 1
                        ? "no job's collectives take longer"
                        : "no job's collectives take more than " + percent(slowdown.getHigh()) + " longer";
            case UNKNOWN ->
                !doubts.isEmpty()
                        ? doubts.get(0)
                        : slowdown.hasHigh()
                                ? "collectives may take up to " + percent(slowdown.getHigh())
                                        + " longer, and safe is at most " + percent(Verdict.SAFE_SLOWDOWN)
                                : "every job of the recording is cut apart by what is already down";
        };
    }

    static List<String> notes(Trials trials, Changes changes, Outcome outcome, FabricSettings settings) {
        List<JobModel> jobs =
                trials.phases.stream().flatMap(phase -> phase.jobs.stream()).toList();
        List<String> notes = new ArrayList<>();
        double stretch =
                jobs.stream().mapToDouble(JobModel::fabricStretch).max().orElse(1);
        if (stretch > THROTTLED) {
            notes.add("The recording was itself throttled: for lack of links, collectives already took up to "
                    + percent(stretch) + " longer than at line rate. The slowdown comes on top of that.");
        }
        if (jobs.stream().anyMatch(job -> job.job.isHeldBack())) {
            notes.add(
                    "The recording was itself throttled: a host paused its port. That may hide what the change costs once the host is well.");
        } else if (jobs.stream().anyMatch(job -> job.job.pausedSenders())) {
            notes.add(
                    "The recording was itself throttled: senders were paused. Time spent paused is in the slowdown, and not in the latency.");
        }
        if (jobs.stream().anyMatch(job -> job.job.volumes().isEmpty())) {
            notes.add("No VOQ counts who sends to whom, so jobs are guessed from their ports' loads.");
        }
        if (outcome.slowdown().getValue() > 1 && settings.pauseThresholdBytes() == null) {
            notes.add(
                    "Set hardware.pause-threshold-bytes in the config to narrow the latency: it limits how deep queues get.");
        }
        if (outcome.jobs().stream()
                .anyMatch(hit -> hit.slowdown().getValue() > 1
                        && hit.model().job.bursts().evidence() == null)) {
            notes.add(
                    "The latency is that of bursts sent in one piece. A collective that waits between its steps queues less.");
        }
        if (trials.hasStranded()) {
            notes.add("Jobs that are cut apart by what is already down are left out, unless the change restores it.");
        }
        if (!changes.fail().isEmpty()) {
            notes.add("A part that fails also loses the cells on their way through it. One that is drained does not.");
        }
        if (changes.addElements() > 0) {
            notes.add(
                    "New elements are cabled like the best-cabled one. Whether the leaves have free links is not checked.");
        }
        return notes;
    }

    private static String percent(double ratio) {
        return String.format(Locale.ROOT, ratio < 1.1 ? "%.1f%%" : "%.0f%%", 100 * (ratio - 1));
    }
}
