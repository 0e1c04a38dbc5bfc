package io.fabrictwin.twin.queues;

import io.fabrictwin.twin.latency.MeasuredLatency;
import io.fabrictwin.twin.senders.Demand;
import io.fabrictwin.twin.senders.LeafLinks;
import io.fabrictwin.twin.senders.PortReading;
import io.fabrictwin.twin.senders.SenderLoad;
import io.fabrictwin.twin.senders.SenderReport;
import io.fabrictwin.twin.senders.Signals;
import io.fabrictwin.twin.senders.VoqReading;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All the traffic toward one leaf in one window: its senders' VOQs joined with its own ports and links. */
final class Inbound {
    final String device;

    /** Null where the leaf is silent or not monitored. */
    final @Nullable SenderLoad own;

    final LeafLinks links;
    final List<Sender> senders = new ArrayList<>();
    final List<EgressPort> ports;
    final Demand demand;

    /** Of the sender that reports least. */
    final Signals signals;

    /** The most that an ingress port holds before it pauses; NaN where that is not known of every sender. */
    final double thresholdBytes;

    final long windowEndNs;

    final Map<String, MeasuredLatency> measured;

    /** Whether its own ports' readings are news in this window. */
    final boolean fresh;

    /**
     * @param notes the last note of each sender, in the order of their names
     * @param earlier the note before that, of those who sent one in this window
     */
    Inbound(
            String device,
            long windowEndNs,
            Map<String, SenderReport> notes,
            Map<String, SenderReport> earlier,
            Function<String, PortMemory> memories) {
        this.device = device;
        SenderReport ownNote = notes.get(device);
        own = ownNote == null ? null : ownNote.load();
        links = own == null ? LeafLinks.UNKNOWN : own.uplinks();
        fresh = ownNote != null && ownNote.windowEndNs() == windowEndNs;
        Map<String, EgressPort> byName = new LinkedHashMap<>();
        for (PortReading port : ownNote == null ? List.<PortReading>of() : ownNote.ports()) {
            byName.put(port.name(), new EgressPort(port, memories.apply(port.name())));
        }
        notes.forEach((name, note) -> {
            SenderLoad load = note.load();
            Sender sender = new Sender(name, load, name.equals(device), note.windowEndNs() == windowEndNs, links);
            senders.add(sender);
            double[] depths = earlierDepths(note.voqs(), earlier.get(name));
            for (VoqReading voq : note.voqs()) {
                VoqState flow = new VoqState(sender, voq, depths[sender.flows.size()]);
                sender.flows.add(flow);
                byName.computeIfAbsent(
                                voq.port(), port -> new EgressPort(PortReading.unseen(port), memories.apply(port)))
                        .flows
                        .add(flow);
            }
        });
        ports = List.copyOf(byName.values());
        ports.forEach(Inbound::total);
        signals = leastSignals();
        this.windowEndNs = windowEndNs;
        measured = ownNote == null ? Map.of() : ownNote.measured();
        thresholdBytes = senders.stream()
                .mapToDouble(sender -> sender.load.thresholdBytes())
                .max()
                .orElse(Double.NaN);
        demand = Demand.of(ports.stream().map(port -> port.reading).toList(), PortReading::outBps, remoteShare());
    }

    /** The least that its senders report. A leaf that only receives has no VOQ to report, so its own tier comes last. */
    private Signals leastSignals() {
        return senders.stream()
                .filter(sender -> !sender.flows.isEmpty())
                .map(sender -> sender.load.signals())
                .min(Comparator.comparing(Signals::tier))
                .orElseGet(() -> senders.get(0).load.signals());
    }

    /** VOQs keep their order from note to note, so each is looked for from where the last was found. */
    private static double[] earlierDepths(List<VoqReading> voqs, @Nullable SenderReport earlier) {
        double[] depths = new double[voqs.size()];
        List<VoqReading> before = earlier == null ? List.of() : earlier.voqs();
        int from = 0;
        for (int i = 0; i < depths.length; i++) {
            VoqReading voq = voqs.get(i);
            depths[i] = Double.NaN;
            for (int j = from; j < before.size() && !Double.isNaN(voq.depthBytes()); j++) {
                if (before.get(j).port().equals(voq.port())
                        && before.get(j).trafficClass().equals(voq.trafficClass())) {
                    depths[i] = before.get(j).depthBytes();
                    from = j + 1;
                    break;
                }
            }
        }
        return depths;
    }

    private static void total(EgressPort port) {
        int uncounted = 0;
        for (VoqState flow : port.flows) {
            port.bps += flow.bps;
            port.speedBps = port.speedBps > 0 ? port.speedBps : flow.voq.feed().portSpeedBps();
            uncounted += Double.isNaN(flow.voq.bps()) ? 1 : 0;
        }
        double restBps = port.reading.outBps() - port.bps;
        if (uncounted > 0 && restBps > 0) {
            for (VoqState flow : port.flows) {
                if (Double.isNaN(flow.voq.bps())) {
                    flow.bps = restBps / uncounted;
                    flow.seconds = port.reading.seconds();
                }
            }
            port.bps += restBps;
        }
    }

    private double remoteShare() {
        double sentBps = 0;
        double queuedBps = 0;
        double remoteBps = 0;
        for (EgressPort port : ports) {
            sentBps += port.reading.outBps() > 0 ? port.reading.outBps() : 0;
            queuedBps += port.bps;
            remoteBps += port.bps * port.meanOver(flow -> flow.sender.local ? 0 : 1);
        }
        double byLinks = Math.min(1, links.inBps() / sentBps);
        boolean localSeen = remoteBps < queuedBps;
        return queuedBps > 0.7 * sentBps && (localSeen || Double.isNaN(byLinks)) ? remoteBps / queuedBps : byLinks;
    }
}
