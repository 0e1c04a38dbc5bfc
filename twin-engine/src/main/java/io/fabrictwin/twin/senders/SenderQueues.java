package io.fabrictwin.twin.senders;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.twin.bursts.FairShare;
import io.fabrictwin.twin.latency.MeasuredLatency;
import io.fabrictwin.twin.latency.PathDelay;
import io.fabrictwin.twin.latency.WaitLimit;
import io.fabrictwin.twin.rates.DeviceView;
import io.fabrictwin.twin.rates.EntityTable;
import io.fabrictwin.twin.watermarks.Backlog;
import io.fabrictwin.twin.watermarks.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One device's traffic, summarised for each device that receives it. */
public final class SenderQueues {
    private static final int NAMED_PAUSED_PORTS = 8;

    private final FabricSettings settings;
    private final SlowVoqs slowVoqs = new SlowVoqs();
    private final VoqWatermarks watermarks = new VoqWatermarks();
    private final LeafHistory history;
    private final LatencyReader latencies = new LatencyReader();

    /** Those who had VOQs in the last note, and must be told when they have none. */
    private List<String> receivers = List.of();

    private @Nullable VoqName[] names = {};
    private int namesRevision = -1;

    /** The share of its traffic that crossed the fabric, when it last had any. */
    private double remoteShare = Double.NaN;

    public SenderQueues(FabricSettings settings) {
        this.settings = settings;
        history = new LeafHistory(settings);
    }

    /** Called for each window in which the device reported. Posts at most one note to a device, itself included. */
    public void summarise(DeviceView view, FabricTraffic fabric, BiConsumer<String, SenderReport> post) {
        if (view.ports().size() == 0 && view.voqs().size() == 0 && view.role() != Role.LEAF) {
            return;
        }
        List<PortReading> ports = IntStream.range(0, view.ports().size())
                .mapToObj(row -> fabric.nics()
                        .fill(
                                view.device(),
                                PortReading.of(view.ports(), row),
                                view.ports().peer(row)))
                .toList();
        LeafLinks uplinks = LeafLinks.of(view.links());
        watermarks.advance(view, ports.stream().allMatch(port -> port.inBps() <= Demand.IDLE_LOAD * port.speedBps()));
        LeafTraffic traffic = null;
        if (needsHistory(view, ports, fabric)) {
            traffic = history.advance(view, ports, uplinks, remoteShare, watermarks.intervalNs());
            fabric.put(view.device(), traffic);
        }
        Map<String, List<VoqReading>> voqs = activeVoqs(view, slowVoqs.align(view, ports), traffic, fabric);
        SenderLoad load = load(view, ports, uplinks, voqs, traffic);
        Map<String, MeasuredLatency> measured = latencies.read(view, traffic);

        List<String> earlier = receivers;
        // A held backlog follows the ports' pauses, and so has news in every window.
        if (hasNews(view.voqs()) || (traffic != null && !view.voqs().has(Metric.DEPTH_BYTES))) {
            receivers = List.copyOf(voqs.keySet());
            earlier.forEach(receiver -> voqs.putIfAbsent(receiver, List.of()));
        } else {
            voqs.keySet().retainAll(List.of(view.device()));
        }

        voqs.putIfAbsent(view.device(), List.of());
        voqs.forEach((receiver, toward) -> {
            boolean own = receiver.equals(view.device());
            post.accept(
                    receiver,
                    new SenderReport(
                            view.window().endNs(), load, toward, own ? ports : List.of(), own ? measured : Map.of()));
        });
    }

    /** Watermarks of every VOQ with every sample leave nothing to hold or to split. */
    private boolean needsHistory(DeviceView view, List<PortReading> ports, FabricTraffic fabric) {
        if (view.voqs().has(Metric.PEAK_BYTES) && view.voqs().has(Metric.OUT_BYTES)) {
            Span span = watermarks.span();
            return span == null || span.held();
        }
        // A leaf that only receives may give no ingress watermark, and still has its share of the others'.
        return fabric.seesQueues()
                || view.ports().has(Metric.INGRESS_PEAK_BYTES)
                || view.ports().has(Metric.PEAK_LATENCY_NS)
                || timesPauses(ports);
    }

    private static boolean timesPauses(List<PortReading> ports) {
        return ports.stream().anyMatch(port -> port.pausingShare() >= 0);
    }

    /** False where the window brought only other readings of the device, and the receivers should keep what they have. */
    private static boolean hasNews(EntityTable voqs) {
        return voqs.size() == 0 || IntStream.range(0, voqs.size()).anyMatch(voqs::isFresh);
    }

    private Map<String, List<VoqReading>> activeVoqs(
            DeviceView view, List<PortReading> ports, @Nullable LeafTraffic traffic, FabricTraffic fabric) {
        EntityTable voqs = view.voqs();
        if (namesRevision != voqs.revision()) {
            names = new VoqName[voqs.size()];
            Arrays.setAll(names, row -> VoqName.parse(voqs.name(row)));
            namesRevision = voqs.revision();
        }
        double[] peaks = watermarks.peaks(voqs, history.linkChanges(), floorBytes(ports));
        double[] remotePeaks = new double[names.length];
        Arrays.setAll(remotePeaks, row -> peaks[row] > 0 && isRemote(view, row) ? peaks[row] : 0);
        double[] bps = new double[names.length];
        Arrays.setAll(bps, row -> 8 * voqs.rate(row, Metric.OUT_BYTES));
        VoqIngressPorts[] feeds = VoqIngressPorts.match(ports, bps, !voqs.has(Metric.PEAK_BYTES));
        double[] uplinkBacklogs = FairShare.backlogs(remotePeaks);
        @Nullable
        Backlog[] held = traffic == null
                ? null
                : IngressSplit.of(traffic, ports, feeds, bps, excesses(view, bps, traffic, fabric));
        boolean sampled = VoqReading.Sampled.isIn(voqs);

        Map<String, List<VoqReading>> byReceiver = new TreeMap<>();
        for (int row = 0; row < names.length; row++) {
            VoqName name = names[row];
            if (name != null) {
                VoqReading voq = VoqReading.of(
                        voqs,
                        row,
                        name,
                        peaks[row],
                        uplinkBacklogs[row],
                        feeds[row],
                        held == null ? null : held[row],
                        sampled ? VoqReading.Sampled.of(voqs, row, peaks[row] >= 0) : null);
                if (voq.isActive()) {
                    byReceiver
                            .computeIfAbsent(name.egressDevice(), receiver -> new ArrayList<>())
                            .add(voq);
                }
            }
        }
        return byReceiver;
    }

    private double[] excesses(DeviceView view, double[] bps, LeafTraffic traffic, FabricTraffic fabric) {
        double[] excesses = new double[names.length];
        for (int row = 0; row < names.length; row++) {
            VoqName name = names[row];
            if (name != null && bps[row] > 0) {
                excesses[row] = Math.max(fabric.excess(name), isRemote(view, row) ? 1 - traffic.uplinkShare() : 0);
            }
        }
        return excesses;
    }

    private boolean isRemote(DeviceView view, int row) {
        VoqName name = names[row];
        return name != null && !name.egressDevice().equals(view.device());
    }

    /** What arrives at the slowest port's rate while a packet waits for its first credit. */
    private double floorBytes(List<PortReading> ports) {
        return ports.stream()
                        .mapToDouble(PortReading::speedBps)
                        .filter(bps -> bps > 0)
                        .min()
                        .orElse(0)
                * PathDelay.baseNs(settings)
                / 8e9;
    }

    private SenderLoad load(
            DeviceView view,
            List<PortReading> ports,
            LeafLinks uplinks,
            Map<String, List<VoqReading>> voqs,
            @Nullable LeafTraffic traffic) {
        double sentBps = 0;
        double thresholdBytes = 0;
        for (int row = 0; row < ports.size(); row++) {
            sentBps += ports.get(row).inBps() > 0 ? ports.get(row).inBps() : 0;
            double own = LeafHistory.thresholdBytes(settings, view, row);
            thresholdBytes = ports.get(row).isDown() ? thresholdBytes : Math.max(thresholdBytes, own);
        }
        double queuedBps = 0;
        double remoteBps = 0;
        double deepestBytes = 0;
        for (Map.Entry<String, List<VoqReading>> toward : voqs.entrySet()) {
            boolean remote = !toward.getKey().equals(view.device());
            for (VoqReading voq : toward.getValue()) {
                deepestBytes = remote && voq.peakBytes() > deepestBytes ? voq.peakBytes() : deepestBytes;
                if (voq.bps() > 0) {
                    queuedBps += voq.bps();
                    remoteBps += remote ? voq.bps() : 0;
                }
            }
        }
        // Some boxes list no VOQ for traffic that stays on the leaf.
        double share = queuedBps > 0.9 * sentBps
                ? remoteBps / queuedBps
                : Math.min(1, Math.max(remoteBps, uplinks.outBps()) / sentBps);
        remoteShare = share >= 0 ? share : remoteShare;
        Demand demand = Demand.of(ports, PortReading::inBps, share);
        Span span = watermarks.span();
        boolean calm = span != null
                && history.linkChanges().keep(span, false)
                && deepestBytes <= floorBytes(ports)
                && (traffic == null || ports.stream().noneMatch(PortReading::pausesHost));
        return new SenderLoad(
                Signals.of(view, history.hasIngressPeaks(view), timesPauses(ports)),
                Math.max(view.periodNs(), slowVoqs.spanNs()),
                view.periodNs(),
                uplinks,
                calm ? demand.atMost(uplinks.capacityBps()) : demand,
                sentBps,
                ports.stream()
                        .filter(PortReading::pausesHost)
                        .map(PortReading::name)
                        .limit(NAMED_PAUSED_PORTS)
                        .toList(),
                rose(view.voqs(), Metric.OUT_BYTES)
                        || rose(view.ports(), Metric.IN_BYTES)
                        || rose(view.ports(), Metric.PFC_OUT_FRAMES),
                thresholdBytes > 0 ? thresholdBytes : WaitLimit.thresholdBytes(settings, Double.NaN),
                span);
    }

    private static boolean rose(EntityTable series, Metric counter) {
        return IntStream.range(0, series.size()).anyMatch(row -> series.delta(row, counter) > 0);
    }
}
