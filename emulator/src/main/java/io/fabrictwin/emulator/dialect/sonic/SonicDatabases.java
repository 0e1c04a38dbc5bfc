package io.fabrictwin.emulator.dialect.sonic;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabrictwin.emulator.dialect.model.Numbering;
import io.fabrictwin.emulator.dialect.model.Poller;
import io.fabrictwin.emulator.dialect.model.Row;
import io.fabrictwin.emulator.dialect.model.VoqIndex;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.telemetry.Frame;
import io.fabrictwin.schemas.telemetry.Readings;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The Redis tables of one ASIC of a SONiC box, from one boot to the next. Every value is a string. */
public final class SonicDatabases {
    public static final int LOSSLESS_PRIORITY = 3;

    static final int PRIORITIES = 8;
    private static final int LANES_PER_PORT = 4;
    private static final int IDS_PER_SWITCH = 4;
    /** A down link counts this many uncorrectable frames at each poll. */
    private static final long NOISE_FRAMES = 500_000_000;

    private static final String OID = "oid:0x";
    private static final long PORT_OIDS = 0x1_0000_0000_0000L;
    private static final long LINK_OIDS = 0x1_0000_0010_0000L;
    private static final long VOQ_OIDS = 0x15_0000_0000_0000L;
    private static final long QUEUE_OIDS = 0x15_0000_1000_0000L;
    private static final long GROUP_OIDS = 0x1a_0000_0000_0000L;
    private static final Pattern OID_KEY = Pattern.compile(OID + "[0-9a-f]{1,15}");

    private final Numbering numbering;
    private final Topology topology;
    private final int device;
    private final boolean withIdleVoqs;
    private final int boots;
    private final VoqIndex voqs;
    final SonicBuffers buffers;
    /** Object ids differ after each boot, so a client must join the name maps again. */
    private final long firstOid;

    private final Poller portPoller;
    private final Poller fabricPoller;
    private final Poller statusPoller;
    private final Poller monitorPoller;
    private final Poller opticPoller;
    private final ObjectNode fabricPorts = object();
    private final long[] noiseFrames;
    private Frame portCounters;
    private Frame fabricCounters;
    private Frame state;

    SonicDatabases(Numbering numbering, int device, boolean withIdleVoqs, int boots, Frame first) {
        this.withIdleVoqs = withIdleVoqs;
        this.boots = boots;
        voqs = new VoqIndex(numbering);
        buffers = new SonicBuffers(device);
        this.numbering = numbering;
        this.topology = numbering.topology;
        this.device = device;
        firstOid = 0x40 + 7L * boots;
        portPoller = new Poller(1, device);
        fabricPoller = new Poller(10, device);
        statusPoller = new Poller(30, device);
        monitorPoller = new Poller(12, device);
        opticPoller = new Poller(SonicTransceivers.POLL_S, device);
        noiseFrames = new long[topology.endsOf(device).length];
        portCounters = first;
        fabricCounters = first;
        state = first;
    }

    public static int portNumber(int place) {
        return place * LANES_PER_PORT;
    }

    public static String portName(int place) {
        return "Ethernet" + portNumber(place);
    }

    /** The name on the front panel, which is the only one that SNMP gives. */
    public static String portAlias(int place) {
        return "Ethernet" + (place + 1) + "/1";
    }

    int boots() {
        return boots;
    }

    boolean hasRebooted(Frame now) {
        return Row.device(now).number(Metric.UPTIME_S) < Row.device(state).number(Metric.UPTIME_S);
    }

    void poll(Frame now) {
        state = now;
        portCounters = portPoller.latest(now);
        opticPoller.latest(now);
        if (fabricPoller.isDue(now)) {
            fabricCounters = fabricPoller.latest(now);
            Row.all(now, Kind.LINK).forEach(link -> noiseFrames[link.index()] += link.is(Metric.UP) ? 0 : NOISE_FRAMES);
        }
        if (statusPoller.isDue(now)) {
            Row.all(statusPoller.latest(now), Kind.LINK).forEach(this::writeStatus);
        }
        if (monitorPoller.isDue(now)) {
            Row.all(monitorPoller.latest(now), Kind.LINK).forEach(this::writeIsolation);
        }
    }

    /** A table, one of its keys, or a field. It is missing where there is no such thing, as an empty table is. */
    JsonNode find(String database, List<String> names) {
        String table = database + "/" + names.get(0);
        if (table.equals("COUNTERS_DB/COUNTERS") && names.size() > 1) {
            return descend(counters(names.get(1)), names.subList(2, names.size()));
        }
        // The server lists the keys of no table of this database but COUNTERS, so this one can only be read key by key.
        if (table.equals("COUNTERS_DB/PERIODIC_WATERMARKS") && names.size() > 1) {
            return descend(
                    ofPriority(idOf(names.get(1)) - GROUP_OIDS, buffers::periodicGroup),
                    names.subList(2, names.size()));
        }
        ObjectNode keys = switch (table) {
            case "COUNTERS_DB/COUNTERS" -> counters();
            case "COUNTERS_DB/COUNTERS_PORT_NAME_MAP" -> nameMap(Kind.PORT, PORT_OIDS);
            case "COUNTERS_DB/COUNTERS_FABRIC_PORT_NAME_MAP" -> nameMap(Kind.LINK, LINK_OIDS);
            case "COUNTERS_DB/COUNTERS_VOQ_NAME_MAP" -> voqNameMap();
            case "COUNTERS_DB/COUNTERS_PG_NAME_MAP" -> priorityNameMap(GROUP_OIDS);
            case "COUNTERS_DB/COUNTERS_QUEUE_NAME_MAP" -> priorityNameMap(QUEUE_OIDS);
            case "STATE_DB/FABRIC_PORT_TABLE" -> fabricPorts.deepCopy();
            case "STATE_DB/TRANSCEIVER_INFO" -> byName(state, Kind.PORT, SonicTransceivers::info);
            case "STATE_DB/TRANSCEIVER_DOM_THRESHOLD" -> byName(state, Kind.PORT, SonicTransceivers::thresholds);
            case "STATE_DB/TRANSCEIVER_DOM_SENSOR" ->
                byName(opticPoller.latest(state), Kind.PORT, SonicTransceivers::sensors);
            case "APPL_DB/PORT_TABLE" -> byName(state, Kind.PORT, this::portState);
            case "APPL_DB/LLDP_ENTRY_TABLE" -> neighbours();
            case "CONFIG_DB/DEVICE_METADATA" -> metadata();
            case "CONFIG_DB/SYSTEM_PORT" -> systemPorts();
            default -> object();
        };
        return keys.isEmpty() ? MissingNode.getInstance() : descend(keys, names.subList(1, names.size()));
    }

    /** The same in the databases that a box with several ASICs has for itself, which know nothing of ports. */
    static JsonNode findOnHost(Numbering numbering, int device, String database, List<String> names) {
        ObjectNode databases = object();
        databases.putObject("CONFIG_DB").putObject("DEVICE_METADATA").set("localhost", hostMetadata(numbering, device));
        return descend(databases.path(database), names);
    }

    static JsonNode descend(JsonNode from, List<String> names) {
        JsonNode node = from;
        for (String name : names) {
            node = node.path(name);
        }
        return node;
    }

    /** The counters of ports and fabric ports by name, which the virtual paths read. */
    ObjectNode countersByName() {
        ObjectNode table = byName(portCounters, Kind.PORT, this::portCounters);
        String suffix = numbering.box(device).devices().size() > 1 ? "-asic" + numbering.chip(device) : "";
        Row.all(fabricCounters, Kind.LINK).forEach(link -> table.set(name(link) + suffix, linkCounters(link)));
        return table;
    }

    /** The peer is written only while the link is up, and never removed. A flap between two polls is missed. */
    private void writeStatus(Row link) {
        ObjectNode port = fabricPorts.withObjectProperty(name(link));
        boolean wasUp = port.path("STATUS").asText().equals("up");
        port.put("STATUS", link.is(Metric.UP) ? "up" : "down");
        if (link.is(Metric.UP)) {
            put(port, "REMOTE_MOD", switchId(numbering.peerDevice(device, link.index())));
            put(port, "REMOTE_PORT", numbering.peerLane(device, link.index()));
        } else if (wasUp) {
            put(port, "PORT_DOWN_COUNT", port.path("PORT_DOWN_COUNT").asLong() + 1);
        }
    }

    /** SONiC cannot shut a fabric port. The nearest that it has is the operator's isolation. */
    private void writeIsolation(Row link) {
        ObjectNode port = fabricPorts.withObjectProperty(name(link));
        put(port, "ISOLATED", link.isShut() ? 1 : link.number(Metric.ISOLATED));
        put(port, "CONFIG_ISOLATED", link.isShut() ? 1 : 0);
        if (link.is(Metric.ISOLATED) || port.has("AUTO_ISOLATED")) {
            put(port, "AUTO_ISOLATED", link.number(Metric.ISOLATED));
        }
    }

    private ObjectNode counters() {
        ObjectNode table = object();
        Row.all(portCounters, Kind.PORT).forEach(port -> table.set(oid(PORT_OIDS, port.index()), portCounters(port)));
        Row.all(fabricCounters, Kind.LINK).forEach(link -> table.set(oid(LINK_OIDS, link.index()), linkCounters(link)));
        queues().forEach(queue -> table.set(oid(VOQ_OIDS, queue), SaiCounters.voq(voq(queue))));
        priorities().forEach(index -> {
            table.set(oid(GROUP_OIDS, index), ofPriority(index, buffers::group));
            table.set(oid(QUEUE_OIDS, index), ofPriority(index, SonicBuffers::queue));
        });
        return table;
    }

    /** A number for each priority of each port. */
    private IntStream priorities() {
        return IntStream.range(0, topology.portCount(device) * PRIORITIES)
                .filter(index -> withIdleVoqs || index % PRIORITIES == LOSSLESS_PRIORITY);
    }

    private JsonNode ofPriority(long index, BiFunction<Row, Integer, ObjectNode> fields) {
        Readings ports = portCounters.readings(Kind.PORT);
        return index < 0 || index / PRIORITIES >= ports.rows()
                ? MissingNode.getInstance()
                : fields.apply(new Row(portCounters, ports, (int) index / PRIORITIES), (int) index % PRIORITIES);
    }

    private ObjectNode priorityNameMap(long oids) {
        ObjectNode map = object();
        priorities()
                .forEach(index -> map.put(
                        portName(numbering.place(topology.firstPort(device) + index / PRIORITIES)) + ":"
                                + index % PRIORITIES,
                        oid(oids, index)));
        return map;
    }

    private long idOf(String key) {
        return OID_KEY.matcher(key).matches() ? Long.parseLong(key.substring(OID.length()), 16) - firstOid : 0;
    }

    private JsonNode counters(String key) {
        long id = idOf(key);
        Readings ports = portCounters.readings(Kind.PORT);
        Readings links = fabricCounters.readings(Kind.LINK);
        if (id >= PORT_OIDS && id < PORT_OIDS + ports.rows()) {
            return portCounters(new Row(portCounters, ports, (int) (id - PORT_OIDS)));
        } else if (id >= LINK_OIDS && id < LINK_OIDS + links.rows()) {
            return linkCounters(new Row(fabricCounters, links, (int) (id - LINK_OIDS)));
        } else if (id >= QUEUE_OIDS) {
            return id >= GROUP_OIDS
                    ? ofPriority(id - GROUP_OIDS, buffers::group)
                    : ofPriority(id - QUEUE_OIDS, SonicBuffers::queue);
        }
        return id >= VOQ_OIDS && id < VOQ_OIDS + queueCount()
                ? SaiCounters.voq(voq((int) (id - VOQ_OIDS)))
                : MissingNode.getInstance();
    }

    /** A leaf has a VOQ for every class of every port in the fabric. */
    private int queueCount() {
        return topology.role(device) == Role.LEAF ? topology.ports() * Scenario.CLASSES : 0;
    }

    private IntStream queues() {
        return IntStream.range(0, queueCount()).filter(queue -> withIdleVoqs || voq(queue) != null);
    }

    private @Nullable Row voq(int queue) {
        return voqs.find(fabricCounters, queue / Scenario.CLASSES, queue % Scenario.CLASSES);
    }

    /** As with idle VOQs, a long run is spared the work of the FEC histogram. */
    private ObjectNode portCounters(Row port) {
        return SaiCounters.port(port, withIdleVoqs);
    }

    private ObjectNode linkCounters(Row link) {
        return SaiCounters.link(link, noiseFrames[link.index()]);
    }

    private ObjectNode neighbours() {
        ObjectNode table = byName(
                state,
                Kind.PORT,
                port -> object().put("lldp_rem_sys_name", port.neighbour(Endpoint::device))
                        .put("lldp_rem_port_id", port.neighbour(Endpoint::name)));
        table.properties()
                .removeIf(entry -> entry.getValue().path("lldp_rem_sys_name").isNull());
        return table;
    }

    private ObjectNode portState(Row port) {
        ObjectNode fields = object().put("alias", portAlias(numbering.place(numbering.port(device, port))))
                .put("admin_status", port.isShut() ? "down" : "up")
                .put("oper_status", port.is(Metric.UP) ? "up" : "down");
        put(fields, "speed", port.number(Metric.SPEED_BPS) / 1_000_000);

        return fields;
    }

    private ObjectNode metadata() {
        ObjectNode fields = hostMetadata(numbering, device)
                .put("asic_name", "Asic" + numbering.chip(device))
                .put("switch_type", topology.role(device) == Role.LEAF ? "voq" : "fabric");
        put(fields, "switch_id", switchId(device));
        return object().set("localhost", fields);
    }

    private static ObjectNode hostMetadata(Numbering numbering, int device) {
        String real = numbering.topology.role(device) == Role.LEAF
                ? "x86_64-arista_7800r3a_36d2_lc"
                : "x86_64-arista_7800_sup";
        return object().put("hostname", numbering.box(device).name())
                .put("platform", numbering.hasJericho2Lanes() ? real : "emulated");
    }

    private ObjectNode systemPorts() {
        ObjectNode table = object();
        for (int port = 0; topology.role(device) == Role.LEAF && port < topology.ports(); port++) {
            ObjectNode fields = table.putObject(systemPortName(port));
            put(fields, "system_port_id", port + 1L);
            put(fields, "switch_id", switchId(topology.leafOf(port)));
            put(fields, "core_index", 0);
            put(fields, "core_port_index", numbering.place(port) + 1L);
            put(fields, "speed", topology.portSpeedBps(port) / 1_000_000);
        }
        return table;
    }

    private ObjectNode nameMap(Kind kind, long oids) {
        ObjectNode map = object();
        Row.all(state, kind).forEach(row -> map.put(name(row), oid(oids, row.index())));
        return map;
    }

    private ObjectNode voqNameMap() {
        ObjectNode map = object();
        queues().forEach(queue -> map.put(
                systemPortName(queue / Scenario.CLASSES) + ":" + queue % Scenario.CLASSES, oid(VOQ_OIDS, queue)));
        return map;
    }

    private ObjectNode byName(Frame frame, Kind kind, Function<Row, ObjectNode> fields) {
        ObjectNode table = object();
        Row.all(frame, kind).forEach(row -> table.set(name(row), fields.apply(row)));
        return table;
    }

    private String name(Row row) {
        return row.table().kind() == Kind.PORT
                ? portName(numbering.place(numbering.port(device, row)))
                : "PORT" + row.index();
    }

    private String systemPortName(int port) {
        int leaf = topology.leafOf(port);
        return numbering.box(leaf).name() + "|Asic" + numbering.chip(leaf) + "|" + portName(numbering.place(port));
    }

    private String oid(long first, int index) {
        return OID + Long.toHexString(first + firstOid + index);
    }

    private static long switchId(int device) {
        return (long) device * IDS_PER_SWITCH;
    }

    static void put(ObjectNode fields, String field, long number) {
        fields.put(field, Long.toString(number));
    }

    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }
}
