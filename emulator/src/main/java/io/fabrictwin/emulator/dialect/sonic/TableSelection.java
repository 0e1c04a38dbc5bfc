package io.fabrictwin.emulator.dialect.sonic;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import io.fabrictwin.emulator.dialect.model.Query;
import io.fabrictwin.emulator.dialect.model.Selection;
import io.fabrictwin.emulator.dialect.model.Snapshot;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.TypedValue;
import io.fabrictwin.gnmi.wire.Update;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Sends a Redis table, key or field as one value. Its timestamp is that of sending, however old the figures are. */
final class TableSelection implements Selection {
    private final Query query;
    private final boolean isTable;
    private final Function<Snapshot, JsonNode> read;
    private final ToLongFunction<Snapshot> clock;
    private JsonNode sent = MissingNode.getInstance();

    /** The reader gives a missing node for what does not exist, and the clock 0 while the box is silent. */
    TableSelection(Query query, boolean isTable, Function<Snapshot, JsonNode> read, ToLongFunction<Snapshot> clock) {
        this.query = query;
        this.isTable = isTable;
        this.read = read;
        this.clock = clock;
    }

    @Override
    public void send(Snapshot now, boolean changesOnly, Consumer<Notification> out) {
        long timeNs = clock.applyAsLong(now);
        if (timeNs == 0) {
            return;
        }
        JsonNode before = sent;
        sent = withEmptyKeys(read.apply(now));
        JsonNode news = changesOnly ? changes(before, sent) : sent;
        Notification.Builder notification =
                Notification.newBuilder().setTimestamp(timeNs).setPrefix(query.prefix());
        if (!news.isMissingNode()) {
            TypedValue.Builder value = news.isTextual()
                    ? TypedValue.newBuilder().setStringVal(news.asText())
                    : TypedValue.newBuilder().setJsonIetfVal(ByteString.copyFromUtf8(news.toString()));
            out.accept(notification
                    .addUpdate(Update.newBuilder().setPath(query.path()).setVal(value))
                    .build());
        } else if (query.rpc() == Query.Rpc.POLL && sent.isMissingNode() && !before.isMissingNode()) {
            out.accept(notification.addDelete(query.path()).build());
        }
    }

    /** A stream, and a Get of a table, give what does not exist as an empty object. A streamed table keeps its deleted keys so. */
    private JsonNode withEmptyKeys(JsonNode found) {
        boolean isStream = query.rpc() == Query.Rpc.STREAM;
        JsonNode value = found.isMissingNode() && (isStream || (isTable && query.rpc() == Query.Rpc.GET))
                ? JsonNodeFactory.instance.objectNode()
                : found;
        if (isStream && isTable && value instanceof ObjectNode table) {
            sent.properties().stream()
                    .filter(key -> key.getValue().isObject() && !table.has(key.getKey()))
                    .forEach(key -> table.putObject(key.getKey()));
        }
        return value;
    }

    private static JsonNode changes(JsonNode before, JsonNode now) {
        if (now.equals(before)) {
            return MissingNode.getInstance();
        }
        if (!now.isObject()) {
            return now;
        }
        ObjectNode changed = JsonNodeFactory.instance.objectNode();
        now.properties().stream()
                .filter(entry -> !entry.getValue().equals(before.get(entry.getKey())))
                .forEach(entry -> changed.set(entry.getKey(), entry.getValue()));
        return changed;
    }
}
