package io.fabrictwin.collectors.gnmi.state;

import io.fabrictwin.collectors.gnmi.profile.GnmiProfile;
import io.fabrictwin.collectors.gnmi.profile.MetricRule;
import io.fabrictwin.collectors.gnmi.profile.PathStep;
import io.fabrictwin.collectors.names.AliasReports;
import io.fabrictwin.collectors.names.Directory;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Turns entries' values into metrics, and gathers those into a frame for each device of a box. */
final class FrameWriter {
    private final ReadingTimes times;
    private final LinkSpeeds linkSpeeds;
    private final List<Entry> unnamed = new ArrayList<>();
    private final Tally tally;
    private final Consumer<Frame> frames;
    private final Map<String, FrameBuilder> builders = new LinkedHashMap<>();
    private final Subjects subjects;
    private final AliasReports aliases;
    private final Set<String> toldOfThreshold = new HashSet<>();
    private long chassisThresholdBytes;
    private long combined;
    private long frameNumber;

    private long mapped;
    private long uncounted;

    FrameWriter(
            GnmiProfile profile,
            MappingOptions options,
            ReadingTimes times,
            Directory directory,
            Directory.Box box,
            Tally tally,
            Consumer<Frame> frames) {
        this.times = times;
        linkSpeeds = new LinkSpeeds(options);
        this.tally = tally;
        this.frames = frames;
        aliases = new AliasReports(directory, box);
        subjects = new Subjects(profile, directory, box, this::gone);
    }

    Subjects subjects() {
        return subjects;
    }

    List<String> assumptions() {
        return linkSpeeds.assumptions();
    }

    /** Notes a value that will count as unmapped unless an entry makes use of it. */
    void expect(Node leaf) {
        leaf.uncounted = true;
        uncounted++;
    }

    /** Writes the entry's values that came after the sequence number. */
    void write(Entry entry, long after) {
        Subjects.Subject subject = subjects.of(entry);
        if (subject == null) {
            if (subjects.isOfChassis(entry)) {
                keepForEveryChip(entry);
            }
            if (entry.rule.teachesNames()) {
                countAsMapped(entry);
            } else if (!entry.explained) {
                entry.explained = true;
                unnamed.add(entry);
            }
            return;
        }
        long timeNs = times.timeOf(entry);
        // An event's leaves that are the same as the last one's may not have been sent again.
        long newAfter = entry.rule.timing().eventAt() == PathStep.NO_LEAF ? after : 0;
        if (timeNs != ReadingTimes.REPEAT) {
            FrameBuilder builder = builderOf(subject);
            for (MetricRule output : entry.rule.outputs()) {
                write(entry, output, subject, builder, newAfter, timeNs);
            }
            sendIfFull(builder);
        }
        countAsMapped(entry);
    }

    private void countAsMapped(Entry entry) {
        for (Node[] nodes : entry.leaves) {
            for (Node leaf : nodes) {
                mapped += count(leaf) ? 1 : 0;
            }
        }
    }

    /** Writes again, with their old times, the values that the test takes. A peak is of its own sample alone. */
    void restate(Entry entry, Predicate<Node> test) {
        Subjects.Subject subject = entry.subject;
        if (subject == null
                || subject.kind == Kind.FEC_BIN
                || entry.rule.timing().refreshNs() > 0
                || entry.rule.timing().eventAt() != PathStep.NO_LEAF) {
            return;
        }
        FrameBuilder builder = builderOf(subject);
        for (MetricRule output : entry.rule.outputs()) {
            if (output.metric != Metric.PEAK_BYTES && allLeaves(entry, output, test)) {
                write(entry, output, subject, builder, 0, 0);
            }
        }
        sendIfFull(builder);
    }

    private static boolean allLeaves(Entry entry, MetricRule output, Predicate<Node> test) {
        for (int index : output.leaves) {
            for (Node leaf : entry.leaves[index]) {
                if (!test.test(leaf)) {
                    return false;
                }
            }
        }
        return true;
    }

    void send() {
        builders.forEach((device, builder) -> {
            if (!builder.isEmpty()) {
                if (chassisThresholdBytes > 0 && toldOfThreshold.add(device)) {
                    builder.put(
                            Kind.DEVICE,
                            "",
                            times.newestStampNs(),
                            Metric.PAUSE_THRESHOLD_BYTES,
                            chassisThresholdBytes);
                }
                aliases.addIfDue(device, builder, times.newestStampNs(), times.arrivalNs());
                frames.accept(builder.build("", times.arrivalNs()));
            }
        });
        frameNumber++;
    }

    /** Call it once every queued entry is written. */
    void settleCounts() {
        unnamed.forEach(this::explainLeftOut);
        unnamed.clear();
        tally.mapped(mapped);
        tally.unmapped(Math.max(0, uncounted));
        mapped = 0;
        uncounted = 0;
    }

    private void write(
            Entry entry,
            MetricRule output,
            Subjects.Subject subject,
            FrameBuilder builder,
            long after,
            long fixedTimeNs) {
        long timeNs = 0;
        boolean isNew = false;
        for (int index : output.leaves) {
            for (Node leaf : entry.leaves[index]) {
                isNew |= leaf.sequence > after;
                timeNs = Math.max(timeNs, leaf.timeNs);
            }
        }
        if (!output.metric.appliesTo(subject.kind)) {
            return;
        }
        subject.frame = frameNumber;
        if (output.method == MetricRule.Method.EVENT_COUNT) {
            builder.put(
                    subject.kind,
                    subject.name,
                    times.newestStamp(entry),
                    output.metric,
                    times.countEvents(entry, output.leaves[0]));
        } else if (timeNs == 0 && output.absent != null) {
            timeNs = fixedTimeNs == 0 ? times.newestStamp(entry) : fixedTimeNs;
            builder.put(subject.kind, subject.name, timeNs, output.metric, output.absent);
        } else if (isNew) {
            timeNs = fixedTimeNs == 0 ? timeNs : fixedTimeNs;
            if (output.metric.type() == Metric.Type.TEXT) {
                writeText(entry, output, subject, builder, timeNs);
            } else {
                writeNumber(entry, output, subject, builder, timeNs);
            }
        }
    }

    private void writeNumber(
            Entry entry, MetricRule output, Subjects.Subject subject, FrameBuilder builder, long timeNs) {
        long total = 0;
        boolean hasParts = output.method == MetricRule.Method.TOTAL && !subject.entries.isEmpty();
        for (int i = 0; i < (hasParts ? subject.entries.size() : 1); i++) {
            Entry part = hasParts ? subject.entries.get(i) : entry;
            if (part.rule.start() == entry.rule.start()) {
                if (!combine(part, output)) {
                    return;
                }
                total += combined;
            }
        }
        boolean isFlag = output.metric.type() == Metric.Type.FLAG;
        if (total != 0 || !output.zeroIsUnknown) {
            builder.put(subject.kind, subject.name, timeNs, output.metric, isFlag ? Long.signum(total) : total);
        }
        if (output.metric == Metric.UP && subject.kind == Kind.LINK) {
            writeUntold(entry, subject.name, builder, timeNs);
        }
    }

    /** Leaves the entry's value in {@link #combined}. Returns false where it has none. */
    private boolean combine(Entry entry, MetricRule output) {
        combined = 0;
        for (int index : output.leaves) {
            for (Node leaf : entry.leaves[index]) {
                long number = leaf.number;
                if (leaf.text != null || !output.takesAsItIs(number)) {
                    String value = leaf.sequence == 0 ? null : output.translate(leaf.asText());
                    if (value == null) {
                        return false;
                    }
                    try {
                        number = output.number(value);
                    } catch (NumberFormatException e) {
                        bad(leaf, String.valueOf(e.getMessage()));
                        return false;
                    }
                }
                combined = output.method == MetricRule.Method.HIGHEST ? Math.max(combined, number) : combined + number;
            }
            if (output.method == MetricRule.Method.FIRST && entry.leaves[index].length > 0) {
                break;
            }
        }
        return true;
    }

    /** A chassis has one pause threshold for all its chips. Each gets it with its next frame. */
    private void keepForEveryChip(Entry entry) {
        for (MetricRule output : entry.rule.outputs()) {
            if (output.metric == Metric.PAUSE_THRESHOLD_BYTES && combine(entry, output)) {
                chassisThresholdBytes = combined;
                toldOfThreshold.clear();
                countAsMapped(entry);
            }
        }
    }

    /** What the user or the profile knows of a link, and the box does not say. */
    private void writeUntold(Entry entry, String link, FrameBuilder builder, long timeNs) {
        long speedBps = linkSpeeds.of(entry);
        if (speedBps > 0) {
            builder.put(Kind.LINK, link, timeNs, Metric.SPEED_BPS, speedBps);
        }
        if (entry.rule.timing().statusLagS() > 0) {
            builder.put(
                    Kind.LINK,
                    link,
                    timeNs,
                    Metric.STATUS_LAG_S,
                    entry.rule.timing().statusLagS());
        }
    }

    private void writeText(
            Entry entry, MetricRule output, Subjects.Subject subject, FrameBuilder builder, long timeNs) {
        String given = output.text.render(entry);
        String text = given == null ? null : output.translate(given);
        if (text != null && output.metric == Metric.PEER) {
            text = subjects.peer(entry, text);
        } else if (text != null && output.metric == Metric.ROLE && Role.byLabel(text) == null) {
            bad(entry.leaves[output.leaves[0]][0], "is neither leaf nor fabric");
            text = null;
        }
        if (text != null) {
            builder.put(subject.kind, subject.name, timeNs, output.metric, text);
        }
    }

    /** Gives an entry without a name as an example of what is not mapped, unless another rule made use of its values. */
    private void explainLeftOut(Entry entry) {
        if (!entry.places.isEmpty()
                && Arrays.stream(entry.leaves).flatMap(Arrays::stream).anyMatch(leaf -> leaf.uncounted)) {
            Node place = entry.places.get(0);
            tally.unmappedExample(
                    entry.rule.kind() == null
                            ? place.path() + ", which is neither a port nor a link by its name"
                            : place.pathWithoutKeys() + ", for entries that nothing names as a port, link or VOQ");
        }
    }

    private void gone(Subjects.Subject subject) {
        if (subject.kind != Kind.DEVICE) {
            if (subject.frame == frameNumber) {
                send();
            }
            sendIfFull(builderOf(subject).gone(subject.kind, subject.name));
        }
    }

    private FrameBuilder builderOf(Subjects.Subject subject) {
        return builders.computeIfAbsent(subject.device, FrameBuilder::new);
    }

    private void sendIfFull(FrameBuilder builder) {
        if (builder.isFull()) {
            frames.accept(builder.build("", times.arrivalNs()));
        }
    }

    private void bad(Node leaf, String why) {
        if (count(leaf)) {
            tally.bad(leaf.path() + ": " + Text.quote(leaf.asText()) + " " + why);
        }
    }

    private boolean count(Node leaf) {
        boolean isFirstTime = leaf.uncounted;
        leaf.uncounted = false;
        uncounted -= isFirstTime ? 1 : 0;
        return isFirstTime;
    }
}
