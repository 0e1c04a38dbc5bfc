package io.fabrictwin.emulator.dialect.yang;

import io.fabrictwin.emulator.dialect.model.Paths;
import io.fabrictwin.emulator.dialect.model.PolledPeaks;
import io.fabrictwin.emulator.dialect.yang.Branch.Leaf;
import io.fabrictwin.gnmi.wire.PathElem;
import io.fabrictwin.schemas.catalogue.BinName;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.Frame;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * What EOS shows of one chip's queueing: pauses, ingress buffer peaks and timed latency. The models say that the peaks are
 * polled, and not how often. Here it is once a minute, as on the systems that do say.
 */
final class EosQueueing {
    private static final String AUGMENTS = "arista-intf-augments";
    private static final String BUFFERS = "arista-pfc-buffer-counters-augment";
    private static final String HISTORY = "arista-pfc-history-counters-augment";
    private static final String LATENCY = "arista-latency-measurement";
    private static final String PROFILES = "arista-dcb-pfc";
    private static final String PFC = "interfaces/interface[name]/ethernet/pfc/";
    private static final String QUEUE = "qos/interfaces/interface[interface-id]/output/queues/queue[name]/latency";
    private static final String PRIORITY = Integer.toString(EosModel.LOSSLESS_PRIORITY);

    private final UnaryOperator<String> spelling;
    private final PolledPeaks ingressPeaks;
    private final PolledPeaks latencyPeaks;

    /** A box gives a bin's number, and not its edges. The engine lists bins in rising order. */
    private final Map<Long, Integer> binByEdge = new HashMap<>();

    EosQueueing(int device, UnaryOperator<String> spelling) {
        this.spelling = spelling;
        ingressPeaks = new PolledPeaks(Kind.PORT, Metric.INGRESS_PEAK_BYTES, device);
        latencyPeaks = new PolledPeaks(Kind.PORT, Metric.PEAK_LATENCY_NS, device);
    }

    void poll(Frame frame) {
        ingressPeaks.take(frame);
        latencyPeaks.take(frame);
    }

    List<Branch> branches() {
        return List.of(
                branch(
                        Kind.PORT,
                        name -> Paths.of(PFC + "priorities/priority[index]", spelling.apply(name), PRIORITY),
                        Leaf.of(AUGMENTS, "state/in-frames", Metric.PFC_IN_FRAMES),
                        Leaf.of(AUGMENTS, "state/out-frames", Metric.PFC_OUT_FRAMES),
                        Leaf.of(HISTORY, "state/pfc-on-total-rx-time", Metric.PFC_IN_NS),
                        Leaf.of(BUFFERS, "state/all-buffers-octets-max-last-poll", ingressPeaks::of)),
                branch(
                        Kind.PORT,
                        name -> Paths.of(
                                PFC + "watchdog/tx-queues/tx-queue[index][queue-type]",
                                spelling.apply(name),
                                PRIORITY,
                                "UNICAST"),
                        Leaf.of(AUGMENTS, "state/stuck-count", Metric.PFC_WATCHDOG_EVENTS)),
                branch(
                        Kind.PORT,
                        name -> Paths.of(QUEUE, spelling.apply(name), PRIORITY),
                        Leaf.of(LATENCY, "state/max-latency", latencyPeaks::of)),
                branch(Kind.BIN, this::binPath, Leaf.of(LATENCY, "state/packet-count", Metric.PACKETS)));
    }

    /** Of the whole box. */
    static Branch pauseProfile() {
        return branch(
                Kind.DEVICE,
                name -> Paths.of("arista/pfc/profiles/profile[name]/bytes", "lossless"),
                Leaf.of(PROFILES, "state/pause-max", Metric.PAUSE_THRESHOLD_BYTES));
    }

    private List<PathElem> binPath(String name) {
        BinName bin = Objects.requireNonNull(BinName.parse(name), name);
        binByEdge.putIfAbsent(bin.upperNs(), binByEdge.size());
        return Paths.of(
                QUEUE + "/histogram-bins/bin[bin-id]",
                spelling.apply(bin.port()),
                bin.trafficClass(),
                String.valueOf(binByEdge.get(bin.upperNs())));
    }

    private static Branch branch(Kind kind, Function<String, List<PathElem>> pathOf, Leaf... leaves) {
        return Branch.of(PathPattern.DEFAULT_ORIGIN, kind, pathOf, leaves);
    }
}
