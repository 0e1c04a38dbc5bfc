package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.incidents.Finding;
import io.fabrictwin.twin.latency.PathDelay;
import io.fabrictwin.twin.latency.Side;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.state.Note;
import io.fabrictwin.twin.time.Window;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** In the second stage: the queues toward one device. */
public final class ReceiverQueues {
    /** Devices are read at different moments, so a sender's last note stands for this many of its periods. */
    private static final double HELD_PERIODS = 2.5;

    private final String device;
    private final FabricSettings settings;
    private final Map<String, TrafficNote> latest = new TreeMap<>();
    private final BurstShapes shapes = new BurstShapes();
    private Map<String, PortMemory> memories = new LinkedHashMap<>();

    public ReceiverQueues(String device, FabricSettings settings) {
        this.device = device;
        this.settings = settings;
    }

    /**
     * Called for each window in which the device has notes, which are in the order of their senders' names.
     *
     * @return a note for the third stage, or no bytes
     */
    public byte[] mirror(Window window, List<Note> notes, Results.Builder results) {
        if (notes.isEmpty()) {
            return new byte[0];
        }
        Inbound inbound = join(window, notes);
        double baseNs = PathDelay.baseNs(settings);
        Bottlenecks bottlenecks = new Bottlenecks(inbound, baseNs);
        bottlenecks.shareFabric();
        inbound.ports.forEach(new PortAssessment(settings, inbound, bottlenecks.downlinkShare(Side.HIGH))::assess);
        shapes.fit(inbound.ports, baseNs);
        bottlenecks.drain();
        LatencyWindow latency = new Mirror(settings, inbound).write(results);
        if (latency != null) {
            results.addLatencies(latency);
        }
        Map<String, Double> ungrantedBps = new TreeMap<>();
        inbound.senders.stream()
                .filter(sender -> !sender.local
                        && sender.ungrantedBps > 0.01 * sender.load.demand().bps())
                .forEach(sender -> ungrantedBps.put(sender.name, sender.ungrantedBps));
        double leastDrainBps = inbound.ports.stream()
                .filter(port -> port.knowledge != EgressPort.Knowledge.NOTHING)
                .mapToDouble(port -> port.leastDrainBps > 0 ? port.leastDrainBps : 0)
                .min()
                .orElse(Double.POSITIVE_INFINITY);
        long spanNs = inbound.senders.stream()
                .mapToLong(sender -> sender.flows.isEmpty() ? 0 : sender.load.periodNs())
                .filter(periodNs -> periodNs > SlowVoqs.SLOW_PERIODS * window.lengthNs())
                .max()
                .orElse(0);
        List<Finding> findings = new Congestion(inbound, baseNs, spanNs > 0).findings();
        return new LeafSummary(latency, traffic(inbound), ungrantedBps, leastDrainBps, findings, spanNs).toBytes();
    }

    private Inbound join(Window window, List<Note> notes) {
        latest.values()
                .removeIf(note -> window.endNs() - note.windowEndNs()
                        > HELD_PERIODS * note.load().periodNs());
        if (latest.isEmpty()) {
            memories.values().forEach(PortMemory::foundNothing);
        }
        Map<String, TrafficNote> earlier = new HashMap<>();
        for (Note note : notes) {
            TrafficNote before = latest.put(note.from(), TrafficNote.read(new Decoder(note.body())));
            if (before != null) {
                earlier.put(note.from(), before);
            }
        }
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
                        || (port.hasWatermarks && port.knowledge == EgressPort.Knowledge.CALM));
        double deliveredBps = inbound.ports.stream()
                .mapToDouble(port -> port.reading.outBps())
                .filter(bps -> bps > 0)
                .sum();
        // Without link counters, all bytes are taken to cross the fabric.
        double sentBps = own.uplinks().outBps() < own.sentBps() ? own.uplinks().outBps() : own.sentBps();
        double receivedBps =
                own.uplinks().inBps() < deliveredBps ? own.uplinks().inBps() : deliveredBps;
        return new LeafSummary.Traffic(
                own.tier().seesVoqs(),
                own.demand(),
                calmDown ? inbound.demand.atMost(capacityBps) : inbound.demand,
                sentBps,
                receivedBps,
                Math.min(own.sentBps() - sentBps, deliveredBps - receivedBps));
    }

    public void save(Encoder out) {
        out.map(latest, TrafficNote::write).map(memories, PortMemory::write);
        shapes.save(out);
    }

    public void restore(Decoder in) {
        in.map(latest, (sender, from) -> TrafficNote.read(from));
        in.map(memories, (port, from) -> PortMemory.read(from));
        shapes.restore(in);
    }
}
