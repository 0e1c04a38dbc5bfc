package io.fabrictwin.emulator.dialect.yang;

import io.fabrictwin.emulator.dialect.model.Numbering;
import io.fabrictwin.emulator.dialect.model.Paths;
import io.fabrictwin.emulator.dialect.model.Poller;
import io.fabrictwin.emulator.dialect.model.Row;
import io.fabrictwin.emulator.dialect.yang.Branch.Identity;
import io.fabrictwin.emulator.dialect.yang.Branch.Leaf;
import io.fabrictwin.emulator.dialect.yang.Branch.Reading;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.gnmi.wire.PathElem;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.telemetry.Frame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** What EOS shows of one chip. It has no VOQ counters, and its links have no byte counters, speed or flap count. */
final class EosTree {
    static final String SERDES = "arista-ale-counters-open-config-fap-fe-serdes-info-augment";
    private static final String AUGMENTS = "arista-intf-augments";
    private static final String PLATFORM = "openconfig-platform";
    private static final String PIPELINE = "openconfig-platform-pipeline-counters";
    private static final String QOS = "openconfig-qos";
    private static final String COMPONENT = "components/component[name]";
    private static final String CHIP = COMPONENT + "/integrated-circuit/";
    private static final String ETHERNET = "interfaces/interface[name]/ethernet/";
    /** The model says that SerDes counters are polled, and not how often. This period is our own choice. */
    private static final int SERDES_POLL_S = 2;

    private static final long PACKET_BYTES = 4096;
    private static final long RATE_INTERVAL_NS = 500_000_000L;
    /** The speeds at which NICs are attached, which Arista names with their lanes. */
    private static final Map<Long, String> LANE_SPEEDS =
            Map.of(200L, "SPEED_200GB_4LANE", 400L, "SPEED_400GB_4LANE", 800L, "SPEED_800GB_4LANE");

    private final Numbering numbering;
    private final int device;
    private final VoqDeletes deletes;
    private final String chip;
    private final Poller serdesPoller;
    private final EosQueueing queueing;

    EosTree(Numbering numbering, int device, VoqDeletes deletes) {
        this.numbering = numbering;
        this.device = device;
        this.deletes = deletes;
        chip = EosModel.chipName(numbering, device);
        serdesPoller = new Poller(SERDES_POLL_S, device);
        queueing = new EosQueueing(device, this::spell);
    }

    void poll(Frame frame) {
        serdesPoller.latest(frame);
        queueing.poll(frame);
    }

    List<Branch> branches() {

        List<Branch> branches = new ArrayList<>(List.of(
                OpenConfigTree.ports(
                        this::spell,
                        EosTree::speed,
                        Leaf.of(OpenConfigTree.INTERFACES, "state/counters/carrier-transitions", EosTree::transitions),
                        Leaf.of("openconfig-platform-port", "state/hardware-port", port -> hardwarePort(port.name()))),
                branch(
                        Kind.PORT,
                        name -> Paths.of(ETHERNET + "phys/phy[index]/ingress/fec", spell(name), "0"),
                        Leaf.of(AUGMENTS, "state/corrected-codewords", Metric.FEC_CORRECTED),
                        Leaf.of(AUGMENTS, "state/uncorrected-codewords", Metric.FEC_UNCORRECTED)),
                serdesState(),
                serdesCounters().polledBy(serdesPoller),
                branch(
                        Kind.DEVICE,
                        name -> Paths.of(CHIP + "pipeline-counters/drop/vendor/arista/sand/adverse", chip),
                        Leaf.of(
                                PIPELINE,
                                "state/dequeue-delete",
                                row -> sum(row, Kind.VOQ, Metric.DROPPED_BYTES) / PACKET_BYTES),
                        Leaf.of(PIPELINE, "state/serdes-crc-error", row -> sum(row, Kind.LINK, Metric.CRC_ERRORS)))));
        branches.addAll(components());
        branches.addAll(queueing.branches());
        branches.addAll(new EosTransceivers(this::spell).branches());
        IntStream.range(0, Scenario.CLASSES).mapToObj(this::queue).forEach(branches::add);
        branches.add(OpenConfigTree.lldp(this::spell));
        if (numbering.chip(device) == 0) {
            branches.add(EosQueueing.pauseProfile());
            branches.add(OpenConfigTree.system(
                    PathPattern.DEFAULT_ORIGIN, numbering.box(device).name()));
        }
        return branches;
    }

    private List<Branch> components() {
        boolean isLeaf = numbering.topology.role(device) == Role.LEAF;
        String card = EosModel.isInChassis(numbering, device)
                ? (isLeaf ? "Linecard" : "Fabric") + EosModel.slot(numbering, device)
                : "Chassis";
        String part = numbering.hasJericho2Lanes() ? (isLeaf ? "7800R3A-36D-LC" : "7808R3-FM") : "EMULATED";
        return List.of(
                branch(
                        Kind.PORT,
                        name -> Paths.of(COMPONENT, hardwarePort(name)),
                        Leaf.of(PLATFORM, "state/parent", port -> chip)),
                branch(Kind.DEVICE, name -> Paths.of(COMPONENT, chip), Leaf.of(PLATFORM, "state/parent", row -> card)),
                branch(
                        Kind.DEVICE,
                        name -> Paths.of(COMPONENT, card),
                        Leaf.of(PLATFORM, "state/part-no", row -> part)));
    }

    /** The leaves of the last delete are absent until there is one. */
    private Branch queue(int trafficClass) {
        Function<Row, Optional<VoqDeletes.Delete>> last =
                port -> Optional.ofNullable(deletes.last(numbering.port(device, port), trafficClass));
        return branch(
                Kind.PORT,
                name -> Paths.of(
                        "qos/interfaces/interface[interface-id]/output/queues/queue[name]",
                        spell(name),
                        Integer.toString(trafficClass)),
                Leaf.of(QOS, "state/dropped-pkts", port -> 0L),
                Leaf.of(
                        QOS,
                        "state/last-voq-delete-timestamp",
                        port -> last.apply(port).map(VoqDeletes.Delete::timeNs).orElse(null)),
                Leaf.of(
                        QOS,
                        "state/last-voq-delete-source",
                        port -> last.apply(port)
                                .map(delete -> EosModel.chipName(numbering, delete.ingressDevice()) + ".0")
                                .orElse(null)));
    }

    private Branch serdesState() {
        return branch(
                Kind.LINK,
                this::serdesPath,
                Leaf.of(SERDES, "state/admin-status", link -> link.isShut() ? "ADMIN_DOWN" : "ADMIN_UP"),
                Leaf.of(SERDES, "state/oper-status", EosTree::status),
                Leaf.of(
                        SERDES,
                        "state/peer-chip-name",
                        link -> EosModel.chipName(numbering, numbering.peerDevice(device, link.index()))),
                Leaf.of(SERDES, "state/peer-serdes-id", link -> (long) numbering.peerLane(device, link.index())));
    }

    private Branch serdesCounters() {
        return branch(
                Kind.LINK,
                this::serdesPath,
                Leaf.of(SERDES, "state/rx-cells", Metric.IN_CELLS),
                Leaf.of(SERDES, "state/tx-cells", Metric.OUT_CELLS),
                Leaf.of(SERDES, "state/rx-data-rate", bitRate(Metric.IN_BYTES)),
                Leaf.of(SERDES, "state/tx-data-rate", bitRate(Metric.OUT_BYTES)),
                Leaf.of(SERDES, "state/crc-error-cells", Metric.CRC_ERRORS),
                Leaf.of(SERDES, "state/corrected-cells", Metric.FEC_CORRECTED),
                Leaf.of(SERDES, "state/poll-last-occurred", Row::timeNs));
    }

    private List<PathElem> serdesPath(String link) {
        return Paths.of(
                CHIP + "serdes-infos/serdes-info[serdes-id]", chip, Integer.toString(numbering.lane(device, link)));
    }

    private String spell(String port) {
        return EosModel.portName(numbering, numbering.port(device, port));
    }

    private String hardwarePort(String port) {
        return spell(port).replaceFirst("Ethernet(.*)/1", "Port$1");
    }

    private static Branch branch(Kind kind, Function<String, List<PathElem>> pathOf, Leaf... leaves) {
        return Branch.of(PathPattern.DEFAULT_ORIGIN, kind, pathOf, leaves);
    }

    private static Identity speed(long speedBps) {
        String withLanes = speedBps % OpenConfigTree.GIGABIT_BPS == 0
                ? LANE_SPEEDS.get(speedBps / OpenConfigTree.GIGABIT_BPS)
                : null;
        return withLanes == null ? OpenConfigTree.speed(speedBps) : new Identity(AUGMENTS, withLanes);
    }

    /** Both ways: down, and up again. */
    private static long transitions(Row port) {
        return Math.max(0, 2 * port.number(Metric.FLAPS) - (port.is(Metric.UP) ? 0 : 1));
    }

    private static String status(Row link) {
        if (!link.is(Metric.UP)) {
            return "SERDES_DOWN";
        }
        return link.is(Metric.ISOLATED) ? "SERDES_ISOLATED" : "SERDES_UP";
    }

    private static long sum(Row any, Kind kind, Metric metric) {
        return Row.all(any.frame(), kind).stream()
                .mapToLong(row -> row.number(metric))
                .sum();
    }

    private static Reading bitRate(Metric bytes) {
        Map<String, Rate> rates = new HashMap<>();
        return link -> {
            Rate last = rates.get(link.name());
            if (last == null || link.timeNs() - last.timeNs() >= RATE_INTERVAL_NS) {
                double bps =
                        last == null ? 0 : 8e9 * (link.number(bytes) - last.bytes()) / (link.timeNs() - last.timeNs());
                last = new Rate(link.timeNs(), link.number(bytes), Math.max(0, Math.round(bps)));
                rates.put(link.name(), last);
            }
            return last.bps();
        };
    }

    private record Rate(long timeNs, long bytes, long bps) {}
}
