package io.fabrictwin.collectors.mapping;

import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.wire.gnmi.PathElem;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The latest values of one box, and which of them are yet to go in a frame. */
final class BoxState {
    static final int MAX_TEXT_CHARS = 1024;

    /** After this many, unmapped values are only counted: spelling out a path costs more than mapping one. */
    private static final int EXAMPLES_OFFERED = 5000;

    final PathTree tree;

    private final MappingOptions options;
    private final Tally tally;
    private final FrameWriter writer;
    private final List<Entry> queuedNames = new ArrayList<>();
    private final List<Entry> queued = new ArrayList<>();
    private long sequence;
    private long sequenceBeforeMessage;
    private long timeNs;
    private long newestTimeNs;
    private long arrivalNs;
    private long firstArrivalNs;
    private long repairedStamps;
    private long unmapped;
    private int examplesOffered;

    BoxState(
            String name,
            GnmiProfile profile,
            MappingOptions options,
            Directory directory,
            Tally tally,
            Consumer<Frame> frames) {
        this.options = options;
        this.tally = tally;
        Directory.Box box = directory.box(name);
        tree = new PathTree(profile, box, options.maxSeries());
        writer = new FrameWriter(profile, options, directory, box, tally, frames);
    }

    /** Starts a message, whose values all have one time. */
    void begin(long stamp, long newArrivalNs) {
        arrivalNs = newArrivalNs;
        firstArrivalNs = firstArrivalNs == 0 ? arrivalNs : firstArrivalNs;
        timeNs = Math.max(1, options.timestampUnit().toNs(stamp, arrivalNs));
        newestTimeNs = Math.max(newestTimeNs, timeNs);
        repairedStamps += timeNs != stamp && options.timestampUnit() == TimestampUnit.AUTO ? 1 : 0;
        sequenceBeforeMessage = sequence;
        writer.arrivedAt(arrivalNs);
    }

    /** Sets a leaf to a text, or where that is null to an unsigned number. */
    void set(Node leaf, long number, @Nullable String text) {
        if (leaf.readers.length == 0) {
            skip(leaf, 1, leaf::pathWithoutKeys);
            return;
        }
        if (text != null && text.length() > MAX_TEXT_CHARS) {
            bad(leaf.path() + ": is longer than the limit of " + MAX_TEXT_CHARS + " characters");
            return;
        }
        for (Entry entry : leaf.readers) {
            if (leaf.sequence > entry.writtenUpTo && leaf.sequence <= sequenceBeforeMessage) {
                writeNames();
                write(entry);
            }
            if (!entry.queued) {
                entry.queued = true;
                (entry.rule.teachesNames() ? queuedNames : queued).add(entry);
            }
        }
        leaf.number = number;
        leaf.text = text;
        leaf.timeNs = timeNs;
        leaf.arrivalNs = arrivalNs;
        leaf.sequence = ++sequence;
        writer.expect(leaf);
    }

    /** Counts values at a node that no rule reads. */
    void skip(Node node, long values, Supplier<String> path) {
        if (node == Node.REFUSED) {
            tally.bad("a value past the limit of " + options.maxSeries()
                    + " paths (max-series), or with a name of over " + PathTree.MAX_NAME_CHARS + " characters");
        } else if (examplesOffered < EXAMPLES_OFFERED && values > 0) {
            examplesOffered++;
            tally.unmapped(path.get());
            unmapped += values - 1;
        } else {
            unmapped += values;
        }
    }

    void bad(String problem) {
        tally.bad(problem);
    }

    /** Removes a subtree. What it held is written first. */
    void delete(Node node) {
        if (!node.isStandIn()) {
            writeBelow(node);
            tree.remove(node, writer.subjects()::release);
        }
    }

    /** Removes what the current message left out below a node. Returns whether anything is left. */
    boolean keepOnlyCurrent(Node node) {
        boolean isCurrent = node.sequence > sequenceBeforeMessage;
        for (Node child : List.copyOf(node.children.values())) {
            isCurrent |= keepOnlyCurrent(child);
        }
        if (!isCurrent) {
            delete(node);
        }
        return isCurrent;
    }

    /** Removes the entries that have not been heard of since a time. */
    void expire(long sinceNs) {
        for (Entry entry : List.copyOf(tree.entries())) {
            if (!entry.rule.teachesNames() && entry.places.stream().allMatch(place -> newestArrival(place) < sinceNs)) {
                List.copyOf(entry.places).forEach(this::delete);
            }
        }
    }

    /** Writes again the values that last arrived in a range of time, which the box leaves out while they stand. */
    void restate(List<PathElem> path, long fromNs, long toNs) {
        Set<Node> standing = new LinkedHashSet<>();
        Deque<Node> unvisited = new ArrayDeque<>();
        tree.roots().forEach(root -> unvisited.addAll(tree.select(root, path)));
        for (Node node = unvisited.poll(); node != null; node = unvisited.poll()) {
            unvisited.addAll(node.children.values());
            if (node.arrivalNs >= fromNs && node.arrivalNs <= toNs) {
                standing.add(node);
            }
        }
        standing.stream()
                .flatMap(leaf -> Arrays.stream(leaf.readers))
                .distinct()
                .forEach(entry -> writer.restate(entry, standing::contains));
    }

    void endGrace() {
        writer.subjects().endGrace();
    }

    void writeQueued() {
        if (arrivalNs - firstArrivalNs > Subjects.GRACE_NS) {
            endGrace();
        }
        writeNames();
        writeAll(queued);
        writer.settleCounts();
        tally.unmapped(unmapped);
        unmapped = 0;
    }

    void send() {
        writer.send();
    }

    /** The newest device time since this was last asked, or 0. */
    long takeNewestTimeNs() {
        long newestNs = newestTimeNs;
        newestTimeNs = 0;
        return newestNs;
    }

    long repairedStamps() {
        return repairedStamps;
    }

    /** Takes in the names that the box has given, which other boxes may need. */
    void writeNames() {
        queuedNames.forEach(writer.subjects()::learn);
        writeAll(queuedNames);
    }

    private void writeAll(List<Entry> entries) {
        for (Entry entry : entries) {
            if (entry.queued && !entry.places.isEmpty()) {
                write(entry);
            }
        }
        entries.clear();
    }

    private void write(Entry entry) {
        writer.write(entry, entry.writtenUpTo);
        entry.writtenUpTo = sequence;
        entry.queued = false;
    }

    private void writeBelow(Node node) {
        for (Entry entry : node.readers) {
            if (entry.queued) {
                writeNames();
                write(entry);
            }
        }
        node.children.values().forEach(this::writeBelow);
    }

    private static long newestArrival(Node node) {
        long newestNs = node.arrivalNs;
        for (Node child : node.children.values()) {
            newestNs = Math.max(newestNs, newestArrival(child));
        }
        return newestNs;
    }
}
