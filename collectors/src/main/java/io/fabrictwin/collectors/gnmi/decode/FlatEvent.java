package io.fabrictwin.collectors.gnmi.decode;

import io.fabrictwin.collectors.gnmi.profile.GnmiPaths;
import io.fabrictwin.collectors.gnmi.profile.LeafPaths;
import io.fabrictwin.collectors.gnmi.profile.PathKeys;
import io.fabrictwin.collectors.gnmi.state.Node;
import io.fabrictwin.collectors.gnmi.state.PathTree;
import io.fabrictwin.collectors.gnmi.state.TargetState;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.PathElem;
import io.fabrictwin.gnmi.wire.TypedValue;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An event of gnmic or a metric of Telegraf, put back into paths. Both take the keys out of paths and make tags of
 * them: gnmic's are named {@code element_key}; Telegraf's are bare, and a second of one name gets its whole path.
 */
final class FlatEvent implements PathKeys {
    private static final Pattern NUMBERED = Pattern.compile("(.*\\.)?(\\d{1,6})");

    private final Map<String, String> tags = new HashMap<>();
    private final String target;
    private final List<PathElem> base;

    FlatEvent(String measurement, Map<String, String> givenTags) {
        target = givenTags.getOrDefault("target", "");
        base = elements(givenTags.getOrDefault("path", measurement.contains("/") ? measurement : ""));
        givenTags.forEach((name, value) -> {
            String[] parts = name.split("/", -1);
            int last = parts.length - 1;
            String key = GnmiPaths.plain(parts[last]);
            String element = last == 0 ? "" : GnmiPaths.plain(parts[last - 1]) + "-";
            tags.put(key.startsWith(element) ? key : element + key, value);
        });
    }

    @Override
    public @Nullable String find(String element, String key) {
        return tags.getOrDefault(GnmiPaths.plain(element) + "-" + key, tags.get(key));
    }

    void mapInto(TargetState state, LeafPaths known, Map<String, TypedValue> values, List<String> deletes) {
        Node root = state.tree().root(target);
        for (String path : deletes) {
            if (!elements(path).isEmpty()) {
                state.delete(state.tree().find(root, elements(path), this));
            }
        }
        Map<List<PathElem>, TypedValue> leaves = new LinkedHashMap<>();
        values.forEach((name, value) -> leaves.put(wholePath(name, known), value));
        new KeylessValues(leaves, this).mapInto(state, root);
    }

    /** Telegraf names a value from the subscription's path on, which its {@code path} tag may overlap or not reach. */
    private List<PathElem> wholePath(String name, LeafPaths known) {
        List<PathElem> own = elements(name);
        if (own.isEmpty() || name.startsWith("/") || name.contains(":/")) {
            return own;
        }
        boolean isInList = own.stream().anyMatch(element -> element.getKeyCount() > 0);
        List<String> names = isInList ? null : known.find(names(base), names(own), this);
        return names == null
                ? Stream.concat(base.stream(), own.stream()).toList()
                : names.stream()
                        .map(each -> PathElem.newBuilder().setName(each).build())
                        .toList();
    }

    private static List<String> names(List<PathElem> path) {
        return path.stream().map(element -> GnmiPaths.plain(element.getName())).toList();
    }

    /** Flattened JSON numbers a list's entries, as {@code queue.0} or {@code queue/0}. The number becomes a key. */
    private static List<PathElem> elements(String path) {
        Path.Builder parsed = GnmiPaths.parse(path).toBuilder();
        for (PathElem.Builder element : parsed.getElemBuilderList()) {
            Matcher numbered = NUMBERED.matcher(element.getName());
            if (numbered.matches()) {
                element.setName(element.getName().substring(0, Math.max(0, numbered.start(2) - 1)))
                        .putKey(PathTree.POSITION, numbered.group(2));
            }
        }
        return GnmiPaths.join(Path.getDefaultInstance(), parsed.build());
    }
}
