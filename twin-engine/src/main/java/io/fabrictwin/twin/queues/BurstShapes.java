package io.fabrictwin.twin.queues;

import io.fabrictwin.twin.bursts.BurstEvidence;
import io.fabrictwin.twin.bursts.BurstFit;
import io.fabrictwin.twin.bursts.PortSample;
import io.fabrictwin.twin.bursts.PortShape;
import io.fabrictwin.twin.bursts.WaitBand;
import io.fabrictwin.twin.latency.EstimateBound;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The shape of the waits at each of a leaf's ports. One port says too little in one window, so ports that are alike in
 * fan-in, drain rate and load pool their evidence, over many windows.
 */
final class BurstShapes {
    /** The evidence for a kind of port is dropped once the leaf has had none for this many windows. */
    private static final int FORGET_AFTER = 100;

    /** A kind is fitted again once its windows have grown by half, and at the latest after this many. */
    private static final int REFIT_EVERY = 12;

    /** By {@link EstimateBound}. A VOQ that has paused its senders had more to come, whatever the pattern. */
    private static final double[] LEAST_REFILLS = {1.5, 1, 4};

    /** Such senders are paused for all their VOQs at once, which no pattern plays. */
    private static final double[] REFILLS_IF_FANNING_OUT = {2, 1, 4};

    private static final double BEND_STEP = 0.1;

    private static final double EVEN_LOADS = 1.1;

    private final Map<String, Kind> kinds = new TreeMap<>();

    /** What was learned of one kind of port. */
    private static final class Kind {
        BurstEvidence evidence = new BurstEvidence();

        /** The evidence as it was at the last fit.  */
        BurstEvidence fitted = evidence;

        int windows;
        int fittedWindows;
        int absentWindows;

        @Nullable
        WaitBand shape;

        double[] refills = {};
        double busyShare;
        final Map<Integer, WaitBand> bent = new HashMap<>();

        void absorb(BurstEvidence window) {
            evidence.absorb(window);
            if (++windows - fittedWindows >= Math.min(REFIT_EVERY, fittedWindows / 2)) {
                fittedWindows = windows;
                fitted = evidence.copy();
                shape = null;
            }
        }

        void fit(Likeness likeness) {
            if (shape == null) {
                BurstFit fit = new BurstFit(likeness.shape(), fitted, Double.NaN);
                shape = likeness.shape().paused() ? fit.waits().atMost(WaitBand.MODEL_ERROR) : fit.waits();
                refills = fit.refills();
                busyShare = fit.busyShare();
                Arrays.setAll(refills, side -> Math.max(refills[side], LEAST_REFILLS[side]));
                bent.clear();
            }
        }

        WaitBand shape(int bend) {
            return bent.computeIfAbsent(
                    bend, absent -> Objects.requireNonNull(shape).raisedTo(1 - BEND_STEP * bend));
        }
    }

    /**
     * What ports must have in common to pool their evidence.
     *
     * @param loadStep ports whose loads are within a factor of about three have the same
     * @param heat -1, 0 or 1, as the port is less, as or more busy than senders that fan out; 2 for dedicated senders
     */
    private record Likeness(PortShape shape, long loadStep, int heat) {
        static Likeness of(EgressPort port, double busiestLoad) {
            double senderBusy = port.senderBusy();
            return new Likeness(
                    PortShape.nearest(port.competitors.size(), drainShare(port), port.pausesSenders),
                    Math.round(Math.log(port.load() / busiestLoad) / Math.log(3)),
                    isDedicated(port) ? 2 : senderBusy < 1 / EVEN_LOADS ? 1 : senderBusy > EVEN_LOADS ? -1 : 0);
        }

        String key() {
            return List.of(shape.queues(), Math.round(1000 * shape.drainShare()), shape.paused(), loadStep, heat)
                    .toString();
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
            if (port.evidence == EgressPort.QueueEvidence.QUEUED) {
                alike.computeIfAbsent(Likeness.of(port, busiest), kind -> new ArrayList<>())
                        .add(port);
            } else {
                port.memory.trace = null;
            }
        }
        kinds.values().removeIf(kind -> ++kind.absentWindows > FORGET_AFTER);
        alike.forEach((likeness, members) -> {
            Kind kind = learn(likeness.key(), members, baseNs);
            kind.fit(likeness);
            for (EgressPort port : members) {
                port.shape = kind.shape(unevenness(port));
                port.busyShare = kind.busyShare;
                if (port.pausesSenders) {
                    port.refills = isDedicated(port) ? kind.refills : REFILLS_IF_FANNING_OUT;
                }
            }
        });
    }

    private Kind learn(String key, List<EgressPort> members, double baseNs) {
        boolean known = kinds.containsKey(key);
        Kind kind = kinds.computeIfAbsent(key, absent -> new Kind());
        kind.absentWindows = 0;
        BurstEvidence window = new BurstEvidence();
        boolean news = false;
        for (EgressPort port : members) {
            if (!known || port.meanOver(flow -> flow.hasNewPeak() ? 1 : 0) > 0.5) {
                PortSample sample = sample(port, baseNs);
                window.add(sample, port.memory.trace);
                port.memory.trace = sample.trace();
                news = true;
            }
        }
        if (news) {
            kind.absorb(window);
        }
        return kind;
    }

    /**
     * The patterns give all VOQs the same mean size. Where some are always larger, they share the port with the others
     * for their first bytes and have it alone for their last, so waits rise as a root of the depth. Returns its steps.
     */
    private static int unevenness(EgressPort port) {
        double power = Math.max(power(port, flow -> flow.bps), power(port, flow -> flow.peakBytes));
        return (int) Math.round((1 - power) / BEND_STEP);
    }

    /** The power of a half that the fair-share backlog falls to, half way up the VOQ of the mean byte. */
    private static double power(EgressPort port, ToDoubleFunction<VoqState> size) {
        double sum = 0;
        double squares = 0;
        for (VoqState flow : port.competitors) {
            sum += size.applyAsDouble(flow);
            squares += size.applyAsDouble(flow) * size.applyAsDouble(flow);
        }
        double whole = 0;
        double half = 0;
        for (VoqState flow : port.competitors) {
            whole += Math.min(size.applyAsDouble(flow), squares / sum);
            half += Math.min(size.applyAsDouble(flow), squares / sum / 2);
        }
        return Math.log(whole / half) / Math.log(2);
    }

    private static boolean isDedicated(EgressPort port) {
        return port.meanOver(flow -> flow.voq.feed().dedicated() ? 1 : 0) > 0.5;
    }

    static double drainShare(EgressPort port) {
        return Math.min(port.drainShare.value(), port.meanOver(flow -> flow.fabricShare[EstimateBound.VALUE.index()]));
    }

    private static PortSample sample(EgressPort port, double baseNs) {
        int count = port.competitors.size();
        double[] rates = new double[count];
        double[] peaks = new double[count];
        double[] depths = new double[count];
        int senders = 0;
        double seconds = 0;
        double feeders = 0;

        for (int i = 0; i < count; i++) {
            VoqState flow = port.competitors.get(i);
            rates[i] = flow.bps / 8;
            peaks[i] = flow.peakBytes;
            depths[i] = flow.freshDepthBytes();
            senders = 31 * senders + flow.sender.name.hashCode();
            seconds += flow.peakSeconds();
            feeders += flow.voq.feed().ports();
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
                feeders / count,
                isDedicated(port));
    }
}
