package io.fabrictwin.emulator.dialect.yang;

import io.fabrictwin.emulator.dialect.model.Query;
import io.fabrictwin.emulator.dialect.model.Row;
import io.fabrictwin.emulator.dialect.model.Selection;
import io.fabrictwin.emulator.dialect.model.Snapshot;
import io.fabrictwin.emulator.dialect.yang.Branch.Leaf;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.PathElem;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends the entries that a path reaches. An entry's paths are matched and built only once. */
final class TreeSelection implements Selection {
    private final PathPattern pattern;
    private final Query query;
    private final Stamps stamps;
    private final List<Entries> branches = new ArrayList<>();

    /** What a notification's timestamp means. */
    enum Stamps {
        /** Each entry is one notification. */
        SENDING,
        /** The leaves of an entry that last changed together are one notification. */
        LAST_CHANGE
    }

    TreeSelection(Map<Integer, List<Branch>> tree, Query query, Stamps stamps) {
        this.query = query;
        this.stamps = stamps;
        pattern = new PathPattern(query.prefix(), query.path());
        tree.forEach((device, own) -> own.stream()
                .filter(branch -> branch.origin().equals(pattern.origin()))
                .forEach(branch -> branches.add(new Entries(device, branch, new HashMap<>()))));
    }

    @Override
    public void send(Snapshot now, boolean changesOnly, Consumer<Notification> out) {
        for (Iterator<Entries> each = branches.iterator(); each.hasNext(); ) {
            Entries entries = each.next();
            Frame present = now.frame(entries.device());
            if (present == null) {
                continue;
            }
            Frame frame = entries.branch().cache().apply(present);
            Readings table = frame.readings(entries.branch().kind());
            // A branch's entries differ only in their keys, so the first tells whether the path can reach any.
            if (entries.byName().isEmpty() && table.rows() > 0 && !canReach(entries.branch(), table.name(0))) {
                each.remove();
                continue;
            }
            for (int index = 0; index < table.rows(); index++) {
                Entry entry =
                        entries.byName().computeIfAbsent(table.name(index), name -> match(entries.branch(), name));
                if (!entry.leaves.isEmpty()) {
                    send(
                            entry,
                            new Row(frame, table, index),
                            Row.device(present).timeNs(),
                            changesOnly,
                            out);
                }
            }
        }
    }

    private void send(Entry entry, Row row, long nowNs, boolean changesOnly, Consumer<Notification> out) {
        Map<Long, Updates> byStamp = new TreeMap<>();
        for (Chosen chosen : entry.leaves) {
            Object value = chosen.leaf.reading().of(row);
            boolean isNew = value != null && !value.equals(chosen.sent);
            if (isNew && stamps == Stamps.LAST_CHANGE) {
                chosen.changedNs = chosen.changedNs == 0 && !isCount(value)
                        ? OpenConfigTree.bootTimeNs(Row.device(row.frame()))
                        : row.timeNs();
            }
            if (value != null && (isNew || !changesOnly)) {
                byStamp.computeIfAbsent(
                                stamps == Stamps.SENDING ? nowNs : chosen.changedNs,
                                stamp -> Updates.in(query.encoding()))
                        .add(chosen.leaf, chosen.depth, value);
            }
            chosen.sent = value;
        }
        byStamp.forEach((stamp, updates) -> {
            Notification.Builder notification =
                    Notification.newBuilder().setTimestamp(stamp).setPrefix(entry.prefix);
            updates.addTo(notification);
            out.accept(notification.build());
        });
    }

    /** At first sight, a count is taken to have just moved, and anything else to have stood since the boot. */
    private static boolean isCount(@Nullable Object value) {
        return value instanceof Long number && number != 0;
    }

    private boolean canReach(Branch branch, String name) {
        List<PathElem> elems = branch.pathOf().apply(name);
        return branch.leaves().stream().anyMatch(leaf -> pattern.fitsByNames(whole(elems, leaf)));
    }

    private static List<PathElem> whole(List<PathElem> entry, Leaf leaf) {
        List<PathElem> whole = new ArrayList<>(entry);
        whole.addAll(leaf.path().getElemList());
        return whole;
    }

    private Entry match(Branch branch, String name) {
        List<PathElem> elems = branch.pathOf().apply(name);
        List<Chosen> leaves = new ArrayList<>();
        for (Leaf leaf : branch.leaves()) {
            int depth = pattern.depthIn(whole(elems, leaf));
            if (depth != PathPattern.NO_MATCH) {
                leaves.add(new Chosen(leaf, Math.max(0, depth - elems.size())));
            }
        }
        if (leaves.isEmpty()) {
            return Entry.UNMATCHED;
        }
        Path.Builder prefix = Path.newBuilder()
                .setOrigin(branch.origin())
                .setTarget(query.prefix().getTarget());
        return new Entry(prefix.addAllElem(elems).build(), leaves);
    }

    private record Entries(int device, Branch branch, Map<String, Entry> byName) {}

    private record Entry(Path prefix, List<Chosen> leaves) {
        static final Entry UNMATCHED = new Entry(Path.getDefaultInstance(), List.of());
    }

    private static final class Chosen {
        final Leaf leaf;
        final int depth;

        @Nullable
        Object sent;

        long changedNs;

        Chosen(Leaf leaf, int depth) {
            this.leaf = leaf;
            this.depth = depth;
        }
    }
}
