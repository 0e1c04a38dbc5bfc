package io.fabrictwin.emulator.dialect.yang;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import io.fabrictwin.emulator.dialect.yang.Branch.Identity;
import io.fabrictwin.emulator.dialect.yang.Branch.KeylessList;
import io.fabrictwin.emulator.dialect.yang.Branch.Leaf;
import io.fabrictwin.gnmi.wire.Encoding;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.Path;
import io.fabrictwin.gnmi.wire.PathElem;
import io.fabrictwin.gnmi.wire.TypedValue;
import io.fabrictwin.gnmi.wire.Update;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The values of one notification, in one encoding. */
sealed interface Updates {
    static Updates in(Encoding encoding) {
        return encoding == Encoding.PROTO
                ? new Scalars(new ArrayList<>())
                : new Subtrees(encoding == Encoding.JSON_IETF, new LinkedHashMap<>());
    }

    /** Adds a leaf, the first {@code depth} elements of whose path were asked for. */
    void add(Leaf leaf, int depth, Object value);

    void addTo(Notification.Builder notification);

    /** An update for each leaf. */
    record Scalars(List<Update> updates) implements Updates {
        @Override
        public void add(Leaf leaf, int depth, Object value) {
            if (value instanceof KeylessList list) {
                // Nothing but the repeating paths tells where an entry ends.
                list.entries()
                        .forEach(entry -> entry.forEach((name, member) -> add(
                                leaf.path().toBuilder()
                                        .addElem(PathElem.newBuilder().setName(name))
                                        .build(),
                                member)));
            } else {
                add(leaf.path(), value);
            }
        }

        private void add(Path path, Object value) {
            TypedValue.Builder typed = TypedValue.newBuilder();
            if (value instanceof Double decimal) {
                typed.setDoubleVal(decimal);
            } else if (value instanceof Number number) {
                typed.setUintVal(number.longValue());
            } else if (value instanceof Boolean flag) {
                typed.setBoolVal(flag);
            } else {
                typed.setStringVal(value instanceof Identity identity ? identity.name() : value.toString());
            }
            updates.add(Update.newBuilder().setPath(path).setVal(typed).build());
        }

        @Override
        public void addTo(Notification.Builder notification) {
            notification.addAllUpdate(updates);
        }
    }

    /** An update for each node that was asked for: a bare value for a leaf, and an object for a container. */
    record Subtrees(boolean ietf, Map<List<PathElem>, JsonNode> nodes) implements Updates {
        private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

        @Override
        public void add(Leaf leaf, int depth, Object value) {
            List<PathElem> elems = leaf.path().getElemList();
            if (depth == elems.size()) {
                nodes.put(elems, json(value));
                return;
            }
            ObjectNode parent = (ObjectNode) nodes.computeIfAbsent(elems.subList(0, depth), path -> JSON.objectNode());
            String member = (ietf ? leaf.module() + ":" : "") + elems.get(depth).getName();
            for (PathElem below : elems.subList(depth + 1, elems.size())) {
                parent = parent.withObjectProperty(member);
                member = below.getName();
            }
            parent.set(member, json(value));
        }

        @Override
        public void addTo(Notification.Builder notification) {
            nodes.forEach((elems, node) -> {
                ByteString text = ByteString.copyFromUtf8(node.toString());
                TypedValue.Builder typed = TypedValue.newBuilder();
                notification.addUpdate(Update.newBuilder()
                        .setPath(Path.newBuilder().addAllElem(elems))
                        .setVal(ietf ? typed.setJsonIetfVal(text) : typed.setJsonVal(text)));
            });
        }

        private JsonNode json(Object value) {
            if (value instanceof Long number) {
                // RFC 7951 spells 64-bit integers as strings.
                return ietf ? JSON.textNode(number.toString()) : JSON.numberNode(number);
            }
            if (value instanceof Integer number) {
                return JSON.numberNode(number);
            }
            if (value instanceof KeylessList list) {
                ArrayNode entries = JSON.arrayNode();
                for (Map<String, Object> entry : list.entries()) {
                    ObjectNode members = entries.addObject();
                    entry.forEach((name, member) -> members.set(name, json(member)));
                }
                return entries;
            }
            if (value instanceof Identity identity) {
                return JSON.textNode(ietf ? identity.module() + ":" + identity.name() : identity.name());
            }
            return value instanceof Boolean flag ? JSON.booleanNode(flag) : JSON.textNode(value.toString());
        }
    }
}
