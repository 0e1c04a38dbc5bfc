package io.fabrictwin.emulator.dialect.sonic;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabrictwin.emulator.dialect.model.Answers;
import io.fabrictwin.emulator.dialect.model.Box;
import io.fabrictwin.emulator.dialect.model.GnmiModel;
import io.fabrictwin.emulator.dialect.model.Numbering;
import io.fabrictwin.emulator.dialect.model.Query;
import io.fabrictwin.emulator.dialect.model.Row;
import io.fabrictwin.emulator.dialect.model.Selection;
import io.fabrictwin.emulator.dialect.model.ServerRules;
import io.fabrictwin.emulator.dialect.model.Snapshot;
import io.fabrictwin.gnmi.wire.CapabilityResponse;
import io.fabrictwin.gnmi.wire.Encoding;
import io.fabrictwin.gnmi.wire.PathElem;
import io.fabrictwin.gnmi.wire.Subscription;
import io.fabrictwin.gnmi.wire.SubscriptionList;
import io.fabrictwin.gnmi.wire.SubscriptionMode;
import io.fabrictwin.schemas.telemetry.Frame;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** SONiC's gNMI server, as of release 202605: the target names a database and an ASIC, and a path a table, a key and a field. */
public final class SonicModel implements GnmiModel {
    private static final Set<String> DATABASES = Set.of("APPL_DB", "CONFIG_DB", "COUNTERS_DB", "STATE_DB");
    private static final Pattern VIRTUAL_KEY = Pattern.compile("(Ethernet|PORT).*");
    private static final long MIN_INTERVAL_NS = 1_000_000_000L;
    /** The server opens a connection to Redis for each path that it streams, and Redis takes this many. */
    private static final int REDIS_CLIENTS = 10_000;

    private static final ServerRules RULES = new ServerRules(
            100,
            Status.UNAVAILABLE.withDescription("Server connections are at capacity."),
            REDIS_CLIENTS,
            ServerRules.UNLIMITED,
            4 << 20,
            ServerRules.UNLIMITED,
            Set.of(ServerRules.Habit.ONE_SUBSCRIBE_PER_CONNECTION, ServerRules.Habit.CLOSES_IDLE_CONNECTIONS));

    private final Numbering numbering;
    private final Box box;
    private final boolean withIdleVoqs;
    private final Map<Integer, SonicDatabases> asics = new HashMap<>();

    public SonicModel(Numbering numbering, Box box, boolean withIdleVoqs) {
        this.numbering = numbering;
        this.box = box;
        this.withIdleVoqs = withIdleVoqs;
    }

    @Override
    public CapabilityResponse capabilities() {
        return Answers.capabilities(
                "0.7.0",
                List.of(Encoding.JSON, Encoding.JSON_IETF, Encoding.PROTO),
                Answers.models("SONiC", "sonic-db"));
    }

    @Override
    public ServerRules rules() {
        return RULES;
    }

    /** The encoding that was asked for is ignored. So is the target's namespace, on a box with one ASIC. */
    @Override
    public Selection select(Query query) {
        String[] target = query.prefix().getTarget().split("/", -1);
        if (target[0].isEmpty()) {
            throw Status.UNIMPLEMENTED
                    .withDescription("Empty target data not supported")
                    .asRuntimeException();
        }
        List<String> names = query.elems().stream().map(PathElem::getName).toList();
        if (!DATABASES.contains(target[0]) || target.length > 2 || names.isEmpty()) {
            throw notFound("Invalid target dbName or table");
        }
        boolean hasNamespace = box.devices().size() > 1 && target.length > 1;
        int device = hasNamespace ? deviceOf(target[1]) : box.devices().get(0);
        Function<Snapshot, JsonNode> read;
        if (target[0].equals("COUNTERS_DB")
                && names.get(0).equals("COUNTERS")
                && names.size() > 1
                && VIRTUAL_KEY.matcher(names.get(1)).matches()) {
            if (hasNamespace) {
                throw notFound("Target having " + target[1] + " namespace is not supported for V2R Dataset");
            }
            read = now -> virtual(now, names.subList(1, names.size()));
        } else if (hasNamespace || box.devices().size() == 1) {
            read = now ->
                    polled(now, device).map(asic -> asic.find(target[0], names)).orElse(MissingNode.getInstance());
        } else {
            read = now -> SonicDatabases.findOnHost(numbering, device, target[0], names);
        }
        return new TableSelection(query, names.size() == 1, read, now -> timeNs(now, device));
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
                        .withDescription("unsupported subscription mode, TARGET_DEFINED")
                        .asRuntimeException();
            }
            Answers.settleInterval(subscription, MIN_INTERVAL_NS);
        }
        return accepted.build();
    }

    @Override
    public void tick(Snapshot now) {
        for (int device : box.devices()) {
            Frame frame = now.frame(device);
            if (frame != null) {
                polled(now, device).ifPresent(asic -> asic.buffers.poll(frame));
            }
        }
    }

    private int deviceOf(String namespace) {
        return box.devices().stream()
                .filter(device -> namespace.equals("asic" + numbering.chip(device)))
                .findFirst()
                .orElseThrow(() -> notFound("Invalid target dbNameSpace " + namespace));
    }

    /** The databases of an ASIC that is down keep what they last held. They start empty when it is back. */
    private Optional<SonicDatabases> polled(Snapshot now, int device) {
        Frame frame = now.frame(device);
        SonicDatabases asic = asics.get(device);
        if (frame != null) {
            if (asic == null || asic.hasRebooted(frame)) {
                asic = new SonicDatabases(numbering, device, withIdleVoqs, asic == null ? 0 : asic.boots() + 1, frame);
                asics.put(device, asic);
            }
            asic.poll(frame);
        }
        return Optional.ofNullable(asic);
    }

    /** The box's clock, or 0 where none of its ASICs answers. */
    private long timeNs(Snapshot now, int device) {
        Frame frame = now.frame(device);
        for (int chip = 0; frame == null && chip < box.devices().size(); chip++) {
            frame = now.frame(box.devices().get(chip));
        }
        return frame == null ? 0 : Row.device(frame).timeNs();
    }

    /** Counters by the name of their port, of all ASICs. */
    private JsonNode virtual(Snapshot now, List<String> names) {
        ObjectNode byName = JsonNodeFactory.instance.objectNode();
        box.devices().forEach(device -> polled(now, device).ifPresent(asic -> byName.setAll(asic.countersByName())));
        String key = names.get(0);
        if (!key.endsWith("*")) {
            return SonicDatabases.descend(byName, names);
        }
        byName.properties().removeIf(entry -> !entry.getKey().startsWith(key.substring(0, key.length() - 1)));
        if (names.size() > 1) {
            byName.forEach(fields -> ((ObjectNode) fields).retain(names.get(1)));
        }
        return byName;
    }

    private static StatusRuntimeException notFound(String why) {
        return Status.NOT_FOUND.withDescription(why).asRuntimeException();
    }
}
