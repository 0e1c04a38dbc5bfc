package io.fabrictwin.emulator.dialect;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.schemas.telemetry.Frame;
import java.util.Objects;
import java.util.function.Function;

/** The Redis tables of a SONiC box with one ASIC, from one boot to the next. Every value is a string. */
final class SonicDatabases {
    static final int LOSSLESS_PRIORITY = 3;

    private static final int PRIORITIES = 8;
    private static final int LANES_PER_PORT = 4;
    private static final int IDS_PER_SWITCH = 4;
    private static final long PACKET_BYTES = 4096;
    /** A down link counts this many uncorrectable frames at each poll. */
    private static final long NOISE_FRAMES = 500_000_000;

    private static final String PORT_STAT = "SAI_PORT_STAT_";
    private static final String QUEUE_STAT = "SAI_QUEUE_STAT_";

    private final Numbering numbering;
    private final Topology topology;
    private final int device;
    /** Object ids differ after each boot, so a client must join the name maps again. */
    private final long firstOid;

    private final Poller portPoller;
    private final Poller fabricPoller;
    private final Poller statusPoller;
    private final Poller monitorPoller;
    private final ObjectNode fabricPorts = object();
    private final long[] noiseFrames;
    private Frame portCounters;
    private Frame fabricCounters;
    private Frame state;

    SonicDatabases(Numbering numbering, int device, int boots, Frame first) {
        this.numbering = numbering;
        this.topology = numbering.topology;
        this.device = device;
        firstOid = 0x40 + 7L * boots;
        portPoller = new Poller(1, device);
        fabricPoller = new Poller(10, device);
        statusPoller = new Poller(30, device);
        monitorPoller = new Poller(12, device);
        noiseFrames = new long[topology.endsOf(device).length];
        portCounters = first;
        fabricCounters = first;
        state = first;
    }

    static int portNumber(int place) {
        return place * LANES_PER_PORT;
    }

    static String portName(int place) {
        return "Ethernet" + portNumber(place);
    }

    void poll(Frame now) {
        state = now;
        portCounters = portPoller.latest(now);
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

    /** Empty where there is no such table. */
    ObjectNode table(String database, String table) {
        return switch (database + "/" + table) {
            case "COUNTERS_DB/COUNTERS" -> counters();
            case "COUNTERS_DB/COUNTERS_PORT_NAME_MAP" -> nameMap(Kind.PORT);
            case "COUNTERS_DB/COUNTERS_FABRIC_PORT_NAME_MAP" -> nameMap(Kind.LINK);
            case "COUNTERS_DB/COUNTERS_VOQ_NAME_MAP" -> nameMap(Kind.VOQ);
            case "STATE_DB/FABRIC_PORT_TABLE" -> fabricPorts.deepCopy();
            case "APPL_DB/PORT_TABLE" -> byName(state, Kind.PORT, this::portState);
            case "CONFIG_DB/DEVICE_METADATA" -> metadata();
            case "CONFIG_DB/SYSTEM_PORT" -> systemPorts();
            default -> object();
        };
    }

    /** The counters of ports and fabric ports by name, which the virtual paths read. */
    ObjectNode countersByName() {
        return byName(portCounters, Kind.PORT, this::portCounters)
                .setAll(byName(fabricCounters, Kind.LINK, this::linkCounters));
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

    private void writeIsolation(Row link) {
        ObjectNode port = fabricPorts.withObjectProperty(name(link));
        put(port, "ISOLATED", link.number(Metric.ISOLATED));
        put(port, "CONFIG_ISOLATED", 0);
        if (link.is(Metric.ISOLATED) || port.has("AUTO_ISOLATED")) {
            put(port, "AUTO_ISOLATED", link.number(Metric.ISOLATED));
        }
    }

    private ObjectNode counters() {
        ObjectNode table = object();
        Row.all(portCounters, Kind.PORT).forEach(port -> table.set(oid(port), portCounters(port)));
        Row.all(fabricCounters, Kind.LINK).forEach(link -> table.set(oid(link), linkCounters(link)));
        Row.all(fabricCounters, Kind.VOQ).forEach(voq -> table.set(oid(voq), voqCounters(voq)));
        return table;
    }

    private ObjectNode portCounters(Row port) {
        ObjectNode fields = lineCounters(port, 0);
        for (int priority = 0; priority < PRIORITIES; priority++) {
            boolean lossless = priority == LOSSLESS_PRIORITY;
            put(fields, PORT_STAT + "PFC_" + priority + "_RX_PKTS", lossless ? port.number(Metric.PFC_IN_FRAMES) : 0);
            put(fields, PORT_STAT + "PFC_" + priority + "_TX_PKTS", lossless ? port.number(Metric.PFC_OUT_FRAMES) : 0);
        }
        return fields;
    }

    private ObjectNode linkCounters(Row link) {
        ObjectNode fields = lineCounters(link, noiseFrames[link.index()]);
        put(fields, PORT_STAT + "IF_IN_FABRIC_DATA_UNITS", link.number(Metric.IN_CELLS));
        put(fields, PORT_STAT + "IF_OUT_FABRIC_DATA_UNITS", link.number(Metric.OUT_CELLS));
        return fields;
    }

    private static ObjectNode lineCounters(Row line, long noise) {
        ObjectNode fields = object();
        put(fields, PORT_STAT + "IF_IN_OCTETS", line.number(Metric.IN_BYTES));
        put(fields, PORT_STAT + "IF_OUT_OCTETS", line.number(Metric.OUT_BYTES));
        put(fields, PORT_STAT + "IF_IN_ERRORS", line.number(Metric.CRC_ERRORS));
        put(fields, PORT_STAT + "IF_IN_FEC_CORRECTABLE_FRAMES", line.number(Metric.FEC_CORRECTED));
        put(fields, PORT_STAT + "IF_IN_FEC_NOT_CORRECTABLE_FRAMES", line.number(Metric.FEC_UNCORRECTED) + noise);
        return fields;
    }

    /** No depth, watermark or credits. The watchdog counts packets, and its bytes are in no counter. */
    private static ObjectNode voqCounters(Row voq) {
        ObjectNode fields = object();
        put(fields, QUEUE_STAT + "BYTES", voq.number(Metric.OUT_BYTES));
        put(fields, QUEUE_STAT + "PACKETS", voq.number(Metric.OUT_BYTES) / PACKET_BYTES);
        put(fields, QUEUE_STAT + "DROPPED_BYTES", 0);
        put(fields, QUEUE_STAT + "DROPPED_PACKETS", 0);
        put(fields, QUEUE_STAT + "CREDIT_WD_DELETED_PACKETS", voq.number(Metric.DROPPED_BYTES) / PACKET_BYTES);
        return fields;
    }

    private ObjectNode portState(Row port) {
        ObjectNode fields = object().put("alias", name(port))
                .put("admin_status", "up")
                .put("oper_status", port.is(Metric.UP) ? "up" : "down");
        put(fields, "speed", port.number(Metric.SPEED_BPS) / 1_000_000);
        return fields;
    }

    private ObjectNode metadata() {
        ObjectNode table = object();
        ObjectNode fields = table.putObject("localhost")
                .put("hostname", topology.deviceName(device))
                .put("asic_name", "Asic0")
                .put("switch_type", topology.role(device) == Role.LEAF ? "voq" : "fabric");
        put(fields, "switch_id", switchId(device));
        return table;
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

    private ObjectNode nameMap(Kind kind) {
        ObjectNode map = object();
        Row.all(state, kind).forEach(row -> map.put(name(row), oid(row)));
        return map;
    }

    private ObjectNode byName(Frame frame, Kind kind, Function<Row, ObjectNode> fields) {
        ObjectNode table = object();
        Row.all(frame, kind).forEach(row -> table.set(name(row), fields.apply(row)));
        return table;
    }

    private String name(Row row) {
        if (row.table().kind() != Kind.VOQ) {
            return row.table().kind() == Kind.PORT ? portName(row.index()) : "PORT" + row.index();
        }
        VoqName voq = Objects.requireNonNull(VoqName.parse(row.name()));
        return systemPortName(numbering.egressPort(voq)) + ":" + voq.trafficClass();
    }

    private String systemPortName(int port) {
        return topology.deviceName(topology.leafOf(port)) + "|Asic0|" + portName(numbering.place(port));
    }

    private String oid(Row row) {
        long type = switch (row.table().kind()) {
            case VOQ -> 0x15_0000_0000_0000L;
            case LINK -> 0x1_0000_0010_0000L;
            default -> 0x1_0000_0000_0000L;
        };
        return "oid:0x" + Long.toHexString(type + firstOid + row.index());
    }

    private static long switchId(int device) {
        return (long) device * IDS_PER_SWITCH;
    }

    private static void put(ObjectNode fields, String field, long number) {
        fields.put(field, Long.toString(number));
    }

    private static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }
}
