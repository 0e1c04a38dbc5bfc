package io.fabrictwin.collectors.gnmi.decode;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import io.fabrictwin.collectors.gnmi.profile.GnmiPaths;
import io.fabrictwin.collectors.gnmi.profile.PathKeys;
import io.fabrictwin.collectors.gnmi.state.Node;
import io.fabrictwin.collectors.gnmi.state.PathTree;
import io.fabrictwin.collectors.gnmi.state.TargetState;
import io.fabrictwin.gnmi.wire.PathElem;
import io.fabrictwin.gnmi.wire.TypedValue;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Maps values that come as JSON: a leaf's, or a whole subtree's. */
final class JsonValues {
    static final int MAX_DEPTH = 64;

    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build());

    private final TargetState state;

    JsonValues(TargetState state) {
        this.state = state;
    }

    /** Maps the value of a node. The path is the node's, for an example of what is not mapped. */
    void map(Node node, byte[] bytes, int from, int length, Supplier<String> path) {
        try (JsonParser json = JSON.createParser(bytes, from, length)) {
            if (json.nextToken() != null) {
                value(node, json, node.isStandIn() ? path : node::pathWithoutKeys);
            }
        } catch (IOException e) {
            notJson(path, e);
        }
    }

    /** Maps the value of a path that lacks keys, which the value itself may hold. */
    void mapKeyless(Node root, List<PathElem> path, ByteString bytes, PathKeys more) {
        Supplier<String> spelt = () -> GnmiPaths.withoutKeys(path);
        try (JsonParser json = JSON.createParser(bytes.newInput())) {
            JsonNode value = json.readValueAsTree();
            if (value == null) {
                return;
            }
            PathKeys keys = (element, key) -> {
                String own = keyIn(value, key);
                return own == null ? more.find(element, key) : own;
            };
            String name = path.get(path.size() - 1).getName();
            Node parent = state.tree().find(root, path.subList(0, path.size() - 1), keys);
            // Some boxes wrap a list in an object that repeats its name.
            JsonNode wrapped = value.size() == 1 ? member(value, GnmiPaths.plain(name)) : null;
            JsonNode list = wrapped != null && wrapped.isArray() ? wrapped : value;
            if (list.isArray()) {
                for (int i = 0; i < list.size(); i++) {
                    listEntry(parent, name, list.get(i), i, spelt);
                }
            } else {
                tree(state.tree().find(root, path, keys), value, spelt);
            }
        } catch (IOException e) {
            notJson(spelt, e);
        }
    }

    /** Whether it is JSON that holds more than one leaf's value. */
    static boolean isSubtree(TypedValue value) {
        ByteString json = TypedValues.jsonOf(value);
        return json != null && scalarIn(json) == null;
    }

    /** The text of a JSON value that is neither an object nor an array, or null. */
    static @Nullable String scalarIn(ByteString bytes) {
        try (JsonParser json = JSON.createParser(bytes.newInput())) {
            json.nextToken();
            return json.getValueAsString();
        } catch (IOException e) {
            return null;
        }
    }

    private void value(Node node, JsonParser json, Supplier<String> path) throws IOException {
        JsonToken token = json.currentToken();
        if (node.isStandIn()) {
            state.skip(node, countLeaves(json), path);
        } else if (token == JsonToken.START_OBJECT) {
            members(node, json, path);
        } else if (token == JsonToken.START_ARRAY) {
            leafList(node, json, path);

        } else if (token != JsonToken.VALUE_NULL) {
            state.set(node, 0, json.getText());
        }
    }

    private void members(Node node, JsonParser json, Supplier<String> path) throws IOException {
        String member = json.nextFieldName();
        if (member == null && node.hasEntries()) {
            // This is how SONiC says that a key was removed from a table.
            state.delete(node);
        }
        for (; member != null; member = json.nextFieldName()) {
            String name = member;
            Supplier<String> below = () -> path.get() + "/" + name;
            JsonToken token = json.nextToken();
            Node child = state.tree().child(node, name, Map.of(), PathKeys.NONE);
            if (child == Node.KEYLESS && token == JsonToken.START_ARRAY) {
                for (int i = 0; json.nextToken() != JsonToken.END_ARRAY; i++) {
                    listEntry(node, name, JSON.readTree(json), i, below);
                }
            } else if (child == Node.KEYLESS && token == JsonToken.START_OBJECT) {
                listEntry(node, name, JSON.readTree(json), 0, below);
            } else {
                value(child, json, child.isStandIn() ? below : child::pathWithoutKeys);
            }
        }
    }

    /** An array where the path had the keys already: one entry or value in a list of its own, or entries that only group others. */
    private void leafList(Node node, JsonParser json, Supplier<String> path) throws IOException {
        JsonNode list = JSON.readTree(json);
        if (list.size() == 1 || (list.path(0).isObject() && !node.isRead() && !node.hasEntries())) {
            for (JsonNode entry : list) {
                tree(node, entry, path);
            }
        } else if (node.isRead()) {
            state.bad(node.path() + ": is a list, where one value belongs");
        } else {
            state.skip(node, list.size(), path);
        }
    }

    private void listEntry(Node parent, String name, JsonNode entry, int position, Supplier<String> path)
            throws IOException {
        PathKeys keys =
                (element, key) -> key.equals(PathTree.POSITION) ? Integer.toString(position) : keyIn(entry, key);
        tree(state.tree().child(parent, name, Map.of(), keys), entry, path);
    }

    private void tree(Node node, JsonNode tree, Supplier<String> path) throws IOException {
        try (JsonParser json = tree.traverse(JSON)) {
            json.nextToken();
            value(node, json, path);
        }
    }

    private static @Nullable String keyIn(JsonNode entry, String key) {
        JsonNode value = member(entry, key);
        JsonNode state = member(entry, "state");
        value = value == null && state != null ? member(state, key) : value;
        return value != null && value.isValueNode() ? value.asText() : null;
    }

    private static @Nullable JsonNode member(JsonNode object, String plainName) {
        for (Map.Entry<String, JsonNode> member : object.properties()) {
            if (GnmiPaths.plain(member.getKey()).equals(plainName)) {
                return member.getValue();
            }
        }
        return null;
    }

    private static long countLeaves(JsonParser json) throws IOException {
        long leaves = 0;
        int depth = 0;
        for (JsonToken token = json.currentToken(); token != null; token = depth > 0 ? json.nextToken() : null) {
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            leaves += token.isScalarValue() ? 1 : 0;
        }
        return leaves;
    }

    private void notJson(Supplier<String> path, IOException e) {
        state.bad(path.get()
                + (e instanceof StreamConstraintsException
                        ? ": JSON past the limits, such as that of " + MAX_DEPTH + " levels"
                        : ": not valid JSON"));
    }
}
