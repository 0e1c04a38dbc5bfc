package io.fabrictwin.collectors.session;

import io.fabrictwin.schemas.telemetry.Frame;
import java.util.List;

/**
 * One reading of a box.
 *
 * @param identity what the box says it is; may be empty
 * @param profile the name of the profile that was given or picked
 * @param notes what the user should know, such as a path that the box refused
 */
public record ProbeResult(
        String protocol, String identity, String profile, List<Frame> frames, Tally tally, List<String> notes) {

    public ProbeResult {
        frames = List.copyOf(frames);
        notes = List.copyOf(notes);
    }
}
