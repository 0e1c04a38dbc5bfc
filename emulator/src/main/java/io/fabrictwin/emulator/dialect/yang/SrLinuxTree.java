package io.fabrictwin.emulator.dialect.yang;

import io.fabrictwin.emulator.dialect.model.Answers;
import io.fabrictwin.emulator.dialect.model.Box;
import io.fabrictwin.emulator.dialect.model.GnmiModel;
import io.fabrictwin.emulator.dialect.model.Numbering;
import io.fabrictwin.emulator.dialect.model.Paths;
import io.fabrictwin.emulator.dialect.model.Row;
import io.fabrictwin.emulator.dialect.model.ServerRules;
import io.fabrictwin.emulator.dialect.yang.Branch.Leaf;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.gnmi.wire.Encoding;
import io.fabrictwin.gnmi.wire.PathElem;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Nokia SR Linux 25.3 on a chassis with a leaf in each slot. Its models have nothing on fabric links. */
public final class SrLinuxTree {
    private static final String INTERFACES = "srl_nokia-interfaces";
    private static final String QOS = "srl_nokia-qos";
    private static final String NAME = "srl_nokia-system-name";
    private static final String QOS_INTERFACE = "qos/interfaces/interface[interface-id]";
    private static final int SESSION_LIMIT = 20;
    private static final int CALLS_PER_MINUTE = 60;
    private static final long MIN_INTERVAL_NS = 1_000_000_000L;

    private SrLinuxTree() {}

    public static GnmiModel model(Numbering numbering, Box box) {
        DepthSamples depths = new DepthSamples(numbering, box);
        return new TreeModel(
                Answers.capabilities(
                        "0.10.0",
                        List.of(Encoding.JSON_IETF, Encoding.PROTO, Encoding.ASCII),
                        Answers.models("Nokia", INTERFACES, QOS, NAME)),
                ServerRules.of(SESSION_LIMIT, CALLS_PER_MINUTE),
                MIN_INTERVAL_NS,
                TreeModel.byDevice(
                        box,
                        device -> device < numbering.topology.leaves()
                                ? Stream.concat(
                                                branches(numbering, device).stream(),
                                                queueing(numbering, device, depths))
                                        .toList()
                                : List.of()),
                depths::take);
    }

    public static String portName(Numbering numbering, int port) {
        int leaf = numbering.topology.leafOf(port);
        return "ethernet-" + (leaf + 1) + "/" + (port - numbering.topology.firstPort(leaf) + 1);
    }

    private static List<Branch> branches(Numbering numbering, int device) {
        UnaryOperator<String> spelling = port -> portName(numbering, numbering.port(device, port));
        String voqs = QOS_INTERFACE
                + "/output/queues/queue[queue-name]/queue-statistics/aggregate-statistics/virtual-output-queue[slot]";
        return List.of(
                branch(
                        Kind.DEVICE,
                        name -> Paths.of("system/name"),
                        Leaf.of(NAME, "host-name", row -> numbering.box(device).name())),
                branch(
                        Kind.PORT,
                        name -> Paths.of("interface[name]", spelling.apply(name)),
                        Leaf.of(INTERFACES, "admin-state", port -> port.isShut() ? "disable" : "enable"),
                        Leaf.of(INTERFACES, "oper-state", port -> port.is(Metric.UP) ? "up" : "down"),
                        Leaf.of(
                                INTERFACES,
                                "ethernet/port-speed",
                                port -> port.number(Metric.SPEED_BPS) / OpenConfigTree.GIGABIT_BPS + "G"),
                        Leaf.of(INTERFACES, "statistics/in-octets", Metric.IN_BYTES),
                        Leaf.of(INTERFACES, "statistics/out-octets", Metric.OUT_BYTES),
                        Leaf.of(INTERFACES, "statistics/in-fcs-error-packets", Metric.CRC_ERRORS)),
                branch(
                        Kind.PORT,
                        name -> Paths.of(QOS_INTERFACE, qosId(spelling.apply(name))),
                        Leaf.of(QOS, "interface-ref/interface", port -> spelling.apply(port.name())),
                        Leaf.of(QOS, "pfc/statistics/total-pfc-pause-frames-received", Metric.PFC_IN_FRAMES),
                        Leaf.of(QOS, "pfc/statistics/total-pfc-pause-frames-generated", Metric.PFC_OUT_FRAMES)),
                branch(
                        Kind.VOQ,
                        name -> Paths.of(
                                voqs,
                                qosId(portName(numbering, numbering.egressPort(name))),
                                "unicast-" + Numbering.trafficClass(name),
                                Integer.toString(device + 1)),
                        Leaf.of(QOS, "low-drop-probability/transmitted-octets", Metric.OUT_BYTES),
                        Leaf.of(QOS, "low-drop-probability/dropped-octets", Metric.DROPPED_BYTES)));
    }

    /** As with queue-depth sampling turned on, at its default interval. */
    private static Stream<Branch> queueing(Numbering numbering, int device, DepthSamples depths) {
        UnaryOperator<String> id = port -> qosId(portName(numbering, numbering.port(device, port)));
        Stream<Branch> pauses = Stream.of(
                branch(
                        Kind.PORT,
                        name -> Paths.of(QOS_INTERFACE + "/pfc/pfc-queue[pfc-queue-name]", id.apply(name), "pfc3"),
                        Leaf.of(QOS, "pfc-on-threshold-bytes", port ->
                                (int) Row.device(port.frame()).number(Metric.PAUSE_THRESHOLD_BYTES))),
                branch(
                        Kind.PORT,
                        name -> Paths.of(QOS_INTERFACE + "/pfc/statistics/pfc-priority[index]", id.apply(name), "3"),
                        Leaf.of(QOS, "deadlock-recovery-occurrences", Metric.PFC_WATCHDOG_EVENTS)));
        Stream<Branch> queues = IntStream.range(0, Scenario.CLASSES).mapToObj(trafficClass -> {
            Function<Row, Optional<LongSummaryStatistics>> minute =
                    port -> depths.of(numbering.port(device, port), trafficClass);
            return branch(
                    Kind.PORT,
                    name -> Paths.of(
                            QOS_INTERFACE + "/output/queues/queue[queue-name]/queue-depth",
                            id.apply(name),
                            "unicast-" + trafficClass),
                    Leaf.of(
                            QOS,
                            "average-1",
                            port -> minute.apply(port)
                                    .map(samples -> (int) samples.getAverage())
                                    .orElse(null)),
                    Leaf.of(
                            QOS,
                            "high-watermark-1",
                            port -> minute.apply(port)
                                    .map(samples -> (int) samples.getMax())
                                    .orElse(null)));
        });
        return Stream.concat(pauses, queues);
    }

    /** The operator chooses this key freely, so it need not be the port's name. */
    private static String qosId(String port) {
        return port.replace("ethernet-", "eth-");
    }

    private static Branch branch(Kind kind, Function<String, List<PathElem>> pathOf, Leaf... leaves) {
        return Branch.of(PathPattern.DEFAULT_ORIGIN, kind, pathOf, leaves);
    }
}
