package io.fabrictwin.twin.queues;

import io.fabrictwin.twin.bursts.WaitBand;
import io.fabrictwin.twin.bursts.WaitCurve;
import io.fabrictwin.twin.latency.EstimateBound;
import io.fabrictwin.twin.queues.EgressPort.QueueEvidence;
import org.jspecify.annotations.Nullable;

/** The waits of one port's VOQs on each side of the band, as a shape times a scale for each VOQ. */
final class PortWaits {
    private static final WaitCurve ALL_AT_THE_TOP = WaitCurve.of(level -> 1);

    /** The deepest sample may be far below the peak, and the VOQs may not be deep together. */
    private static final double LOW_WITHOUT_WATERMARKS = 0.4;

    /** VOQs whose scales are this close are read as one. */
    private static final double ALIKE = 1.1;

    private static final int MOST_STEPS = 8;
    private static final double CLOSE = 0.01;

    /** One packet may wait this many times as long as the last of a typical burst. */
    private static final double FAR_BELOW_LONGEST = 2;

    private static final WaitBand UNDER_THE_LONGEST = new WaitBand(
            WaitCurve.of(level -> 0.8 * level), WaitCurve.of(level -> 0.3 * Math.pow(level, 4)), ALL_AT_THE_TOP);

    private final EgressPort port;
    private final @Nullable IngressWaits byIngress;
    private final double longestNs;

    /** {@code longestNs} is the longest wait that the device timed; infinite where it times none. */
    PortWaits(EgressPort port, double longestNs) {
        this.port = port;
        this.longestNs = longestNs;
        byIngress = port.byIngress;
    }

    boolean hasValue() {
        return byIngress != null
                || port.evidence == QueueEvidence.QUEUED
                || port.evidence == QueueEvidence.NO_QUEUE
                || isScaledByLongest();
    }

    /** Whether the high side is only what physics allows. */
    boolean isOnlyLimited() {
        return byIngress == null
                && !isScaledByLongest()
                && (port.evidence == QueueEvidence.BOUNDS_ONLY
                        || (port.evidence == QueueEvidence.QUEUED && !port.hasWatermarks));
    }

    /** Whether each of its VOQs has a scale of its own. */
    boolean isByFlow() {
        return byIngress != null ? byIngress.flowFactors().length > 0 : port.evidence != QueueEvidence.BOUNDS_ONLY;
    }

    /** Where nothing else gives the size of the queue, the longest wait that the device timed is its drain time. */
    private boolean isScaledByLongest() {
        return byIngress == null && port.evidence == QueueEvidence.BOUNDS_ONLY && longestNs < Double.POSITIVE_INFINITY;
    }

    WaitCurve shape(EstimateBound side) {
        WaitBand band = byIngress != null ? byIngress.shape() : isScaledByLongest() ? UNDER_THE_LONGEST : port.shape;
        return band == null || (side == EstimateBound.HIGH && isOnlyLimited()) ? ALL_AT_THE_TOP : side.of(band);
    }

    /** Of the port's VOQ with this index. */
    double scaleNs(int flow, EstimateBound side) {
        if (!isByFlow()) {
            return scaleNs(side);
        }
        double[] drainNs = port.flows.get(flow).drainNs;
        if (byIngress != null) {
            return measured(byIngress.flowFactors()[flow] * byIngress.drainNs()[side.index()], side);
        }
        return measured(
                !isOnlyLimited()
                        ? drainNs[side.index()]
                        : switch (side) {
                            case VALUE -> drainNs[side.index()];
                            case LOW -> LOW_WITHOUT_WATERMARKS * drainNs[side.index()];
                            case HIGH -> Math.max(port.limitNs, drainNs[EstimateBound.VALUE.index()]);
                        },
                side);
    }

    /** The mean of the scales over the port's bytes. */
    double scaleNs(EstimateBound side) {
        if (isByFlow()) {
            double sum = 0;
            for (int flow = 0; flow < port.flows.size(); flow++) {
                sum += port.flows.get(flow).bps * scaleNs(flow, side);
            }
            return port.bps > 0 ? sum / port.bps : 0;
        }
        if (byIngress != null) {
            return measured(byIngress.drainNs()[side.index()], side);
        }
        return isScaledByLongest() ? longestNs : side == EstimateBound.HIGH ? port.limitNs : 0;
    }

    /** No packet waited longer than the longest wait that the device timed, and one waited that long. */
    private double measured(double scaleNs, EstimateBound side) {
        if (longestNs == Double.POSITIVE_INFINITY) {
            return scaleNs;
        }
        double mostNs = longestNs / Math.max(1e-3, shape(side).quantile(0.999));
        return switch (side) {
            case VALUE -> Math.max(mostNs / FAR_BELOW_LONGEST, Math.min(mostNs, scaleNs));
            case LOW -> Math.min(mostNs / FAR_BELOW_LONGEST, scaleNs);
            case HIGH -> mostNs;
        };
    }

    /** The quantiles of the wait over all the port's bytes: those of the mix of its VOQs. */
    double[] quantilesNs(EstimateBound side, double[] levels) {
        WaitCurve shape = shape(side);
        double least = Double.POSITIVE_INFINITY;
        double most = 0;
        double[] scalesNs = new double[port.flows.size()];
        for (int i = 0; i < scalesNs.length; i++) {
            scalesNs[i] = scaleNs(i, side);
            least = Math.min(least, scalesNs[i]);
            most = Math.max(most, scalesNs[i]);
        }
        boolean alike = (byIngress == null && port.evidence != QueueEvidence.QUEUED) || most <= ALIKE * least;
        double meanNs = scaleNs(side);
        double[] quantiles = new double[levels.length];
        for (int i = 0; i < levels.length; i++) {
            double ratio = shape.quantile(levels[i]);
            quantiles[i] = alike || ratio == 0
                    ? ratio * meanNs
                    : solve(
                            shape,
                            scalesNs,
                            levels[i],
                            ratio * (levels[i] > 0.9 ? most : meanNs),
                            ratio * least,
                            ratio * most);
        }
        return quantiles;
    }

    /** Newton's method, kept inside its bracket. The mix is made of straight pieces, so it needs few steps. */
    private double solve(WaitCurve shape, double[] scalesNs, double level, double guessNs, double fromNs, double toNs) {
        double below = fromNs;
        double above = toNs;
        double atNs = guessNs;
        for (int step = 0; step < MOST_STEPS; step++) {
            double excess = -level * port.bps;
            double slope = 0;
            for (int i = 0; i < scalesNs.length; i++) {
                double bps = port.flows.get(i).bps;
                if (scalesNs[i] > 0) {
                    double wait = atNs / scalesNs[i];
                    int knot = shape.knotBelow(wait);
                    double density = shape.densityAfter(knot);
                    excess += knot < 0 ? 0 : bps * (WaitCurve.level(knot) + density * (wait - shape.at(knot)));
                    slope += bps * density / scalesNs[i];
                } else {
                    excess += bps;
                }
            }
            below = excess < 0 ? atNs : below;
            above = excess < 0 ? above : atNs;
            double newtonNs = atNs - excess / slope;
            double nextNs = newtonNs >= below && newtonNs <= above ? newtonNs : (below + above) / 2;
            if (Math.abs(nextNs - atNs) < CLOSE * atNs) {
                return nextNs;
            }
            atNs = nextNs;
        }
        return atNs;
    }
}
