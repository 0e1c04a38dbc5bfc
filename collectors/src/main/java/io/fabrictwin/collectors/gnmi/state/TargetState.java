package io.fabrictwin.collectors.gnmi.state;

import io.fabrictwin.collectors.gnmi.profile.GnmiProfile;
import io.fabrictwin.collectors.names.Directory;
import io.fabrictwin.collectors.session.Tally;
import io.fabrictwin.gnmi.wire.PathElem;
import io.fabrictwin.schemas.telemetry.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The latest values of one box, and which of them are yet to go in a frame. */
public final class TargetState {
    static final int MAX_TEXT_CHARS = 1024;

    /** After this many, unmapped values are only counted: spelling out a path costs more than mapping one. */
    private static final int EXAMPLES_OFFERED = 5000;

    private final PathTree tree;

    private final MappingOptions options;
    private final Tally tally;
    private final ReadingTimes times;
    private final FrameWriter writer;
    private final List<Entry> queuedNames = new ArrayList<>();
    private final List<Entry> queued = new ArrayList<>();
    private long sequence;
    private long restatements;
    private long sequenceBeforeMessage;
    private long timeNs;
    private long newestTimeNs;
    private long repairedStamps;
    private long unmapped;
    private int examplesOffered;
    private @Nullable Runnable rereadNames;

    public TargetState(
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
        options.latencyBins().forEach((id, edge) -> tree.namespace("").define(MappingOptions.LATENCY_BINS, id, edge));
        times = new ReadingTimes(options);
        writer = new FrameWriter(profile, options, times, directory, box, tally, frames);
    }

    public PathTree tree() {
        return tree;
    }

    /** Starts a message, whose values all have one time. */
    public void begin(long stamp, long arrivalNs) {
        timeNs = Math.max(1, options.timestampUnit().toNs(stamp, arrivalNs));
        newestTimeNs = Math.max(newestTimeNs, timeNs);
        repairedStamps += timeNs != stamp && options.timestampUnit() == TimestampUnit.AUTO ? 1 : 0;
        sequenceBeforeMessage = sequence;
        times.messageCame(arrivalNs, timeNs);
    }

    /** Sets a leaf to a text, or where that is null to an unsigned number. */
    public void set(Node leaf, long number, @Nullable String text) {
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
        leaf.arrivalNs = times.arrivalNs();
        leaf.sequence = ++sequence;
        writer.expect(leaf);
    }

    /** Counts values at a node that no rule reads. */
    public void skip(Node node, long values, Supplier<String> path) {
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

    public void bad(String problem) {
        tally.bad(problem);
    }

    /** Removes a subtree. What it held is written first. */
    public void delete(Node node) {
        if (!node.isStandIn()) {
            writeBelow(node);
            tree.remove(node, this::removed);
        }
    }

    /** Removes what the current message left out below a node. Returns whether anything is left. */
    public boolean keepOnlyCurrent(Node node) {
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
    public void expire(long sinceNs) {
        for (Entry entry : List.copyOf(tree.entries())) {
            if (!entry.rule.teachesNames() && entry.places.stream().allMatch(place -> newestArrival(place) < sinceNs)) {
                List.copyOf(entry.places).forEach(this::delete);
            }
        }
    }

    /** Writes again the values that last arrived in a range of time, which the box leaves out while they stand. */
    public void restate(List<PathElem> path, long fromNs, long toNs) {
        long pass = ++restatements;
        List<Entry> standing = new ArrayList<>();
        for (Node leaf : tree.leavesBelow(path)) {
            if (leaf.arrivalNs >= fromNs && leaf.arrivalNs <= toNs) {
                leaf.restatement = pass;
                for (Entry entry : leaf.readers) {
                    if (entry.restatement != pass) {
                        entry.restatement = pass;
                        standing.add(entry);
                    }
                }
            }
        }
        standing.forEach(entry -> writer.restate(entry, leaf -> leaf.restatement == pass));
    }

    public void endGrace() {
        writer.subjects().endGrace();
    }

    public void writeQueued() {
        if (times.sessionLengthNs() > Subjects.GRACE_NS) {
            endGrace();
        }
        writeNames();
        writeAll(queued);
        writer.settleCounts();
        tally.unmapped(unmapped);
        unmapped = 0;
    }

    public void send() {
        writer.send();
    }

    /** The newest device time since this was last asked, or 0. */
    public long takeNewestTimeNs() {
        long newestNs = newestTimeNs;
        newestTimeNs = 0;
        return newestNs;
    }

    public long repairedStamps() {
        return repairedStamps;
    }

    /** Takes in the names that the box has given, which other boxes may need. */
    public void writeNames() {
        queuedNames.forEach(writer.subjects()::learn);
        writeAll(queuedNames);
    }

    /**
     * A box that deletes an id which a table names may have given all its ids anew, as SONiC does when an ASIC restarts. From
     * now on that empties the namespace's tables, and calls the task, which should have them read again.
     */
    public void whenNamesGoStale(Runnable task) {
        rereadNames = task;
    }

    /** What was taken for granted, as sentences. */
    public List<String> assumptions() {
        return writer.assumptions();
    }

    private void removed(Entry entry) {
        if (rereadNames != null && entry.subject != null && entry.rule.name().hasLookups()) {
            writer.subjects().forgetTables(entry.namespace);
            rereadNames.run();
        }
        writer.subjects().release(entry);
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
