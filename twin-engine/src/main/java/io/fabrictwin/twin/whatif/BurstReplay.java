package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.twin.bursts.BurstEvidence;
import io.fabrictwin.twin.bursts.BurstFit;
import io.fabrictwin.twin.bursts.BurstPattern;
import io.fabrictwin.twin.bursts.BurstResimulation;
import io.fabrictwin.twin.bursts.PortShape;
import io.fabrictwin.twin.bursts.WaitBand;
import io.fabrictwin.twin.bursts.WaitCurve;
import io.fabrictwin.twin.latency.WaitLimit;
import io.fabrictwin.twin.load.Job;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Plays one job's bursts again, through ports that drain more slowly or faster. Their bytes and the moments at which
 * they are sent stay as recorded, and their rates follow. A stretch is a port's line rate over the rate at which it
 * drains.
 */
final class BurstReplay {
    /** Every so many of the fitted patterns is played. */
    private static final int EVERY = 4;

    /** Stretches are played in steps of this ratio, and those between are read off the line. */
    private static final double STEP = 1.02;

    /** How far a burst's size, read from the counters' steps, may be off. Collectives in several steps make it less. */
    private static final double LEAST_SIZE = 0.45;

    private static final double MOST_SIZE = 1.5;

    /** The lowest pause threshold that is allowed for where the config gives none. */
    private static final double LEAST_THRESHOLD_BYTES = 64_000;

    /** A sender that fans out holds more for some destinations than for others. */
    private static final double UNEVEN_VOQS = 1.5;

    /** One sender at line rate, in bursts of nearly one size. */
    private static final BurstPattern STEADY = new BurstPattern(1, 0, false, 1, 0, 0.03, Double.POSITIVE_INFINITY);

    private final Job job;
    private final FabricSettings settings;
    private final double recordedStretch;
    private final PortShape shape;
    private final List<BurstFit.Draw> draws;
    private final Map<Long, double[]> durations = new HashMap<>();

    BurstReplay(Job job, double recordedStretch, FabricSettings settings) {
        this.job = job;
        this.settings = settings;
        this.recordedStretch = recordedStretch;
        Job.Bursts bursts = job.bursts();
        BurstEvidence evidence = bursts.evidence();
        if (evidence == null) {
            shape = PortShape.nearest(1, 1, false);
            draws = List.of();
        } else {
            shape = PortShape.nearest(bursts.queues(), 1 / recordedStretch, job.pausedSenders());
            List<BurstFit.Draw> all = new BurstFit(
                            shape, evidence.drainingAt(1 / recordedStretch), bursts.sampleS() / job.periodS())
                    .draws();
            draws = IntStream.range(0, all.size())
                    .filter(i -> i % EVERY == EVERY / 2)
                    .mapToObj(all::get)
                    .toList();
        }
    }

    /** By how much a burst lengthens in each fitted pattern, rising. Slack between its messages absorbs some stretch. */
    double[] slowdowns(double stretchBefore, double stretchAfter) {
        return IntStream.range(0, draws.size())
                .mapToDouble(draw -> duration(draw, stretchAfter) / duration(draw, stretchBefore))
                .sorted()
                .toArray();
    }

    /** Whether the recording and the config tell enough for the waits at this stretch to have a value. */
    boolean knowsWaits(double stretch) {
        boolean sized = !draws.isEmpty()
                || (job.periodS() > 0
                        && (job.bursts().watermarks() || job.bursts().queues() == 1));
        return sized && (knowsThreshold() || stretch <= recordedStretch);
    }

    /** The waits in nanoseconds, with bursts {@code load} times as large. */
    WaitBand waitsNs(double stretch, double load) {
        Job.Bursts bursts = job.bursts();
        double sampleBytes = load * bursts.portBps() / 8 * bursts.sampleS();
        double thresholdBytes = settings.pauseThresholdBytes() == null ? Double.NaN : WaitLimit.heldBytes(settings, 1);
        double leastThresholdBytes = knowsThreshold() ? thresholdBytes : LEAST_THRESHOLD_BYTES;
        if (!draws.isEmpty()) {
            WaitBand band = fittedNs(stretch, sampleBytes, thresholdBytes);
            // The recording's own queues were below the threshold, whatever it is.
            return knowsThreshold()
                    ? band
                    : new WaitBand(
                            band.value(),
                            fittedNs(Math.min(stretch, recordedStretch), sampleBytes / Math.max(1, load), Double.NaN)
                                    .low(),
                            band.high());
        }
        // With no period to go by, a burst is anything up to all that one sample holds.
        double bytes = job.periodS() > 0 ? sampleBytes * job.periodS() / bursts.sampleS() : sampleBytes;
        double least = job.periodS() > 0 ? LEAST_SIZE : 1e-4;
        return new WaitBand(
                waitsNs(STEADY, stretch, bytes, thresholdBytes),
                waitsNs(STEADY, Math.max(1, stretch / 1.005), least * bytes, 0.9 * leastThresholdBytes),
                waitsNs(STEADY, stretch > 1 ? stretch * 1.01 : 1, MOST_SIZE * bytes, 1.05 * thresholdBytes));
    }

    private boolean knowsThreshold() {
        return settings.pauseThresholdBytes() != null || (job.pausedSenders() && !draws.isEmpty());
    }

    private WaitBand fittedNs(double stretch, double sampleBytes, double thresholdBytes) {
        double ports = job.bursts().portsPerVoq();
        double heldBytes = thresholdBytes * (ports < 1 ? Math.min(1, UNEVEN_VOQS * ports) : ports);
        return WaitBand.across(draws.stream()
                .map(draw -> {
                    double bytes = draw.shrink() * sampleBytes / draw.bursts();
                    return waitsNs(draw.pattern(), coarser(stretch, draw), bytes, heldBytes);
                })
                .toList());
    }

    /** {@code heldBytes} is the depth at which a VOQ pauses its senders; NaN leaves that to the pattern. */
    private WaitCurve waitsNs(BurstPattern pattern, double stretch, double burstBytes, double heldBytes) {
        double burstNs = burstBytes * 8e9 / job.bursts().portSpeedBps();
        WaitCurve waits = BurstResimulation.of(pattern, shape, asFitted(stretch), heldBytes / burstBytes)
                .waits();
        return WaitCurve.of(level -> Math.min(WaitLimit.WATCHDOG_NS, burstNs * waits.quantile(level)));
    }

    /** The patterns were fitted at a rounded stretch, and their bursts' sizes go with that one. */
    private double asFitted(double stretch) {
        double excess = 1 / shape.drainShare() - 1;
        boolean lone = shape.queues() == 1 && excess > 0 && recordedStretch > 1;
        return 1 / (lone ? 1 + (stretch - 1) * excess / (recordedStretch - 1) : stretch);
    }

    /** A pattern with fewer and larger messages needs this stretch to build queues of the same shape. */
    private double coarser(double stretch, BurstFit.Draw draw) {
        return Math.max(1, recordedStretch + (stretch - recordedStretch) / draw.shrink());
    }

    private double duration(int draw, double stretch) {
        long step = (long) (Math.log(stretch) / Math.log(STEP));
        double from = Math.pow(STEP, (double) step);
        double share = (stretch - from) / (from * (STEP - 1));
        return (1 - share) * durations(step)[draw] + share * durations(step + 1)[draw];
    }

    private double[] durations(long step) {
        return durations.computeIfAbsent(
                step,
                absent -> draws.stream()
                        .mapToDouble(draw -> {
                            double stretch = Math.pow(STEP, (double) step);
                            double coarse = coarser(stretch, draw);
                            double duration = BurstResimulation.of(
                                            draw.pattern(), shape, 1 / coarse, Double.POSITIVE_INFINITY)
                                    .duration(job.bursts().ports());
                            return stretch + draw.shrink() * (duration - coarse);
                        })
                        .toArray());
    }
}
