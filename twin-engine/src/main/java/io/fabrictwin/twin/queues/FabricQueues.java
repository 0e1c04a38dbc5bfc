package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.results.LatencyBuckets;
import io.fabrictwin.schemas.results.LatencyMix;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.LatencyHistogram;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.incidents.Finding;
import io.fabrictwin.twin.latency.PathDelay;
import io.fabrictwin.twin.latency.WaitLimit;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.state.Note;
import io.fabrictwin.twin.time.Window;
import io.fabrictwin.twin.topology.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** In the third stage: the whole fabric's latency, and each leaf's demand. */
public final class FabricQueues {
    /** A job computes between its bursts, so a leaf's highest demand stands for this many windows. */
    private static final int HELD_WINDOWS = 30;

    private final FabricSettings settings;
    private final Map<String, Held> demands = new TreeMap<>();

    private record Held(Demand demand, long sinceNs) {}

    public FabricQueues(FabricSettings settings) {
        this.settings = settings;
    }

    /** Called for every window, with the receivers' notes in the order of their names. */
    public void mix(
            Window window, List<Note> notes, Topology topology, Results.Builder results, Consumer<Finding> findings) {
        List<LeafSummary> summaries = new ArrayList<>();
        Map<String, LeafSummary.Traffic> traffic = new TreeMap<>();
        Map<String, Double> ungrantedBps = new HashMap<>();
        Map<String, Finding> causes = new LinkedHashMap<>();
        for (Note note : notes) {
            LeafSummary summary = LeafSummary.from(note.body());
            summaries.add(summary);
            if (summary.traffic() != null) {
                traffic.put(note.from(), summary.traffic());
            }
            summary.ungrantedBps().forEach((sender, bps) -> ungrantedBps.merge(sender, bps, Double::sum));
            summary.spannedFindings()
                    .forEach(cause -> causes.merge(cause.kind() + " " + cause.subject(), cause, FabricQueues::join));
        }
        causes.values().forEach(findings);
        demands.values().removeIf(held -> window.endNs() - held.sinceNs() > 2 * HELD_WINDOWS * window.lengthNs());
        traffic.forEach((leaf, own) ->
                hold(leaf, own.up().less(ungrantedBps.getOrDefault(leaf, 0.0)).max(own.down()), window));
        results.addAllVoqs(TrafficGuess.of(traffic));
        addLatency(summaries, topology, results);
    }

    /** What a leaf asks of its fabric links during bursts, in the busier direction; null where that is not known. */
    public @Nullable Estimate burstDemandBps(String leaf) {
        Held held = demands.get(leaf);
        if (held == null) {
            return null;
        }
        Demand demand = held.demand();
        return Estimates.of(demand.bps(), demand.lowBps(), demand.highBps(), Basis.INFERRED);
    }

    /** A demand with no lower bound rests on port speeds alone, and gives way to any that rests on counters. */
    private void hold(String leaf, Demand demand, Window window) {
        Held held = demands.get(leaf);
        if (held == null
                || held.demand().lowBps() == 0
                || (demand.lowBps() > 0 && demand.bps() >= 0.98 * held.demand().bps())
                || window.endNs() - held.sinceNs() > HELD_WINDOWS * window.lengthNs()) {
            demands.put(leaf, new Held(demand, window.endNs()));
        }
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
        for (LeafSummary summary : summaries) {
            LatencyWindow leaf = summary.latency();
            if (leaf != null) {
                boolean onlyBand = leaf.getValue().getBucketsCount() == 0;
                mix.add(
                        onlyBand
                                ? leaf.toBuilder()
                                        .setHigh(capped(leaf.getHigh(), ceiling))
                                        .build()
                                : leaf);
                poorest = poorest == null || rank(leaf) < rank(poorest) ? leaf : poorest;
                double own = LatencyMix.packets(leaf.getLow());
                packets += own;
                pausedPackets += own * (leaf.hasPausedShare() ? leaf.getPausedShare() : Double.NaN);
            }
        }
        if (poorest != null) {
            LatencyWindow.Builder fabric =
                    mix.toWindow().setTier(poorest.getTier()).setNarrowWith(narrowWith(poorest));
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
        double waitNs = WaitLimit.drainNs(
                WaitLimit.heldBytes(settings, ports > 1 ? ports - 1 : Double.POSITIVE_INFINITY), leastDrainBps);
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

    public void save(Encoder out) {
        out.map(demands, (held, to) -> {
            held.demand().write(to);
            to.number(held.sinceNs());
        });
    }

    public void restore(Decoder in) {
        in.map(demands, (leaf, from) -> new Held(Demand.read(from), from.number()));
    }
}
