package io.fabrictwin.collectors.gnmi.decode;

import io.fabrictwin.collectors.gnmi.profile.GnmiProfile;
import io.fabrictwin.collectors.gnmi.profile.LeafPaths;
import io.fabrictwin.collectors.gnmi.state.MappingOptions;
import io.fabrictwin.collectors.names.Directory;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.TypedValue;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Maps what other tools recorded from any number of boxes to frames. Not thread-safe. */
public final class RecordingMapper {
    public static final int MAX_BOXES = 10_000;

    private static final int EXAMPLES_SHOWN = 3;

    private final GnmiProfile profile;
    private final LeafPaths leafPaths;
    private final Consumer<Frame> frames;
    private final Directory directory = new Directory();
    private final Tally tally = new Tally();
    private final Map<String, PathMapper> mappers = new LinkedHashMap<>();

    /**
     * Frames have no collector, and the arrival time of the last message from their box.
     *
     * @param profile a built-in profile's name or a file's path; null for the rules of all that are built in
     */
    public RecordingMapper(@Nullable String profile, Consumer<Frame> frames) {
        this.profile = profile == null ? GnmiProfile.combined() : GnmiProfile.REGISTRY.find(profile);
        this.frames = frames;
        leafPaths = new LeafPaths(this.profile);
    }

    public void notification(String device, long arrivalNs, Notification notification) {
        PathMapper mapper = mapperOf(device);
        if (mapper != null) {
            mapper.notification(notification, arrivalNs);
        }
    }

    /** Maps an event of gnmic or a metric of Telegraf, with its tags and its values named as the tool wrote them. */
    public void event(
            String device,
            long arrivalNs,
            long timeNs,
            String measurement,
            Map<String, String> tags,
            Map<String, TypedValue> values,
            List<String> deletes) {
        PathMapper mapper = mapperOf(device);
        if (mapper != null) {
            mapper.state().begin(timeNs, arrivalNs);
            new FlatEvent(measurement, tags).mapInto(mapper.state(), leafPaths, values, deletes);
        }
    }

    /** Tells of a gNMI target that a box will report under, so that its first chip is not taken for the whole box. */
    public void expect(String device, String target) {
        PathMapper mapper = mapperOf(device);
        if (mapper != null) {
            mapper.state().tree().root(target);
        }
    }

    /** Sends what has gathered. Before this, only full frames are sent. */
    public void flush() {
        mappers.values().forEach(mapper -> mapper.state().writeNames());
        mappers.values().forEach(PathMapper::flush);
    }

    /** Complete after a {@link #flush}. */
    public Tally tally() {
        return tally;
    }

    /** What a user should know of what was left out. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        TargetStatus.Counts counts = tally.counts();
        if (counts.unmappedValues() > 0) {
            warnings.add(
                    "no profile maps " + count(counts.unmappedValues(), "value") + examples(tally.unmappedExamples()));
        }
        if (counts.badValues() > 0) {
            warnings.add(count(counts.badValues(), "value") + " could not be read" + examples(tally.badExamples()));
        }
        long repaired =
                mappers.values().stream().mapToLong(PathMapper::repairedStamps).sum();
        if (repaired > 0) {
            warnings.add("repaired " + count(repaired, "timestamp") + ", missing or not in nanoseconds");
        }
        return warnings;
    }

    private static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    private static String examples(List<String> examples) {
        return examples.isEmpty()
                ? ""
                : examples.stream().limit(EXAMPLES_SHOWN).collect(Collectors.joining(", ", ", such as ", ""));
    }

    private @Nullable PathMapper mapperOf(String device) {
        if (mappers.size() >= MAX_BOXES && !mappers.containsKey(device)) {
            tally.bad("a message from " + Text.quote(device) + ", past the limit of " + MAX_BOXES + " boxes");
            return null;
        }
        return mappers.computeIfAbsent(device, name -> {
            PathMapper mapper = new PathMapper(name, profile, MappingOptions.DEFAULT, directory, tally, frames);
            // A recording may be one sample long, and nothing of it may be held back.
            mapper.stopAwaitingNames();
            return mapper;
        });
    }
}
