package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.incidents.Finding;
import io.fabrictwin.twin.latency.EstimateBound;
import io.fabrictwin.twin.latency.PathDelay;
import io.fabrictwin.twin.senders.FabricTraffic;
import io.fabrictwin.twin.senders.SenderLoad;
import io.fabrictwin.twin.senders.SenderReport;
import io.fabrictwin.twin.senders.SlowVoqs;
import io.fabrictwin.twin.time.Window;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The queues toward one device. */
public final class ReceiverQueues {
    /** Devices are read at different moments, so a sender's last note stands for this many of its periods. */
    private static final double HELD_PERIODS = 2.5;

    private final String device;
    private final FabricSettings settings;
    private final Map<String, SenderReport> latest = new TreeMap<>();
    private final BurstShapes shapes = new BurstShapes();
    private Map<String, PortMemory> memories = new LinkedHashMap<>();

    public ReceiverQueues(String device, FabricSettings settings) {
        this.device = device;
        this.settings = settings;
    }

    /**
     * Takes a window in which some senders reported, and adds the queues toward the device to its results.
     */
    public LeafSummary estimate(
            Window window, Map<String, SenderReport> notes, FabricTraffic fabric, Results.Builder results) {
        Inbound inbound = join(window, notes);
        double baseNs = PathDelay.baseNs(settings);
        Bottlenecks bottlenecks = new Bottlenecks(inbound, settings);
        bottlenecks.shareFabric();
        inbound.ports.forEach(new PortAssessment(
                settings, inbound, fabric.leaf(device), bottlenecks.downlinkShare(EstimateBound.HIGH))::assess);
        shapes.fit(inbound.ports, baseNs);
        bottlenecks.drain();
        IngressWaits.estimate(inbound, fabric, settings);
        LatencyWindow latency = new QueueResultWriter(settings, inbound).write(results);
        if (latency != null) {
            results.addLatencies(latency);
        }
        Map<String, Double> ungrantedBps = new TreeMap<>();
        inbound.senders.stream()
                .filter(sender -> !sender.local
                        && sender.ungrantedBps > 0.01 * sender.load.demand().bps())
                .forEach(sender -> ungrantedBps.put(sender.name, sender.ungrantedBps));
        double leastDrainBps = inbound.ports.stream()
                .filter(port -> port.evidence != EgressPort.QueueEvidence.NONE)
                .mapToDouble(port -> port.leastDrainBps > 0 ? port.leastDrainBps : 0)
                .min()
                .orElse(Double.POSITIVE_INFINITY);
        long spanNs = inbound.senders.stream()
                .mapToLong(sender -> sender.flows.isEmpty() ? 0 : sender.load.periodNs())
                .filter(periodNs -> periodNs > SlowVoqs.SLOW_PERIODS * window.lengthNs())
                .max()
                .orElse(0);
        List<Finding> findings = new Congestion(inbound, settings, spanNs > 0).findings();
        return new LeafSummary(
                latency, traffic(inbound), ungrantedBps, leastDrainBps, inbound.thresholdBytes, findings, spanNs);
    }

    private Inbound join(Window window, Map<String, SenderReport> notes) {
        latest.values()
                .removeIf(note -> window.endNs() - note.windowEndNs()
                        > HELD_PERIODS * note.load().periodNs());
        if (latest.isEmpty()) {
            memories.values().forEach(PortMemory::foundNothing);
        }
        Map<String, SenderReport> earlier = new HashMap<>();
        notes.forEach((sender, note) -> {
            SenderReport before = latest.put(sender, note);
            if (before != null) {
                earlier.put(sender, before);
            }
        });
        Map<String, PortMemory> remembered = memories;
        Map<String, PortMemory> kept = new LinkedHashMap<>();
        memories = kept;
        return new Inbound(device, window.endNs(), latest, earlier, port -> {
            PortMemory memory = remembered.get(port);
            return kept.computeIfAbsent(port, name -> memory == null ? new PortMemory() : memory);
        });
    }

    private static LeafSummary.@Nullable Traffic traffic(Inbound inbound) {
        SenderLoad own = inbound.own;
        if (own == null || !inbound.fresh || inbound.ports.isEmpty()) {
            return null;
        }
        double capacityBps = own.uplinks().capacityBps();

        boolean calmDown = inbound.ports.stream()
                .allMatch(port -> !(port.reading.outBps() > 0)
                        || (port.hasWatermarks && port.evidence == EgressPort.QueueEvidence.NO_QUEUE));
        double deliveredBps = inbound.ports.stream()
                .mapToDouble(port -> port.reading.outBps())
                .filter(bps -> bps > 0)
                .sum();
        // Without link counters, all bytes are taken to cross the fabric.
        double sentBps = own.uplinks().outBps() < own.sentBps() ? own.uplinks().outBps() : own.sentBps();
        double receivedBps =
                own.uplinks().inBps() < deliveredBps ? own.uplinks().inBps() : deliveredBps;
        return new LeafSummary.Traffic(
                own.signals().seesVoqs(),
                own.demand(),
                calmDown ? inbound.demand.atMost(capacityBps) : inbound.demand,
                sentBps,
                receivedBps,
                Math.min(own.sentBps() - sentBps, deliveredBps - receivedBps));
    }
}
