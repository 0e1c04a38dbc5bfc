package io.fabrictwin.collectors.session;

import io.fabrictwin.schemas.telemetry.Frame;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One reading of a box.
 *
 * @param identity what the box says it is; may be empty
 * @param profile the name of the profile that was given or picked
 * @param notes what the user should know, such as a path that the box refused
 */
public record ProbeResult(
        String protocol,
        String identity,
        String profile,
        List<Frame> frames,
        Tally tally,
        List<String> notes,
        List<Advice> advice) {
    public ProbeResult(
            String protocol, String identity, String profile, List<Frame> frames, Tally tally, List<String> notes) {
        this(protocol, identity, profile, frames, tally, notes, List.of());
    }

    public ProbeResult {
        frames = List.copyOf(frames);
        notes = List.copyOf(notes);
    }

    public ProbeResult withFrames(List<Frame> others) {
        return new ProbeResult(protocol, identity, profile, others, tally, notes, advice);
    }

    /** The readings of one box by several protocols, as one. */
    public static ProbeResult combine(List<ProbeResult> results) {
        Tally tally = new Tally();
        results.forEach(result -> tally.add(result.tally()));
        return new ProbeResult(
                joined(results, ProbeResult::protocol, " and "),
                joined(results, ProbeResult::identity, "; "),
                joined(results, ProbeResult::profile, " and "),
                results.stream().flatMap(result -> result.frames().stream()).toList(),
                tally,
                results.stream().flatMap(result -> result.notes().stream()).toList(),
                results.stream().flatMap(result -> result.advice().stream()).toList());
    }

    private static String joined(List<ProbeResult> results, Function<ProbeResult, String> part, String separator) {
        return results.stream().map(part).distinct().collect(Collectors.joining(separator));
    }
}
