package io.fabrictwin.collectors.mapping;

import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Turns entries' values into metrics, and gathers those into a frame for each device of a box. */
final class FrameWriter {
    private final MappingOptions options;
    private final Tally tally;
    private final Consumer<Frame> frames;
    private final Map<String, FrameBuilder> builders = new LinkedHashMap<>();
    private final Subjects subjects;
    private long frameNumber;
    private long arrivalNs;
    private long mapped;
    private long uncounted;

    FrameWriter(
            GnmiProfile profile,
            MappingOptions options,
            Directory directory,
            Directory.Box box,
            Tally tally,
            Consumer<Frame> frames) {
        this.options = options;
        this.tally = tally;
        this.frames = frames;
        subjects = new Subjects(profile, directory, box, this::gone);
    }

    Subjects subjects() {
        return subjects;
    }

    void arrivedAt(long newArrivalNs) {
        arrivalNs = newArrivalNs;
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
            explainLeftOut(entry);
            return;
        }
        long timeNs = entry.rule.refreshNs() == 0 ? 0 : refreshTime(entry);
        if (timeNs != RefreshClock.REPEAT) {
            FrameBuilder builder = builderOf(subject);
            for (Output output : entry.rule.outputs()) {
                write(entry, output, subject, builder, after, timeNs);
            }
            sendIfFull(builder);
        }
        for (Node[] nodes : entry.leaves) {
            for (Node leaf : nodes) {
                mapped += count(leaf) ? 1 : 0;
            }
        }
    }

    /** Writes again, with their old times, the values that the test takes. A peak is of its own sample alone. */
    void restate(Entry entry, Predicate<Node> test) {
        Subjects.Subject subject = entry.subject;
        if (subject == null || entry.rule.refreshNs() > 0) {
            return;
        }
        FrameBuilder builder = builderOf(subject);
        for (Output output : entry.rule.outputs()) {
            if (output.metric != Metric.PEAK_BYTES
                    && Arrays.stream(output.leaves)
                            .mapToObj(index -> entry.leaves[index])
                            .flatMap(Arrays::stream)
                            .allMatch(test)) {
                write(entry, output, subject, builder, 0, 0);
            }
        }
        sendIfFull(builder);
    }

    void send() {
        for (FrameBuilder builder : builders.values()) {
            if (!builder.isEmpty()) {
                frames.accept(builder.build("", arrivalNs));
            }
        }
        frameNumber++;
    }

    /** Call it once every queued entry is written. */
    void settleCounts() {
        tally.mapped(mapped);
        tally.unmapped(Math.max(0, uncounted));
        mapped = 0;
        uncounted = 0;
    }

    private void write(
            Entry entry, Output output, Subjects.Subject subject, FrameBuilder builder, long after, long fixedTimeNs) {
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
        if (timeNs == 0 && output.absent != null) {
            timeNs = fixedTimeNs == 0 ? newestTime(entry) : fixedTimeNs;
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

    private void writeNumber(Entry entry, Output output, Subjects.Subject subject, FrameBuilder builder, long timeNs) {
        long total = 0;
        for (int index : output.leaves) {
            for (Node leaf : entry.leaves[index]) {
                if (output.takesAsItIs(leaf)) {
                    total += leaf.number;
                    continue;
                }
                String value = leaf.sequence == 0 ? null : output.translate(leaf.asText());
                if (value == null) {
                    return;
                }
                try {
                    total += output.number(value);
                } catch (NumberFormatException e) {
                    bad(leaf, String.valueOf(e.getMessage()));
                    return;
                }
            }
            if (output.takesFirst && entry.leaves[index].length > 0) {
                break;
            }
        }
        boolean isFlag = output.metric.type() == Metric.Type.FLAG;
        if (total != 0 || output.metric != Metric.SPEED_BPS) {
            builder.put(subject.kind, subject.name, timeNs, output.metric, isFlag ? Long.signum(total) : total);
        }
        if (output.metric == Metric.UP && subject.kind == Kind.LINK) {
            writeUntold(entry.rule, subject.name, builder, timeNs);
        }
    }

    /** What the user or the profile knows of a link, and the box does not say. */
    private void writeUntold(Rule rule, String link, FrameBuilder builder, long timeNs) {
        if (options.linkSpeedBps() > 0) {
            builder.put(Kind.LINK, link, timeNs, Metric.SPEED_BPS, options.linkSpeedBps());
        }
        if (rule.statusLagS() > 0) {
            builder.put(Kind.LINK, link, timeNs, Metric.STATUS_LAG_S, rule.statusLagS());
        }
    }

    private void writeText(Entry entry, Output output, Subjects.Subject subject, FrameBuilder builder, long timeNs) {
        String given = output.text.render(entry);
        String text = given == null ? null : output.translate(given);
        if (text != null && output.metric == Metric.PEER) {
            text = subjects.peer(entry, text);
        } else if (text != null && Role.byLabel(text) == null) {
            bad(entry.leaves[output.leaves[0]][0], "is neither leaf nor fabric");
            text = null;
        }
        if (text != null) {
            builder.put(subject.kind, subject.name, timeNs, output.metric, text);
        }
    }

    private long refreshTime(Entry entry) {
        if (entry.refreshClock == null) {
            entry.refreshClock = new RefreshClock(
                    options.refresh(Duration.ofNanos(entry.rule.refreshNs())).toNanos());
        }
        long fingerprint = 0;
        for (Node[] nodes : entry.leaves) {
            for (Node leaf : nodes) {
                fingerprint = 1_000_000_007L * fingerprint + (leaf.text == null ? leaf.number : leaf.text.hashCode());
            }
        }
        return entry.refreshClock.date(newestTime(entry), fingerprint);
    }

    private long newestTime(Entry entry) {
        long timeNs = 0;
        for (Node[] nodes : entry.leaves) {
            for (Node leaf : nodes) {
                timeNs = Math.max(timeNs, leaf.timeNs);
            }
        }
        return timeNs == 0 ? arrivalNs : timeNs;
    }

    /** Gives an interface that is no part of the fabric as an example of what is not mapped, once. */
    private void explainLeftOut(Entry entry) {
        if (entry.rule.kind() == null && !entry.explained) {
            entry.explained = true;
            tally.unmappedExample(entry.places.get(0).path() + ", which is neither a port nor a link by its name");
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
            frames.accept(builder.build("", arrivalNs));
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
