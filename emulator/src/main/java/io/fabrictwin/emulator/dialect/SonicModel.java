package io.fabrictwin.emulator.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.wire.gnmi.CapabilityResponse;
import io.fabrictwin.schemas.wire.gnmi.Encoding;
import io.fabrictwin.schemas.wire.gnmi.Notification;
import io.fabrictwin.schemas.wire.gnmi.Path;
import io.fabrictwin.schemas.wire.gnmi.PathElem;
import io.fabrictwin.schemas.wire.gnmi.Subscription;
import io.fabrictwin.schemas.wire.gnmi.SubscriptionList;
import io.fabrictwin.schemas.wire.gnmi.SubscriptionMode;
import io.fabrictwin.schemas.wire.gnmi.TypedValue;
import io.fabrictwin.schemas.wire.gnmi.Update;
import io.grpc.Status;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** SONiC's gNMI server, as of release 202505: the target names a database, and a path a table, a key and a field. */
final class SonicModel implements GnmiModel {
    private static final Set<String> DATABASES = Set.of("APPL_DB", "CONFIG_DB", "COUNTERS_DB", "STATE_DB");
    private static final long MIN_INTERVAL_NS = 1_000_000_000L;

    private final Numbering numbering;
    private final int device;
    private @Nullable SonicDatabases databases;
    private long uptimeS;
    private int boots;

    SonicModel(Numbering numbering, int device) {
        this.numbering = numbering;
        this.device = device;
    }

    @Override
    public CapabilityResponse capabilities() {
        return TreeModel.capabilities(List.of(TreeModel.model("sonic-db", "SONiC", "0.1.0")));
    }

    /** The encoding that was asked for is ignored. */
    @Override
    public Selection select(Path prefix, Path path, Encoding encoding) {
        if (prefix.getTarget().isEmpty()) {
            throw Status.UNIMPLEMENTED
                    .withDescription("the prefix needs a target: the name of a database")
                    .asRuntimeException();
        }
        List<String> names =
                Paths.join(prefix, path).stream().map(PathElem::getName).toList();
        if (!DATABASES.contains(prefix.getTarget()) || names.isEmpty()) {
            throw Status.NOT_FOUND
                    .withDescription("no such database or table; this box has one ASIC, and so no namespaces")
                    .asRuntimeException();
        }
        return new TableSelection(prefix, path, names);
    }

    @Override
    public SubscriptionList accept(SubscriptionList request) {
        if (request.getMode() == SubscriptionList.Mode.ONCE) {
            return request.toBuilder().clearSubscription().build();
        }
        // With updates_only the first snapshot is still sent, and after it only the keys that changed.
        SubscriptionList.Builder accepted = request.toBuilder().setUpdatesOnly(false);
        for (Subscription.Builder subscription : accepted.getSubscriptionBuilderList()) {
            subscription.clearHeartbeatInterval().setSuppressRedundant(request.getUpdatesOnly());
            if (request.getMode() == SubscriptionList.Mode.POLL) {
                continue;
            }
            if (subscription.getMode() == SubscriptionMode.TARGET_DEFINED) {
                throw Status.INVALID_ARGUMENT
                        .withDescription("TARGET_DEFINED is not supported; ask for SAMPLE or ON_CHANGE")
                        .asRuntimeException();
            }
            TreeModel.settleInterval(subscription, MIN_INTERVAL_NS);
        }
        return accepted.build();
    }

    private SonicDatabases polled(Frame now) {
        long newUptimeS = new Row(now, now.readings(Kind.DEVICE), 0).number(Metric.UPTIME_S);
        if (databases == null || newUptimeS < uptimeS) {
            databases = new SonicDatabases(numbering, device, boots++, now);
        }
        uptimeS = newUptimeS;
        databases.poll(now);
        return databases;
    }

    private final class TableSelection implements Selection {
        private final Path prefix;
        private final Path path;
        private final List<String> names;
        private JsonNode sent = MissingNode.getInstance();

        TableSelection(Path prefix, Path path, List<String> names) {
            this.prefix = prefix;
            this.path = path;
            this.names = names;
        }

        /** The timestamp is that of sending, however old the figures are. */
        @Override
        public void send(Frame frame, boolean changesOnly, Consumer<Notification> out) {
            JsonNode whole = find(polled(frame));
            JsonNode news = changesOnly ? changes(whole) : whole;
            sent = whole;
            if (news.isTextual() || !news.isEmpty()) {
                TypedValue.Builder value = news.isTextual()
                        ? TypedValue.newBuilder().setStringVal(news.asText())
                        : TypedValue.newBuilder().setJsonIetfVal(ByteString.copyFromUtf8(news.toString()));
                out.accept(Notification.newBuilder()
                        .setTimestamp(frame.readings(Kind.DEVICE).timeNs(0))
                        .setPrefix(prefix)
                        .addUpdate(Update.newBuilder().setPath(path).setVal(value))
                        .build());
            }
        }

        private JsonNode find(SonicDatabases polled) {
            boolean virtual = prefix.getTarget().equals("COUNTERS_DB")
                    && names.get(0).equals("COUNTERS")
                    && names.size() > 1
                    && !names.get(1).startsWith("oid:");
            JsonNode node = virtual ? polled.countersByName() : polled.table(prefix.getTarget(), names.get(0));
            for (String name : names.subList(1, names.size())) {
                node = virtual && name.endsWith("*") ? startingWith(node, name) : node.path(name);
            }
            return node;
        }

        private JsonNode changes(JsonNode whole) {
            if (!whole.isObject()) {
                return whole.equals(sent) ? MissingNode.getInstance() : whole;
            }
            ObjectNode changed = JsonNodeFactory.instance.objectNode();
            whole.properties().stream()
                    .filter(entry -> !entry.getValue().equals(sent.get(entry.getKey())))
                    .forEach(entry -> changed.set(entry.getKey(), entry.getValue()));
            return changed;
        }
    }

    private static JsonNode startingWith(JsonNode table, String wildcard) {
        ObjectNode matching = JsonNodeFactory.instance.objectNode();
        table.properties().stream()
                .filter(entry -> entry.getKey().startsWith(wildcard.substring(0, wildcard.length() - 1)))
                .forEach(entry -> matching.set(entry.getKey(), entry.getValue()));
        return matching;
    }
}
