package io.fabrictwin.collectors.gnmi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import io.fabrictwin.collectors.gnmi.decode.Notes;
import io.fabrictwin.gnmi.wire.CapabilityResponse;
import io.fabrictwin.gnmi.wire.Encoding;
import io.fabrictwin.gnmi.wire.GetResponse;
import io.fabrictwin.gnmi.wire.ModelData;
import io.fabrictwin.gnmi.wire.Notification;
import io.fabrictwin.gnmi.wire.PathElem;
import io.fabrictwin.gnmi.wire.Subscription;
import io.fabrictwin.gnmi.wire.SubscriptionMode;
import io.fabrictwin.gnmi.wire.Update;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Serves Redis databases as SONiC's gNMI server does: by target, with a table or a key as one JSON value. */
final class SonicDatabases {
    /** By target, such as {@code STATE_DB/asic0}: each key with its fields. */
    final Map<String, JsonNode> databases = new ConcurrentHashMap<>();

    /** Its streams send one sample, and are then handed over. */
    ScriptedBox serve(Consumer<ScriptedBox.Stream> afterSync) throws IOException {
        ScriptedBox box = new ScriptedBox(stream -> {
            try {
                for (Subscription each : stream.request.getSubscriptionList()) {
                    if (each.getMode() != SubscriptionMode.SAMPLE || each.getSampleInterval() < Notes.SECOND) {
                        throw Status.INVALID_ARGUMENT.asRuntimeException();
                    }
                    stream.send(read(
                            stream.request.getPrefix().getTarget(),
                            each.getPath().getElemList()));
                }
                afterSync.accept(stream.sync());
            } catch (StatusRuntimeException e) {
                stream.end(e.getStatus());
            }
        });
        box.capabilities = CapabilityResponse.newBuilder()
                .addSupportedModels(ModelData.newBuilder().setName("sonic-db").setOrganization("SONiC"))
                .addAllSupportedEncodings(List.of(Encoding.JSON, Encoding.JSON_IETF, Encoding.PROTO))
                .build();
        box.get = request -> GetResponse.newBuilder()
                .addNotification(
                        read(request.getPrefix().getTarget(), request.getPath(0).getElemList()))
                .build();
        return box;
    }

    private Notification read(String target, List<PathElem> path) {
        JsonNode database = databases.get(target);
        if (database == null) {
            throw Status.NOT_FOUND.withDescription("no such target").asRuntimeException();
        }
        String separator = target.startsWith("COUNTERS_DB") || target.startsWith("APPL_DB") ? ":" : "|";
        String key = path.stream().map(PathElem::getName).collect(Collectors.joining(separator));
        ObjectNode table = new ObjectMapper().createObjectNode();
        database.properties().stream()
                .filter(entry -> entry.getKey().startsWith(key + separator))
                .forEach(entry -> table.set(entry.getKey().substring(key.length() + 1), entry.getValue()));
        if (table.isEmpty() && !database.has(key)) {
            throw Status.NOT_FOUND.withDescription("no such table").asRuntimeException();
        }
        Notification.Builder note = Notification.newBuilder().setTimestamp(System.currentTimeMillis() * 1_000_000);
        note.getPrefixBuilder().setTarget(target);
        Update.Builder update = note.addUpdateBuilder();
        update.getPathBuilder().addAllElem(path);
        update.getValBuilder()
                .setJsonIetfVal(ByteString.copyFromUtf8((database.has(key) ? database.get(key) : table).toString()));
        return note.build();
    }
}
