package io.fabrictwin.collectors.gnmi.decode;

import com.google.protobuf.ByteString;
import io.fabrictwin.collectors.gnmi.profile.GnmiPaths;
import io.fabrictwin.collectors.gnmi.profile.PathKeys;
import io.fabrictwin.collectors.gnmi.state.Node;
import io.fabrictwin.collectors.gnmi.state.PathTree;
import io.fabrictwin.collectors.gnmi.state.TargetState;
import io.fabrictwin.gnmi.wire.PathElem;
import io.fabrictwin.gnmi.wire.TypedValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Values whose paths lack keys. A key is taken from outside if it is there, or else from a leaf of its name. */
final class KeylessValues {
    /** The leaf may lie as deep in its entry as {@code state/counters/name}. */
    private static final int MAX_KEY_DEPTH = 3;

    private final Map<List<PathElem>, TypedValue> values;
    private final PathKeys outside;
    private @Nullable Map<Key, String> keys;

    private record Key(List<PathElem> entry, String name) {}

    KeylessValues(Map<List<PathElem>, TypedValue> values, PathKeys outside) {
        this.values = values;
        this.outside = outside;
    }

    void mapInto(TargetState state, Node root) {
        JsonValues json = new JsonValues(state);
        TypedValues typed = new TypedValues(state, json);
        values.forEach((path, value) -> {
            Node node = root;
            for (int i = 0; i < path.size(); i++) {
                PathElem element = path.get(i);
                Map<String, String> given = element.getKeyMap();
                String position = given.get(PathTree.POSITION);
                List<PathElem> entry = path.subList(0, i + 1);
                // Among names that are keys in all but form, a number after a slash is part of the name, as in
                // Ethernet1/1.
                boolean isInName = position != null && node.takesAnyName();
                node = state.tree()
                        .child(
                                node,
                                isInName ? element.getName() + "/" + position : element.getName(),
                                position == null ? given : Map.of(),
                                (name, key) -> {
                                    String found = position == null
                                            ? outside.find(name, key)
                                            : key.equals(PathTree.POSITION) ? position : null;
                                    return found == null ? leafNamed(new Key(entry, key)) : found;
                                });
            }
            ByteString subtree = TypedValues.jsonOf(value);
            if (node == Node.KEYLESS && subtree != null) {
                json.mapKeyless(root, path, subtree, outside);
            } else {
                typed.map(node, value, () -> GnmiPaths.withoutKeys(path));
            }
        });
    }

    private @Nullable String leafNamed(Key key) {
        if (keys == null) {
            Map<Key, String> found = new HashMap<>();
            for (int depth = 1; depth <= MAX_KEY_DEPTH; depth++) {
                for (Map.Entry<List<PathElem>, TypedValue> value : values.entrySet()) {
                    List<PathElem> path = value.getKey();
                    String text = path.size() > depth ? textOf(value.getValue()) : null;
                    if (text != null) {
                        String name = GnmiPaths.plain(path.get(path.size() - 1).getName());
                        found.putIfAbsent(new Key(path.subList(0, path.size() - depth), name), text);
                    }
                }
            }
            keys = found;
        }
        return keys.get(key);
    }

    private static @Nullable String textOf(TypedValue value) {
        ByteString json = TypedValues.jsonOf(value);
        return json == null ? TypedValues.textOf(value) : JsonValues.scalarIn(json);
    }
}
