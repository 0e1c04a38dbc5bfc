package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.twin.bursts.WaitCurve;
import io.fabrictwin.twin.latency.EstimateBound;
import io.fabrictwin.twin.latency.LatencyTally;
import io.fabrictwin.twin.latency.MeasuredLatency;
import io.fabrictwin.twin.latency.PathDelay;
import io.fabrictwin.twin.latency.Route;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One port's latency: the path, the inferred wait, and whatever the device measured. */
final class PortLatency {
    private static final double P99 = 0.99;

    /** A bin whose edges are further apart than this ratio gives no value by itself. */
    private static final double WIDEST_BIN = 4;

    final EgressPort port;
    final PortWaits waits;
    private final Paths paths;
    private final @Nullable MeasuredLatency measured;
    private final double localShare;
    private final double farShare;

    /** The latency of each route on each side of the band, made when first asked for. */
    static final class Paths {
        private final PathDelay delay;
        private final Map<Route, List<WaitCurve>> curves = new EnumMap<>(Route.class);

        Paths(PathDelay delay) {
            this.delay = delay;
        }

        WaitCurve of(EstimateBound side, Route route) {
            return curves.computeIfAbsent(
                            route,
                            absent -> EstimateBound.ALL.stream()
                                    .map(each -> delay.curve(each, absent))
                                    .toList())
                    .get(side.index());
        }
    }

    PortLatency(EgressPort port, Paths paths, @Nullable MeasuredLatency timed) {
        this.port = port;
        this.paths = paths;
        measured = timed == null || timed.bins().isEmpty() ? null : timed;
        waits = new PortWaits(
                port,
                timed == null
                        ? Double.POSITIVE_INFINITY
                        : Math.max(
                                0,
                                timed.longestNs()
                                        - paths.of(EstimateBound.VALUE, Route.ONE_STAGE)
                                                .at(0)));
        IngressWaits byIngress = port.byIngress;
        localShare = port.flows.isEmpty() || (byIngress != null && !waits.isByFlow())
                ? Double.NaN
                : port.meanOver(flow -> flow.sender.local ? 1 : 0);
        farShare = byIngress != null && !waits.isByFlow()
                ? byIngress.farShare()
                : port.meanOver(flow -> flow.sender.route == Route.TWO_STAGES ? 1 : 0);
    }

    boolean isMeasured() {
        return measured != null;
    }

    /** Whether every packet's latency has a value. */
    boolean hasValue() {
        return waits.hasValue() || (measured != null && measured.bins().stream().allMatch(this::givesValue));
    }

    Estimate[] quantiles(double[] levels) {
        double[][] sides = inferredNs(levels);
        Estimate[] quantiles = new Estimate[levels.length];
        IngressWaits byIngress = port.byIngress;
        for (int i = 0; i < levels.length; i++) {
            double[] ns = {sides[0][i], sides[1][i], sides[2][i]};
            if (measured != null) {
                narrow(ns, measured.at(levels[i]), levels[i]);
            } else if (byIngress != null) {
                ns[EstimateBound.HIGH.index()] =
                        Math.max(ns[EstimateBound.HIGH.index()], byIngress.unplacedNs() * levels[i]);
            }
            quantiles[i] = Estimates.of(
                    ns[EstimateBound.VALUE.index()],
                    ns[EstimateBound.LOW.index()],
                    ns[EstimateBound.HIGH.index()],
                    measured == null ? Basis.INFERRED : Basis.MEASURED);
        }
        return quantiles;
    }

    /** How far the inferred p99 is outside the bin of the measured one, as a share of that; NaN without both. */
    double modelError() {
        if (measured == null) {
            return Double.NaN;
        }
        double inferredNs =
                new PortLatency(port, paths, null).inferredNs(new double[] {P99})[EstimateBound.VALUE.index()][0];
        return Math.abs(inferredNs / measured.at(P99).clamp(inferredNs) - 1);
    }

    /** Adds so many bytes of this port to one side of a mix. Where each VOQ has a scale, each has its own bytes. */
    void tally(EstimateBound side, double bytes, ToDoubleFunction<VoqState> flowBytes, LatencyTally tally) {
        if (side == EstimateBound.VALUE && !hasValue()) {
            return;
        }
        if (measured != null) {
            tallyMeasured(side, measured, bytes, tally);
        } else if (waits.isByFlow()) {
            WaitCurve shape = waits.shape(side);
            for (int i = 0; i < port.flows.size(); i++) {
                VoqState flow = port.flows.get(i);
                tally.add(
                        paths.of(side, flow.sender.route),
                        shape,
                        waits.scaleNs(i, side),
                        flowBytes.applyAsDouble(flow));
            }
        } else {
            tally.add(paths.of(side, route(side, 1, Double.NaN)), waits.shape(side), waits.scaleNs(side), bytes);
        }
    }

    /** Cuts each bin at the knots of the inferred curve, which gives the shape within it. */
    private void tallyMeasured(EstimateBound side, MeasuredLatency timed, double bytes, LatencyTally tally) {
        for (MeasuredLatency.Bin bin : timed.bins()) {
            double[] levels = DoubleStream.concat(
                            DoubleStream.of(bin.fromLevel(), Math.min(1, bin.toLevel())),
                            IntStream.range(0, WaitCurve.KNOTS)
                                    .mapToDouble(WaitCurve::level)
                                    .filter(level -> level > bin.fromLevel() && level < bin.toLevel()))
                    .sorted()
                    .toArray();
            double[][] sides = inferredNs(levels);
            double fromNs = 0;
            for (int i = 0; i < levels.length; i++) {
                double[] ns = {sides[0][i], sides[1][i], sides[2][i]};
                narrow(ns, bin, levels[i]);
                double toNs = Math.max(fromNs, ns[side.index()]);
                if (i > 0) {
                    tally.add(fromNs, toNs, bytes * (levels[i] - levels[i - 1]));
                }
                fromNs = toNs;
            }
        }
    }

    /** Cuts an inferred latency and its band to the bin. Where the two disagree, the bin alone stands. */
    private void narrow(double[] ns, MeasuredLatency.Bin bin, double level) {
        double lowNs = ns[EstimateBound.LOW.index()];
        double highNs = ns[EstimateBound.HIGH.index()];
        boolean agrees = lowNs <= bin.toNs() && highNs >= bin.fromNs();
        ns[EstimateBound.LOW.index()] = agrees ? bin.clamp(lowNs) : floorNs(bin);
        ns[EstimateBound.HIGH.index()] = bin.clamp(
                agrees ? highNs : Math.max(port.limitNs, bin.toNs() < Double.POSITIVE_INFINITY ? bin.toNs() : 0));
        double within = (level - bin.fromLevel()) / (bin.toLevel() - bin.fromLevel());
        double interpolatedNs =
                givesValue(bin) ? floorNs(bin) * Math.pow(bin.toNs() / floorNs(bin), within) : Double.NaN;
        double inferredNs = ns[EstimateBound.VALUE.index()];
        ns[EstimateBound.VALUE.index()] =
                Double.isNaN(inferredNs) || (!agrees && givesValue(bin)) ? interpolatedNs : bin.clamp(inferredNs);
    }

    private boolean givesValue(MeasuredLatency.Bin bin) {
        return bin.toNs() <= WIDEST_BIN * floorNs(bin);
    }

    /** The first bin begins at 0, and no packet is faster than the shortest path. */
    private double floorNs(MeasuredLatency.Bin bin) {
        return bin.fromNs() > 0
                ? bin.fromNs()
                : Math.min(
                        bin.toNs() / 2,
                        paths.of(EstimateBound.LOW, Route.WITHIN_LEAF).at(0));
    }

    /** By side and level. The value is NaN where there is none. */
    private double[][] inferredNs(double[] levels) {
        double[][] sides = new double[EstimateBound.ALL.size()][];
        for (EstimateBound side : EstimateBound.ALL) {
            double[] ns = waits.quantilesNs(side, levels);
            for (int i = 0; i < levels.length; i++) {
                ns[i] += side == EstimateBound.VALUE && !waits.hasValue()
                        ? Double.NaN
                        : paths.of(side, route(side, levels[i], localShare)).quantile(levels[i]);
            }
            sides[side.index()] = ns;
        }
        return sides;
    }

    /** The route of the byte at this level, if bytes are ranked by the length of theirs. */
    private Route route(EstimateBound side, double level, double local) {
        if (Double.isNaN(local) ? side == EstimateBound.LOW : local > level) {
            return Route.WITHIN_LEAF;
        }
        return farShare > 1 - level ? Route.TWO_STAGES : Route.ONE_STAGE;
    }
}
