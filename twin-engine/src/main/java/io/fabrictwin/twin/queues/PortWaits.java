package io.fabrictwin.twin.queues;

import io.fabrictwin.twin.bursts.WaitBand;
import io.fabrictwin.twin.bursts.WaitCurve;
import io.fabrictwin.twin.latency.Side;
import io.fabrictwin.twin.queues.EgressPort.Knowledge;

/** The waits of one port's VOQs on each side of the band, as a shape times a scale for each VOQ. */
final class PortWaits {
    private static final WaitCurve ALL_AT_THE_TOP = WaitCurve.of(level -> 1);

    /** The deepest sample may be far below the peak, and the VOQs may not be deep together. */
    private static final double LOW_WITHOUT_WATERMARKS = 0.4;

    /** VOQs whose scales are this close are read as one. */
    private static final double ALIKE = 1.1;

    private static final int BISECTIONS = 7;

    private final EgressPort port;

    PortWaits(EgressPort port) {
        this.port = port;
    }

    boolean hasValue() {
        return port.knowledge == Knowledge.QUEUED || port.knowledge == Knowledge.CALM;
    }

    /** Whether the high side is only what physics allows. */
    boolean isOnlyLimited() {
        return port.knowledge == Knowledge.LIMITS || (port.knowledge == Knowledge.QUEUED && !port.hasWatermarks);
    }

    WaitCurve shape(Side side) {
        WaitBand band = port.shape;
        return band == null || (side == Side.HIGH && isOnlyLimited()) ? ALL_AT_THE_TOP : side.of(band);
    }

    double scaleNs(Flow flow, Side side) {
        if (!isOnlyLimited()) {
            return flow.drainNs[side.index()];
        }
        return switch (side) {
            case VALUE -> flow.drainNs[side.index()];
            case LOW -> LOW_WITHOUT_WATERMARKS * flow.drainNs[side.index()];
            case HIGH -> Math.max(port.limitNs, flow.drainNs[Side.VALUE.index()]);
        };
    }

    /** The mean of the scales over the port's bytes. */
    double scaleNs(Side side) {
        if (port.knowledge == Knowledge.LIMITS) {
            return side == Side.HIGH ? port.limitNs : 0;
        }
        return port.meanOver(flow -> scaleNs(flow, side));
    }

    /** The quantiles of the wait over all the port's bytes: those of the mix of its VOQs. */
    double[] quantilesNs(Side side, double[] levels) {
        WaitCurve shape = shape(side);
        double least = Double.POSITIVE_INFINITY;
        double most = 0;
        for (Flow flow : port.flows) {
            least = Math.min(least, scaleNs(flow, side));
            most = Math.max(most, scaleNs(flow, side));
        }
        boolean alike = port.knowledge != Knowledge.QUEUED || most <= ALIKE * least;
        double meanNs = scaleNs(side);
        double[] quantiles = new double[levels.length];
        for (int i = 0; i < levels.length; i++) {
            double ratio = shape.quantile(levels[i]);
            quantiles[i] = alike || ratio == 0 ? ratio * meanNs : bisect(side, levels[i], ratio * least, ratio * most);
        }
        return quantiles;
    }

    private double bisect(Side side, double level, double fromNs, double toNs) {
        WaitCurve shape = shape(side);
        double below = fromNs;
        double above = toNs;
        for (int step = 0; step < BISECTIONS && above > 1.02 * below; step++) {
            double middle = (below + above) / 2;
            double within = 0;
            for (Flow flow : port.flows) {
                double scaleNs = scaleNs(flow, side);
                within += flow.bps * (scaleNs > 0 ? shape.shareWithin(middle / scaleNs) : 1);
            }
            if (within < level * port.bps) {
                below = middle;
            } else {
                above = middle;
            }
        }
        return (below + above) / 2;
    }
}
