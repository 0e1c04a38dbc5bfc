package io.fabrictwin.collectors.gnmi.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.InvalidProtocolBufferException;
import io.fabrictwin.collectors.gnmi.profile.GnmiPaths;
import io.fabrictwin.collectors.gnmi.profile.PathKeys;
import io.fabrictwin.collectors.gnmi.state.Node;
import io.fabrictwin.collectors.gnmi.state.PathTree;
import io.fabrictwin.collectors.gnmi.state.TargetState;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.PathElem;
import io.fabrictwin.gnmi.wire.TypedValue;
import io.fabrictwin.gnmi.wire.Update;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Maps a notification straight from its bytes. Integers, text and JSON at known paths are read in place; anything rarer
 * goes through the generated classes.
 */
final class NotificationScanner {
    private static final int TIMESTAMP = Notification.TIMESTAMP_FIELD_NUMBER << 3;
    private static final int PREFIX = Notification.PREFIX_FIELD_NUMBER << 3 | WireCursor.BYTES;
    private static final int UPDATE = Notification.UPDATE_FIELD_NUMBER << 3 | WireCursor.BYTES;
    private static final int DELETE = Notification.DELETE_FIELD_NUMBER << 3 | WireCursor.BYTES;
    private static final int ATOMIC = Notification.ATOMIC_FIELD_NUMBER << 3;
    private static final int PATH = Update.PATH_FIELD_NUMBER << 3 | WireCursor.BYTES;
    private static final int VAL = Update.VAL_FIELD_NUMBER << 3 | WireCursor.BYTES;
    private static final int STRING = TypedValue.STRING_VAL_FIELD_NUMBER << 3 | WireCursor.BYTES;
    private static final int UINT = TypedValue.UINT_VAL_FIELD_NUMBER << 3;
    private static final int BOOL = TypedValue.BOOL_VAL_FIELD_NUMBER << 3;
    private static final int JSON = TypedValue.JSON_VAL_FIELD_NUMBER << 3 | WireCursor.BYTES;
    private static final int JSON_IETF = TypedValue.JSON_IETF_VAL_FIELD_NUMBER << 3 | WireCursor.BYTES;

    private final TargetState state;
    private final PathCache cache;
    private final JsonValues json;
    private final TypedValues values;
    private final WireCursor notification = new WireCursor();
    private final WireCursor update = new WireCursor();

    NotificationScanner(TargetState state, int maxSeries) {
        this.state = state;
        cache = new PathCache(state.tree(), maxSeries);
        json = new JsonValues(state);
        values = new TypedValues(state, json);
    }

    void scan(byte[] bytes, int from, int to, long arrivalNs) throws InvalidProtocolBufferException {
        long stamp = 0;
        int prefixFrom = 0;
        int prefixTo = 0;
        boolean hasUpdates = false;
        boolean hasDeletes = false;
        boolean isAtomic = false;
        notification.open(bytes, from, to);
        for (int tag = notification.next(); tag != 0; tag = notification.next()) {
            switch (tag) {
                case TIMESTAMP -> stamp = notification.number;
                case UPDATE -> hasUpdates = true;
                case DELETE -> hasDeletes = true;
                case ATOMIC -> isAtomic = notification.number != 0;
                case PREFIX -> {
                    prefixFrom = notification.from;
                    prefixTo = notification.to;
                }
                default -> {}
            }
        }
        if (!hasUpdates && !hasDeletes && !isAtomic) {
            return;
        }
        state.begin(stamp, arrivalNs);
        PathCache.Prefix prefix = cache.prefix(bytes, prefixFrom, prefixTo);
        if (hasDeletes) {
            delete(Notification.parser().parseFrom(bytes, from, to - from));
        }
        boolean isKeyless = false;
        notification.open(bytes, from, to);
        for (int tag = notification.next(); tag != 0; tag = notification.next()) {
            if (tag == UPDATE) {
                isKeyless |= !update(prefix, bytes, notification.from, notification.to);
            }
        }
        if (isKeyless) {
            mapKeyless(Notification.parser().parseFrom(bytes, from, to - from));
        } else if (isAtomic) {
            select(prefix.decode(), Path.getDefaultInstance()).forEach(state::keepOnlyCurrent);
        }
    }

    /** Returns false, having done nothing, where the path lacks keys. */
    private boolean update(PathCache.Prefix prefix, byte[] bytes, int from, int to)
            throws InvalidProtocolBufferException {
        int pathFrom = 0;
        int pathTo = 0;
        int valueFrom = 0;
        int valueTo = 0;
        update.open(bytes, from, to);
        for (int tag = update.next(); tag != 0; tag = update.next()) {
            if (tag == PATH) {
                pathFrom = update.from;
                pathTo = update.to;
            } else if (tag == VAL) {
                valueFrom = update.from;
                valueTo = update.to;
            }
        }
        Node node = cache.node(prefix, bytes, pathFrom, pathTo);
        if (node == Node.KEYLESS) {
            return false;
        }
        update.open(bytes, valueFrom, valueTo);
        int arm = update.next();
        if (node.isRead() && (arm == UINT || arm == BOOL)) {
            state.set(node, update.number, null);
        } else if (node.isRead() && arm == STRING) {
            state.set(node, 0, new String(bytes, update.from, update.to - update.from, UTF_8));
        } else {
            Supplier<String> spelt = spelt(prefix, bytes, pathFrom, pathTo);
            if (arm == UINT || arm == BOOL || arm == STRING) {
                state.skip(node, 1, spelt);
            } else if (arm == JSON || arm == JSON_IETF) {
                json.map(node, bytes, update.from, update.to - update.from, spelt);
            } else {
                values.map(node, TypedValues.of(Update.parser().parseFrom(bytes, from, to - from)), spelt);
            }
        }
        return true;
    }

    private static Supplier<String> spelt(PathCache.Prefix prefix, byte[] bytes, int from, int to) {
        return () -> GnmiPaths.withoutKeys(GnmiPaths.join(prefix.decode(), PathCache.decode(bytes, from, to)));
    }

    private void delete(Notification message) {
        for (Path path : message.getDeleteList()) {
            select(message.getPrefix(), path).forEach(state::delete);
        }
    }

    /** An empty path selects nothing: boxes send it as padding, and do not mean the root. */
    private List<Node> select(Path prefix, Path path) {
        List<PathElem> elements = GnmiPaths.join(prefix, path);
        return elements.isEmpty() ? List.of() : state.tree().select(state.tree().root(prefix.getTarget()), elements);
    }

    /**
     * Some boxes name a list's entry by a leaf among the others, or by nothing but its place. Another entry begins where a path
     * repeats, and another list where the path above the missing keys changes.
     */
    private void mapKeyless(Notification message) {
        Node root = state.tree().root(message.getPrefix().getTarget());
        Map<List<PathElem>, List<Map<List<PathElem>, TypedValue>>> lists = new LinkedHashMap<>();
        for (Update each : message.getUpdateList()) {
            List<PathElem> path = GnmiPaths.join(message.getPrefix(), each.getPath());
            Node node = root;
            int depth = 0;
            for (; depth < path.size() && node != Node.KEYLESS; depth++) {
                node = state.tree().find(node, path.subList(depth, depth + 1), PathKeys.NONE);
            }
            if (node == Node.KEYLESS) {
                var entries = lists.computeIfAbsent(path.subList(0, depth), list -> new ArrayList<>());
                if (entries.isEmpty() || entries.get(entries.size() - 1).containsKey(path)) {
                    entries.add(new LinkedHashMap<>());
                }
                entries.get(entries.size() - 1).put(path, TypedValues.of(each));
            }
        }
        for (var entries : lists.values()) {
            for (int i = 0; i < entries.size(); i++) {
                // A JSON array holds all the entries, and gives their places itself.
                String position =
                        entries.get(i).values().stream().allMatch(JsonValues::isSubtree) ? null : Integer.toString(i);
                new KeylessValues(entries.get(i), (element, key) -> key.equals(PathTree.POSITION) ? position : null)
                        .mapInto(state, root);
            }
        }
    }
}
