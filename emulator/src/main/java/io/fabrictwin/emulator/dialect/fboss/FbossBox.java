package io.fabrictwin.emulator.dialect.fboss;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabrictwin.emulator.dialect.model.Box;
import io.fabrictwin.emulator.dialect.model.Numbering;
import io.fabrictwin.emulator.dialect.model.Row;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.telemetry.Frame;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One box, as {@code fboss2} shows it. Not thread-safe. */
public final class FbossBox {
    private static final int IDS_PER_SWITCH = 4;
    private static final int LANES_PER_CAGE = 8;
    private static final int LOCAL_LIMIT_NS = 10_000;
    private static final int REMOTE_LIMIT_NS = 100_000;
    private static final int VOQ_SWITCH = 2;
    private static final int FABRIC_SWITCH = 3;
    private static final int RECYCLE_PORT = 3;
    private static final long JERICHO3_LANE_BPS = 100_000_000_000L;
    private static final Map<Long, String> PORT_SPEEDS = Map.of(
            25L,
            "TWENTYFIVEG",
            50L,
            "FIFTYG",
            100L,
            "HUNDREDG",
            200L,
            "TWOHUNDREDG",
            400L,
            "FOURHUNDREDG",
            800L,
            "EIGHTHUNDREDG",
            1600L,
            "ONEPOINTSIXT");

    private final Numbering numbering;
    private final Topology topology;
    private final int device;
    private final AgentStats stats;
    private @Nullable Frame latest;

    private FbossBox(Numbering numbering, int device, boolean withIdleVoqs) {
        this.numbering = numbering;
        this.device = device;
        topology = numbering.topology;
        stats = new AgentStats(numbering, device, withIdleVoqs);
    }

    /** A box for each device. */
    public static List<FbossBox> all(Topology topology, boolean withIdleVoqs) {
        Numbering numbering = new Numbering(
                topology,
                IntStream.range(0, topology.devices())
                        .mapToObj(device -> new Box(topology.deviceName(device), List.of(device)))
                        .toList());
        return IntStream.range(0, topology.devices())
                .mapToObj(device -> new FbossBox(numbering, device, withIdleVoqs))
                .toList();
    }

    /** The agent's pass over its counters. Call it once a second, with the frames of one reader. */
    public void poll(Frame now) {
        latest = now;
        stats.poll(now);
    }

    /**
     * A line each for {@code show fsdb stats /agent}, {@code show fsdb state} of the ports and of the settings, and
     * {@code --fmt json show fabric}, as of the last poll.
     */
    public String print() {
        return latest == null
                ? ""
                : String.join(
                        "\n",
                        stats.published(),
                        ports(latest).toString(),
                        settings().toString(),
                        fabric(latest).toString(),
                        "");
    }

    public static String portName(Numbering numbering, int port) {
        return "eth1/" + (numbering.place(port) + 1) + "/1";
    }

    static String linkName(int lane) {
        return "fab1/" + (lane / LANES_PER_CAGE + 1) + "/" + (lane % LANES_PER_CAGE + 1);
    }

    /** The longest wait that a VOQ is set to expect. These are the figures of FBOSS's own test. */
    static int waitLimitNs(boolean isLocal) {
        return isLocal ? LOCAL_LIMIT_NS : REMOTE_LIMIT_NS;
    }

    private ObjectNode ports(Frame now) {
        ObjectNode maps = JsonNodeFactory.instance.objectNode();
        ObjectNode byId = maps.putObject("id=" + device * IDS_PER_SWITCH);
        for (Row port : Row.all(now, Kind.PORT)) {
            ObjectNode fields = line(byId, portName(numbering, numbering.port(device, port)), port, 0)
                    .put(
                            "portSpeed",
                            PORT_SPEEDS.getOrDefault(port.number(Metric.SPEED_BPS) / 1_000_000_000, "DEFAULT"));
            if (Row.device(now).value(Metric.PAUSE_THRESHOLD_BYTES) instanceof Long bytes) {
                fields.putArray("pgConfigs")
                        .addObject()
                        .put("id", AgentStats.LOSSLESS_PRIORITY)
                        .put("maxSharedXoffThresholdBytes", bytes);
            }
        }
        for (Row link : Row.all(now, Kind.LINK)) {
            String speed = link.number(Metric.SPEED_BPS) == JERICHO3_LANE_BPS
                    ? "HUNDREDANDSIXPOINTTWOFIVEG"
                    : numbering.hasJericho2Lanes() ? "FIFTYTHREEPOINTONETWOFIVEG" : "DEFAULT";
            line(byId, linkName(link.index()), link, 1)
                    .put("portSpeed", speed)
                    .put("portActiveState", link.is(Metric.UP) && !link.is(Metric.ISOLATED));
        }
        if (topology.role(device) == Role.LEAF) {
            byId.putObject("0")
                    .put("portName", "rcy1/1/441")
                    .put("portState", "ENABLED")
                    .put("portOperState", true)
                    .put("portType", RECYCLE_PORT);
        }
        return maps;
    }

    private static ObjectNode line(ObjectNode byId, String name, Row line, int type) {
        int id = byId.size() + 1;
        return byId.putObject(Integer.toString(id))
                .put("portId", id)
                .put("portName", name)
                .put("portState", line.isShut() ? "DISABLED" : "ENABLED")
                .put("portOperState", line.is(Metric.UP))
                .put("portType", type)
                .put("drainState", 0);
    }

    private ObjectNode settings() {
        ObjectNode map = JsonNodeFactory.instance.objectNode();
        ObjectNode settings = map.putObject("id=" + device * IDS_PER_SWITCH)
                .put("hostname", topology.deviceName(device))
                .put("switchDrainState", 0)
                .put("localVoqMaxExpectedLatencyNsec", LOCAL_LIMIT_NS)
                .put("remoteL1VoqMaxExpectedLatencyNsec", REMOTE_LIMIT_NS)
                .put("remoteL2VoqMaxExpectedLatencyNsec", REMOTE_LIMIT_NS)
                .put("voqOutOfBoundsLatencyNsec", Integer.MAX_VALUE);
        settings.putObject("switchIdToSwitchInfo")
                .putObject(Integer.toString(device * IDS_PER_SWITCH))
                .put("switchType", topology.role(device) == Role.LEAF ? VOQ_SWITCH : FABRIC_SWITCH)
                .put("switchIndex", 0);
        return map;
    }

    private ObjectNode fabric(Frame now) {
        ObjectNode byHost = JsonNodeFactory.instance.objectNode();
        ArrayNode entries = byHost.putObject("localhost").putArray("fabricEntries");
        for (Row link : Row.all(now, Kind.LINK)) {
            String peer = topology.deviceName(numbering.peerDevice(device, link.index()));
            String peerPort = linkName(numbering.peerLane(device, link.index()));
            entries.addObject()
                    .put("localPort", linkName(link.index()))
                    .put("remoteSwitchName", link.is(Metric.UP) ? peer : "NOT_ATTACHED")
                    .put("remotePortName", link.is(Metric.UP) ? peerPort : "NOT_ATTACHED")
                    .put("expectedRemoteSwitchName", peer)
                    .put("expectedRemotePortName", peerPort);
        }
        return byHost;
    }
}
