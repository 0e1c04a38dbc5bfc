package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.results.LatencyBuckets;
import io.fabrictwin.schemas.results.LatencyMix;
import io.fabrictwin.schemas.results.Tier;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.LatencyHistogram;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.incidents.Finding;
import io.fabrictwin.twin.latency.PathDelay;
import io.fabrictwin.twin.latency.WaitLimit;
import io.fabrictwin.twin.senders.Demand;
import io.fabrictwin.twin.time.Window;
import io.fabrictwin.twin.topology.Topology;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The whole fabric's latency, and each leaf's demand. */
public final class FabricQueues {
    private final FabricSettings settings;
    private final Map<String, Demand> demands = new TreeMap<>();

    public FabricQueues(FabricSettings settings) {
        this.settings = settings;
    }

    /** Called for every window, with the leaves in the order of their names. */
    public void mix(
            Window window,
            Map<String, LeafSummary> leaves,
            Topology topology,
            Results.Builder results,
            Consumer<Finding> findings) {

        Map<String, LeafSummary.Traffic> traffic = new TreeMap<>();
        Map<String, Double> ungrantedBps = new HashMap<>();
        Map<String, Finding> causes = new LinkedHashMap<>();
        for (Map.Entry<String, LeafSummary> entry : leaves.entrySet()) {
            LeafSummary summary = entry.getValue();
            if (summary.traffic() != null) {
                traffic.put(entry.getKey(), summary.traffic());
            }
            summary.ungrantedBps().forEach((sender, bps) -> ungrantedBps.merge(sender, bps, Double::sum));
            summary.spannedFindings()
                    .forEach(cause -> causes.merge(cause.kind() + " " + cause.subject(), cause, FabricQueues::join));
        }
        causes.values().forEach(findings);
        demands.clear();
        traffic.forEach((leaf, own) -> demands.put(
                leaf, own.up().less(ungrantedBps.getOrDefault(leaf, 0.0)).max(own.down())));
        results.addAllVoqs(InferredTraffic.of(traffic));
        addLatency(List.copyOf(leaves.values()), topology, results);
    }

    /** What a leaf asks of its fabric links during bursts, in the busier direction; null where the window does not say. */
    public @Nullable Estimate burstDemandBps(String leaf) {
        Demand demand = demands.get(leaf);
        return demand == null ? null : Estimates.of(demand.bps(), demand.lowBps(), demand.highBps(), Basis.INFERRED);
    }

    /** Several receivers can see the same sender short of links. */
    private static Finding join(Finding first, Finding second) {
        Impact a = first.impact();
        Impact b = second.impact();
        Impact impact = a.toBuilder()
                .clearLeaves()
                .addAllLeaves(Stream.concat(a.getLeavesList().stream(), b.getLeavesList().stream())
                        .distinct()
                        .toList())
                .clearPorts()
                .setPortCount(a.getPortCount() + b.getPortCount())
                .build();
        return new Finding(
                first.kind(),
                first.subject(),
                "",
                first.summary(),
                first.evidence(),
                impact,
                Math.max(first.spanNs(), second.spanNs()));
    }

    private void addLatency(List<LeafSummary> summaries, Topology topology, Results.Builder results) {
        int ceiling = ceilingBucket(summaries, topology);
        LatencyMix mix = new LatencyMix();
        LatencyWindow poorest = null;
        double packets = 0;
        double pausedPackets = 0;
        double oldestS = -1;
        for (LeafSummary summary : summaries) {
            LatencyWindow leaf = summary.latency();
            if (leaf != null) {
                boolean onlyBand = leaf.getValue().getBucketsCount() == 0;
                mix.add(
                        onlyBand
                                ? leaf.toBuilder()
                                        .setHigh(capped(leaf.getHigh(), ceiling))
                                        .setUncovered(capped(leaf.getUncovered(), ceiling))
                                        .build()
                                : leaf);
                poorest = poorest == null || rank(leaf) < rank(poorest) ? leaf : poorest;
                double own = LatencyMix.packets(leaf.getLow());
                packets += own;
                oldestS = leaf.hasWatermarkAgeS() ? Math.max(oldestS, leaf.getWatermarkAgeS()) : oldestS;
                pausedPackets += own * (leaf.hasPausedShare() ? leaf.getPausedShare() : Double.NaN);
            }
        }
        if (poorest != null) {
            LatencyWindow.Builder fabric =
                    mix.toWindow().setTier(poorest.getTier()).setNarrowWith(narrowWith(poorest));
            if (oldestS >= 0) {
                fabric.setWatermarkAgeS(oldestS);
            }
            results.addLatencies(Double.isNaN(pausedPackets) ? fabric : fabric.setPausedShare(pausedPackets / packets));
        }
    }

    /** At worst, every other port of the fabric is full of packets for the slowest one. */
    private int ceilingBucket(List<LeafSummary> summaries, Topology topology) {
        int ports = topology.wiring().devices().stream()
                .mapToInt(device -> device.ports().size())
                .sum();
        double leastDrainBps =
                summaries.stream().mapToDouble(LeafSummary::leastDrainBps).min().orElse(0);
        double thresholdBytes = summaries.stream()
                .filter(summary -> summary.latency() != null)
                .mapToDouble(LeafSummary::thresholdBytes)
                .max()
                .orElse(Double.NaN);
        double waitNs = WaitLimit.drainNs(
                settings,
                WaitLimit.heldBytes(thresholdBytes, ports > 1 ? ports - 1 : Double.POSITIVE_INFINITY),
                leastDrainBps);
        return LatencyBuckets.of(waitNs + PathDelay.baseNs(settings));
    }

    private static LatencyHistogram capped(LatencyHistogram histogram, int ceiling) {
        LatencyHistogram.Builder capped = histogram.toBuilder();
        for (int i = 0; i < histogram.getBucketsCount(); i++) {
            capped.setBuckets(i, Math.min(ceiling, histogram.getBuckets(i)));
        }
        return capped.build();
    }

    private static int rank(LatencyWindow leaf) {
        int tier = Tier.ALL.stream().map(Tier::label).toList().indexOf(leaf.getTier());
        return 2 * tier + (leaf.getNarrowWith().isEmpty() ? 1 : 0);
    }

    private String narrowWith(LatencyWindow poorest) {
        boolean assumed = poorest.getNarrowWith().isEmpty() && settings.baseLatencyNs() == null;
        return assumed ? "hardware.base-latency-ns in the config" : poorest.getNarrowWith();
    }
}
