package io.fabrictwin.emulator.dialect;

import io.fabrictwin.emulator.dialect.Branch.Leaf;
import io.fabrictwin.emulator.dialect.Branch.Reading;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.schemas.wire.gnmi.PathElem;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * Arista EOS 4.36 on one box with one chip, which bears the box's name. It has no VOQ counters, and its links have no
 * byte counters, speed or flap count.
 */
final class EosTree {
    static final int LOSSLESS_PRIORITY = 3;

    private static final String ARISTA = "Arista Networks, Inc.";
    private static final String SERDES = "arista-ale-counters-open-config-fap-fe-serdes-info-augment";
    private static final String LANZ = "arista-lanz-lanz-open-config";
    private static final String AUGMENTS = "arista-intf-augments";
    private static final String PIPELINE = "openconfig-platform-pipeline-counters";
    private static final String CHIP = "components/component[name]/integrated-circuit/";
    private static final String ETHERNET = "interfaces/interface[name]/ethernet/";
    private static final long LANZ_THRESHOLD_BYTES = 256 * 1024;
    private static final long PACKET_BYTES = 4096;
    private static final long RATE_INTERVAL_NS = 500_000_000L;

    private final Numbering numbering;
    private final int device;
    private final String chip;

    private EosTree(Numbering numbering, int device) {
        this.numbering = numbering;
        this.device = device;
        chip = numbering.topology.deviceName(device);
    }

    static GnmiModel model(Numbering numbering, int device) {
        return new TreeModel(
                OpenConfigTree.models(TreeModel.model(SERDES, ARISTA, ""), TreeModel.model(LANZ, ARISTA, "")),
                new EosTree(numbering, device).branches());
    }

    static String portName(int place) {
        return "Ethernet" + (place + 1) + "/1";
    }

    private List<Branch> branches() {
        String priority = Integer.toString(LOSSLESS_PRIORITY);
        return List.of(
                OpenConfigTree.system(),
                OpenConfigTree.interfaces(
                        this::spell,
                        Leaf.of(OpenConfigTree.INTERFACES, "state/counters/carrier-transitions", EosTree::transitions)),
                branch(
                        Kind.PORT,
                        name -> Paths.of(ETHERNET + "pfc/priorities/priority[index]", spell(name), priority),
                        Leaf.of(AUGMENTS, "state/in-frames", Metric.PFC_IN_FRAMES),
                        Leaf.of(AUGMENTS, "state/out-frames", Metric.PFC_OUT_FRAMES)),
                branch(
                        Kind.PORT,
                        name -> Paths.of(ETHERNET + "phys/phy[id]/ingress/fec", spell(name), "0"),
                        Leaf.of(AUGMENTS, "state/corrected-codewords", Metric.FEC_CORRECTED),
                        Leaf.of(AUGMENTS, "state/uncorrected-codewords", Metric.FEC_UNCORRECTED)),
                serdes(),
                branch(
                        Kind.DEVICE,
                        name -> Paths.of(CHIP + "pipeline-counters/drop/vendor/arista/sand/adverse", chip),
                        Leaf.of(PIPELINE, "state/dequeue-delete", EosTree::deletedPackets),
                        Leaf.of(PIPELINE, "state/serdes-crc-error", row -> sum(row, Kind.LINK, Metric.CRC_ERRORS))),
                lanz());
    }

    private Branch serdes() {
        return branch(
                Kind.LINK,
                name -> Paths.of(
                        CHIP + "serdes-infos/serdes-info[serdes-id]",
                        chip,
                        Integer.toString(numbering.lane(device, name))),
                Leaf.of(SERDES, "state/oper-status", EosTree::status),
                Leaf.of(SERDES, "state/rx-cells", Metric.IN_CELLS),
                Leaf.of(SERDES, "state/tx-cells", Metric.OUT_CELLS),
                Leaf.of(SERDES, "state/rx-data-rate", bitRate(Metric.IN_BYTES)),
                Leaf.of(SERDES, "state/tx-data-rate", bitRate(Metric.OUT_BYTES)),
                Leaf.of(SERDES, "state/crc-error-cells", Metric.CRC_ERRORS),
                Leaf.of(SERDES, "state/corrected-cells", Metric.FEC_CORRECTED),
                Leaf.of(
                        SERDES,
                        "state/peer-chip-name",
                        link -> numbering.topology.deviceName(numbering.peerDevice(device, link.index()))),
                Leaf.of(SERDES, "state/peer-serdes-id", link -> (long) numbering.peerLane(device, link.index())));
    }

    /** Records have no key: each is an event on the same path. How one box names another's port is not public. */
    private Branch lanz() {
        return branch(
                Kind.VOQ,
                name -> Paths.of("arista/lanz/congestion-record"),
                congestion("type", voq -> "POLLING"),
                congestion("interface-id", voq -> spell(voqName(voq).egressPort())),
                congestion("traffic-class", voq -> Long.parseLong(voqName(voq).trafficClass())),
                congestion("queue-length", voq -> voq.number(Metric.PEAK_BYTES)));
    }

    private Leaf congestion(String name, Reading reading) {
        return Leaf.of(LANZ, "state/" + name, voq -> isCongestedHere(voq) ? reading.of(voq) : null);
    }

    private boolean isCongestedHere(Row voq) {
        return voq.number(Metric.PEAK_BYTES) > LANZ_THRESHOLD_BYTES
                && voqName(voq).egressDevice().equals(chip);
    }

    private String spell(String port) {
        return portName(numbering.place(device, port));
    }

    private static Branch branch(Kind kind, Function<String, List<PathElem>> pathOf, Leaf... leaves) {
        return new Branch(PathPattern.DEFAULT_ORIGIN, kind, pathOf, List.of(leaves));
    }

    private static VoqName voqName(Row voq) {
        return Objects.requireNonNull(VoqName.parse(voq.name()));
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

    private static long deletedPackets(Row row) {
        return sum(row, Kind.VOQ, Metric.DROPPED_BYTES) / PACKET_BYTES;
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
