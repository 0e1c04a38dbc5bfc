package io.fabrictwin.twin.queues;

import io.fabrictwin.twin.bursts.BurstEvidence;
import io.fabrictwin.twin.bursts.BurstFit;
import io.fabrictwin.twin.bursts.PortSample;
import io.fabrictwin.twin.bursts.PortShape;
import io.fabrictwin.twin.bursts.WaitBand;
import io.fabrictwin.twin.latency.Side;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The shape of the waits at each of a leaf's ports. One port says too little in one window, so ports that are alike in
 * fan-in, drain rate and load pool their evidence, over many windows.
 */
final class BurstShapes {
    /** The evidence for a kind of port is dropped once the leaf has had none for this many windows. */
    private static final int FORGET_AFTER = 100;

    private final Map<String, Kind> kinds = new TreeMap<>();

    private static final class Kind {
        final BurstEvidence evidence;
        int absentWindows;

        Kind(BurstEvidence evidence, int absentWindows) {
            this.evidence = evidence;
            this.absentWindows = absentWindows;
        }
    }

    /** Ports whose loads are within a factor of about three have the same step. */
    private record Likeness(PortShape shape, long loadStep) {
        String key() {
            return shape.queues() + " " + Math.round(1000 * shape.drainShare()) + " " + shape.paused() + " " + loadStep;
        }
    }

    /** Sets the shape of every port that has a queue. */
    void fit(List<EgressPort> ports, double baseNs) {
        Map<Likeness, List<EgressPort>> alike = new LinkedHashMap<>();
        double busiest = ports.stream()
                .filter(port -> port.bps > 0)
                .mapToDouble(EgressPort::load)
                .max()
                .orElse(1);
        for (EgressPort port : ports) {
            if (port.knowledge == EgressPort.Knowledge.QUEUED) {
                long loadStep = Math.round(Math.log(port.load() / busiest) / Math.log(3));
                PortShape shape = PortShape.nearest(port.competitors.size(), drainShare(port), port.pausesSenders);
                alike.computeIfAbsent(new Likeness(shape, loadStep), kind -> new ArrayList<>())
                        .add(port);
            } else {
                port.memory.trace = null;
            }
        }
        kinds.values().removeIf(kind -> ++kind.absentWindows > FORGET_AFTER);
        alike.forEach((likeness, members) -> {
            BurstFit fit = BurstFit.of(likeness.shape(), learn(likeness.key(), members, baseNs));
            WaitBand shape = likeness.shape().paused() ? fit.waits().atMost(1) : fit.waits();
            for (EgressPort port : members) {
                port.shape = shape;
                port.refills = fit.refills();
            }
        });
    }

    private BurstEvidence learn(String key, List<EgressPort> members, double baseNs) {
        boolean known = kinds.containsKey(key);
        Kind kind = kinds.computeIfAbsent(key, absent -> new Kind(new BurstEvidence(), 0));
        kind.absentWindows = 0;
        BurstEvidence window = new BurstEvidence();
        boolean news = false;
        for (EgressPort port : members) {
            if (!known || port.meanOver(flow -> flow.freshBytes() > 0 ? 1 : 0) > 0.5) {
                PortSample sample = sample(port, baseNs);
                window.add(sample, port.memory.trace);
                port.memory.trace = sample.trace();
                news = true;
            }
        }
        if (news) {
            kind.evidence.absorb(window);
        }
        return kind.evidence;
    }

    static double drainShare(EgressPort port) {
        return Math.min(port.drainShare.value(), port.meanOver(flow -> flow.fabricShare[Side.VALUE.index()]));
    }

    private static PortSample sample(EgressPort port, double baseNs) {
        int count = port.competitors.size();
        double[] rates = new double[count];
        double[] peaks = new double[count];
        double[] depths = new double[count];
        int senders = 0;
        double seconds = 0;
        double feeders = 0;
        boolean fansOut = false;
        for (int i = 0; i < count; i++) {
            Flow flow = port.competitors.get(i);
            rates[i] = flow.bps / 8;
            peaks[i] = flow.peakBytes;
            depths[i] = flow.freshDepthBytes();
            senders = 31 * senders + flow.sender.name.hashCode();
            seconds += flow.seconds > 0 ? flow.seconds : flow.sender.load.periodNs() / 1e9;
            feeders += flow.voq.feed().ports();
            fansOut |= !flow.voq.feed().dedicated();
        }
        return new PortSample(
                senders,
                rates,
                peaks,
                depths,
                seconds / count,
                port.speedBps / 8 * drainShare(port),
                port.speedBps * baseNs / 8e9,
                port.senderBusy(),
                fansOut ? 0 : feeders / count);
    }

    void save(Encoder out) {
        out.map(kinds, (kind, to) -> {
            kind.evidence.save(to);
            to.number(kind.absentWindows);
        });
    }

    void restore(Decoder in) {
        in.map(kinds, (key, from) -> new Kind(BurstEvidence.restore(from), from.integer()));
    }
}
