package io.fabrictwin.emulator.dialect.yang;

import io.fabrictwin.emulator.dialect.model.Numbering;
import io.fabrictwin.emulator.dialect.model.Paths;
import io.fabrictwin.emulator.dialect.model.Poller;
import io.fabrictwin.emulator.dialect.model.Row;
import io.fabrictwin.emulator.dialect.model.VoqIndex;
import io.fabrictwin.emulator.dialect.yang.Branch.KeylessList;
import io.fabrictwin.emulator.dialect.yang.Branch.Leaf;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What IOS XR shows of one NPU. It has no pause frames, watchdog count or queue depth. */
final class IosXrTree {
    static final String DRIVER = "Cisco-IOS-XR-dnx-driver-oper";
    static final String NPU_STATS = "Cisco-IOS-XR-fretta-bcm-dpa-npu-stats-oper";
    static final String PLATFORM = "Cisco-IOS-XR-platform-oper";
    private static final String FIA = "fia/nodes/node[node-name]/";
    private static final int COUNTER_CACHE_S = 30;
    private static final long PACKET_BYTES = 4096;

    private final Numbering numbering;
    private final int device;
    private final boolean withIdleVoqs;
    private final String slot;
    private final String node;
    private final String npu;
    private final Poller counterCache;
    private final VoqIndex voqs;

    IosXrTree(Numbering numbering, int device, boolean withIdleVoqs) {
        this.numbering = numbering;
        this.device = device;
        this.withIdleVoqs = withIdleVoqs;
        slot = Integer.toString(IosXrModel.slot(numbering, device));
        node = "0/" + slot + "/CPU0";
        npu = Integer.toString(IosXrModel.instance(numbering, device));
        counterCache = new Poller(COUNTER_CACHE_S, device);
        voqs = new VoqIndex(numbering);
    }

    void poll(Frame frame) {
        counterCache.latest(frame);
    }

    List<Branch> branches() {
        UnaryOperator<String> spelling = port -> IosXrModel.portName(numbering, numbering.port(device, port));
        List<Branch> branches = new ArrayList<>(List.of(
                OpenConfigTree.state(OpenConfigTree.INTERFACES, spelling, OpenConfigTree::speed),
                OpenConfigTree.counters(OpenConfigTree.INTERFACES, spelling).polledBy(counterCache),
                linkState(),
                linkCounters(),
                Branch.of(
                        PLATFORM,
                        Kind.DEVICE,
                        name -> Paths.of(
                                "platform/racks/rack[rack-name]/slots/slot[slot-name]/instances/instance[instance-name]",
                                "0",
                                slot,
                                "CPU0"),
                        Leaf.of(
                                PLATFORM,
                                "state/card-type",
                                row -> numbering.hasJericho2Lanes() ? "NC57-24DD" : "EMULATED"))));
        IntStream.range(0, numbering.topology.ports())
                .mapToObj(this::voqsToward)
                .forEach(branches::add);
        if (device == 0) {
            branches.add(OpenConfigTree.system(
                    OpenConfigTree.SYSTEM, numbering.box(device).name()));
        }
        return branches;
    }

    private Branch linkState() {
        List<Leaf> leaves = new ArrayList<>(List.of(
                Leaf.of(DRIVER, "admin-state", link -> link.isShut() ? "admin-down" : "admin-up"),
                Leaf.of(DRIVER, "oper-state", link -> link.is(Metric.UP) ? "oper-up" : "oper-down"),
                Leaf.of(
                        DRIVER,
                        "error-state",
                        link -> link.is(Metric.ISOLATED) ? "link-error-shut" : "link-error-none"),
                Leaf.of(DRIVER, "flag-cnt", link -> (int) link.number(Metric.FLAPS))));
        leaves.addAll(linkEnd("this-link", link -> device, Row::index));
        leaves.addAll(linkEnd(
                "far-end-link",
                link -> numbering.peerDevice(device, link.index()),
                link -> numbering.peerLane(device, link.index())));
        String path = FIA
                + "rx-link-information/link-options/link-option[option]/rx-asic-instances/rx-asic-instance[instance]/rx-links/rx-link/rx-link[link]";
        return Branch.of(
                DRIVER, Kind.LINK, name -> Paths.of(path, node, "topo", npu, lane(name)), leaves.toArray(Leaf[]::new));
    }

    private List<Leaf> linkEnd(String end, ToIntFunction<Row> chip, ToIntFunction<Row> lane) {
        return List.of(
                Leaf.of(DRIVER, end + "/asic-id/rack-num", link -> 0),
                Leaf.of(DRIVER, end + "/asic-id/slot-num", link -> IosXrModel.slot(numbering, chip.applyAsInt(link))),
                Leaf.of(
                        DRIVER,
                        end + "/asic-id/asic-instance",
                        link -> IosXrModel.instance(numbering, chip.applyAsInt(link))),
                Leaf.of(DRIVER, end + "/link-num", lane::applyAsInt));
    }

    private Branch linkCounters() {
        String path = FIA
                + "asic-statistics/statistics-asic-instances/statistics-asic-instance[instance]/fmac-statistics/fmac-links/fmac-link[link]/fmac-asic[asic]";
        String counters = "aggr-stats/link-counters/";
        return Branch.of(
                DRIVER,
                Kind.LINK,
                name -> Paths.of(path, node, npu, lane(name), npu),
                Leaf.of(DRIVER, counters + "rx-data-cell-counter", Metric.IN_CELLS),
                Leaf.of(DRIVER, counters + "tx-data-cell-counter", Metric.OUT_CELLS),
                Leaf.of(DRIVER, counters + "rx-data-byte-counter", Metric.IN_BYTES),
                Leaf.of(DRIVER, counters + "tx-data-byte-counter", Metric.OUT_BYTES),
                Leaf.of(DRIVER, counters + "rx-crc-errors-counter", Metric.CRC_ERRORS),
                Leaf.of(DRIVER, counters + "rx-lfec-fec-correctable-error", Metric.FEC_CORRECTED),
                Leaf.of(DRIVER, counters + "rx-lfec-fec-uncorrectable-errors", Metric.FEC_UNCORRECTED));
    }

    /** Ports go by their short names here, as they do in the command that shows these counters. */
    private Branch voqsToward(int port) {
        int leaf = numbering.topology.leafOf(port);
        String path =
                "dpa/stats/nodes/node[node-name]/npu-numbers/npu-number[npu-id]/display/interface-handles/interface-handle[interface-handle]";
        return Branch.of(
                NPU_STATS,
                Kind.DEVICE,
                name -> Paths.of(path, node, npu, Integer.toString(0x100 + 8 * port)),
                Leaf.of(NPU_STATS, "interface-name", row -> IosXrModel.shortPortName(numbering, port)),
                Leaf.of(NPU_STATS, "npu-num", row -> IosXrModel.instance(numbering, leaf)),
                Leaf.of(
                        NPU_STATS,
                        "is-local-port",
                        row -> IosXrModel.slot(numbering, leaf) == IosXrModel.slot(numbering, device)),
                Leaf.of(NPU_STATS, "voq-stat", row -> classes(row.frame(), port, 0)),
                Leaf.of(NPU_STATS, "voq-stats-core1", row -> classes(row.frame(), port, 1)));
    }

    /** Each of the NPU's two cores takes in half of the bytes. They are counted as they enter the queue. */
    private @Nullable KeylessList classes(Frame frame, int port, int core) {
        List<Map<String, Object>> classes = new ArrayList<>();
        int shown = withIdleVoqs ? Scenario.CLASSES : 0;
        for (int trafficClass = 0; trafficClass < Scenario.CLASSES; trafficClass++) {
            Row voq = voqs.find(frame, port, trafficClass);
            long entered = voq == null ? 0 : voq.number(Metric.OUT_BYTES) + voq.number(Metric.DROPPED_BYTES);
            long bytes = (entered + core) / 2;
            Map<String, Object> entry = new LinkedHashMap<>();
            entry.put("received-bytes", bytes);
            entry.put("received-packets", bytes / PACKET_BYTES);
            entry.put("dropped-bytes", 0L);
            classes.add(entry);
            shown = voq == null ? shown : Math.max(shown, trafficClass + 1);
        }
        return shown == 0 ? null : new KeylessList(classes.subList(0, shown));
    }

    private String lane(String link) {
        return Integer.toString(numbering.lane(device, link));
    }
}
