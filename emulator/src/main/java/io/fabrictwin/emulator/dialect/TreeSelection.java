package io.fabrictwin.emulator.dialect;

import io.fabrictwin.emulator.dialect.Branch.Leaf;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import io.fabrictwin.schemas.wire.gnmi.Encoding;
import io.fabrictwin.schemas.wire.gnmi.Notification;
import io.fabrictwin.schemas.wire.gnmi.Path;
import io.fabrictwin.schemas.wire.gnmi.PathElem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends a notification for each entry that a pattern reaches. An entry's paths are matched and built only once. */
final class TreeSelection implements Selection {
    private final PathPattern pattern;
    private final String target;
    private final Encoding encoding;
    private final List<Entries> branches;

    TreeSelection(List<Branch> tree, PathPattern pattern, String target, Encoding encoding) {
        this.pattern = pattern;
        this.target = target;
        this.encoding = encoding;
        this.branches = tree.stream()
                .filter(branch -> branch.origin().equals(pattern.origin()))
                .map(branch -> new Entries(branch, new HashMap<>()))
                .toList();
    }

    @Override
    public void send(Frame frame, boolean changesOnly, Consumer<Notification> out) {
        for (Entries entries : branches) {
            Readings table = frame.readings(entries.branch().kind());
            for (int index = 0; index < table.rows(); index++) {
                Entry entry = entries.byName().computeIfAbsent(table.name(index), n -> match(entries.branch(), n));
                if (!entry.leaves.isEmpty()) {
                    send(entry, new Row(frame, table, index), changesOnly, out);
                }
            }
        }
    }

    private void send(Entry entry, Row row, boolean changesOnly, Consumer<Notification> out) {
        Updates updates = Updates.in(encoding);
        for (Chosen chosen : entry.leaves) {
            Object value = chosen.leaf.reading().of(row);
            if (value != null && !(changesOnly && value.equals(chosen.sent))) {
                updates.add(chosen.leaf, chosen.depth, value);
            }
            chosen.sent = value;
        }
        Notification.Builder notification =
                Notification.newBuilder().setTimestamp(row.timeNs()).setPrefix(entry.prefix);
        updates.addTo(notification);
        if (notification.getUpdateCount() > 0) {
            out.accept(notification.build());
        }
    }

    private Entry match(Branch branch, String name) {
        List<PathElem> elems = branch.pathOf().apply(name);
        List<Chosen> leaves = new ArrayList<>();
        for (Leaf leaf : branch.leaves()) {
            List<PathElem> whole = new ArrayList<>(elems);
            whole.addAll(leaf.path().getElemList());
            int depth = pattern.depthIn(whole);
            if (depth != PathPattern.NO_MATCH) {
                leaves.add(new Chosen(leaf, Math.max(0, depth - elems.size())));
            }
        }
        if (leaves.isEmpty()) {
            return Entry.UNMATCHED;
        }
        Path.Builder prefix = Path.newBuilder().setOrigin(branch.origin()).setTarget(target);
        return new Entry(prefix.addAllElem(elems).build(), leaves);
    }

    private record Entries(Branch branch, Map<String, Entry> byName) {}

    private record Entry(Path prefix, List<Chosen> leaves) {
        static final Entry UNMATCHED = new Entry(Path.getDefaultInstance(), List.of());
    }

    private static final class Chosen {
        final Leaf leaf;
        final int depth;

        @Nullable
        Object sent;

        Chosen(Leaf leaf, int depth) {
            this.leaf = leaf;
            this.depth = depth;
        }
    }
}
