package io.fabrictwin.emulator.dialect.yang;

import io.fabrictwin.emulator.dialect.model.Answers;
import io.fabrictwin.emulator.dialect.model.Box;
import io.fabrictwin.emulator.dialect.model.GnmiModel;
import io.fabrictwin.emulator.dialect.model.Paths;
import io.fabrictwin.emulator.dialect.model.ServerRules;
import io.fabrictwin.emulator.dialect.yang.Branch.Leaf;
import io.fabrictwin.gnmi.wire.Encoding;
import io.fabrictwin.gnmi.wire.PathElem;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.VoqName;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The whole catalogue: OpenConfig where it has the leaf, and the origin {@code fabric-twin} for the rest. */
public final class NativeTree {
    private static final String ORIGIN = "fabric-twin";

    private NativeTree() {}

    public static GnmiModel model(Box box) {
        return new TreeModel(
                Answers.capabilities(
                        "0.10.0",
                        List.of(Encoding.JSON, Encoding.PROTO, Encoding.JSON_IETF),
                        OpenConfigTree.withModels("Fabric Twin", ORIGIN)),
                ServerRules.of(TreeModel.SUBSCRIPTIONS, ServerRules.UNLIMITED),
                TreeModel.FASTEST_NS,
                TreeModel.byDevice(
                        box,
                        device -> List.of(
                                OpenConfigTree.system(PathPattern.DEFAULT_ORIGIN, box.name()),
                                OpenConfigTree.ports(
                                        UnaryOperator.identity(),
                                        OpenConfigTree::speed,
                                        ethernetCounter("fec-corrected-blocks", Metric.FEC_CORRECTED),
                                        ethernetCounter("fec-uncorrectable-blocks", Metric.FEC_UNCORRECTED)),
                                OpenConfigTree.lldp(UnaryOperator.identity()),
                                branch(
                                        Kind.DEVICE,
                                        name -> Paths.of("device"),
                                        List.of(Metric.ROLE, Metric.PAUSE_THRESHOLD_BYTES)),
                                branch(
                                        Kind.PORT,
                                        name -> Paths.of("ports/port[name]", name),
                                        List.of(
                                                Metric.SPEED_BPS,
                                                Metric.FLAPS,
                                                Metric.PFC_IN_FRAMES,
                                                Metric.PFC_OUT_FRAMES,
                                                Metric.PFC_IN_NS,
                                                Metric.PFC_OUT_NS,
                                                Metric.PFC_WATCHDOG_EVENTS,
                                                Metric.INGRESS_PEAK_BYTES)),
                                branch(Kind.LINK, name -> Paths.of("links/link[name]", name), Metric.of(Kind.LINK)),
                                branch(Kind.OPTIC, name -> Paths.of("optics/optic[name]", name), Metric.of(Kind.OPTIC)),
                                branch(Kind.VOQ, NativeTree::voqPath, Metric.of(Kind.VOQ)))));
    }

    private static Leaf ethernetCounter(String name, Metric metric) {
        return Leaf.of(OpenConfigTree.ETHERNET, "ethernet/state/counters/" + name, metric);
    }

    private static Branch branch(Kind kind, Function<String, List<PathElem>> pathOf, List<Metric> metrics) {
        List<Leaf> leaves = metrics.stream()
                .map(metric -> Leaf.of(ORIGIN, "state/" + metric.label().replace('_', '-'), metric))
                .toList();
        return new Branch(ORIGIN, kind, pathOf, leaves, UnaryOperator.identity());
    }

    private static List<PathElem> voqPath(String name) {
        VoqName voq = Objects.requireNonNull(VoqName.parse(name), name);
        return Paths.of(
                "voqs/voq[egress-device][egress-port][class]",
                voq.egressDevice(),
                voq.egressPort(),
                voq.trafficClass());
    }
}
