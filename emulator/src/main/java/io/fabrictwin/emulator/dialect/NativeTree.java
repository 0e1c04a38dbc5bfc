package io.fabrictwin.emulator.dialect;

import io.fabrictwin.emulator.dialect.Branch.Leaf;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.schemas.wire.gnmi.PathElem;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The whole catalogue: OpenConfig where it has the leaf, and the origin {@code fabric-twin} for the rest. */
final class NativeTree {
    private static final String ORIGIN = "fabric-twin";

    static final GnmiModel MODEL = new TreeModel(
            OpenConfigTree.models(TreeModel.model(ORIGIN, "Fabric Twin", "1.0.0")),
            List.of(
                    OpenConfigTree.system(),
                    OpenConfigTree.interfaces(
                            UnaryOperator.identity(),
                            ethernetCounter("fec-corrected-blocks", Metric.FEC_CORRECTED),
                            ethernetCounter("fec-uncorrectable-blocks", Metric.FEC_UNCORRECTED)),
                    branch(Kind.DEVICE, name -> Paths.of("device"), List.of(Metric.ROLE)),
                    branch(
                            Kind.PORT,
                            name -> Paths.of("ports/port[name]", name),
                            List.of(Metric.SPEED_BPS, Metric.FLAPS, Metric.PFC_IN_FRAMES, Metric.PFC_OUT_FRAMES)),
                    branch(Kind.LINK, name -> Paths.of("links/link[name]", name), Metric.of(Kind.LINK)),
                    branch(Kind.VOQ, NativeTree::voqPath, Metric.of(Kind.VOQ))));

    private NativeTree() {}

    private static Leaf ethernetCounter(String name, Metric metric) {
        return Leaf.of(OpenConfigTree.ETHERNET, "ethernet/state/counters/" + name, metric);
    }

    private static Branch branch(Kind kind, Function<String, List<PathElem>> pathOf, List<Metric> metrics) {
        List<Leaf> leaves = metrics.stream()
                .map(metric -> Leaf.of(ORIGIN, "state/" + metric.label().replace('_', '-'), metric))
                .toList();
        return new Branch(ORIGIN, kind, pathOf, leaves);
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
