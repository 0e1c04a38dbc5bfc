package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.schemas.results.LatencyMix;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.schemas.wire.results.PortWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.schemas.wire.results.VoqWindow;
import io.fabrictwin.twin.bursts.WaitCurve;
import io.fabrictwin.twin.latency.LatencyTally;
import io.fabrictwin.twin.latency.PathDelay;
import io.fabrictwin.twin.latency.Route;
import io.fabrictwin.twin.latency.Side;
import io.fabrictwin.twin.queues.EgressPort.Knowledge;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Writes what was inferred of one leaf's ports and VOQs as results, and mixes their latencies. */
final class Mirror {
    /** A leaf's results must fit one record. Past this many VOQs, only the busiest get a row of their own. */
    private static final int MOST_VOQ_ROWS = 4096;

    /** Credits are granted whole, and the rest of the last one of a burst goes unused. */
    private static final double UNUSED_CREDIT = 1.05;

    private static final double[] LEVELS = {0.5, 0.99, 0.999};

    private final Inbound inbound;
    private final PathDelay delay;
    private final Map<Route, List<WaitCurve>> paths = new EnumMap<>(Route.class);
    private final LatencyTally[] tallies = {new LatencyTally(), new LatencyTally(), new LatencyTally()};
    private final double leastRowBps;
    private int voqRows;

    Mirror(FabricSettings settings, Inbound inbound) {
        this.inbound = inbound;
        delay = new PathDelay(settings, inbound.links.linkBps(), inbound.demand.bps() / inbound.links.capacityBps());

        int flows =
                inbound.senders.stream().mapToInt(sender -> sender.flows.size()).sum();
        leastRowBps = flows <= MOST_VOQ_ROWS
                ? 0
                : inbound.senders.stream()
                        .flatMap(sender -> sender.flows.stream())
                        .mapToDouble(flow -> flow.bps)
                        .sorted()
                        .toArray()[flows - MOST_VOQ_ROWS];
    }

    /** Adds a row for each port and VOQ, and returns the leaf's latency; null where the window shows no packet. */
    @Nullable
    LatencyWindow write(Results.Builder results) {
        boolean onlyLimited = false;
        for (EgressPort port : inbound.ports) {
            PortWaits waits = new PortWaits(port);
            double[] meanRatios = new double[3];
            Arrays.setAll(meanRatios, side -> waits.shape(Side.ALL.get(side)).mean());
            results.addPorts(portRow(port, waits, meanRatios));
            for (Flow flow : port.flows) {
                if (flow.bps >= leastRowBps && voqRows++ < MOST_VOQ_ROWS) {
                    results.addVoqs(voqRow(port, flow, waits, meanRatios));
                }
            }
            tally(port, waits);
            onlyLimited |= waits.isOnlyLimited();
        }
        LatencyWindow histograms = LatencyWindow.newBuilder()
                .setValue(tallies[Side.VALUE.index()].histogram())
                .setLow(tallies[Side.LOW.index()].histogram())
                .setHigh(tallies[Side.HIGH.index()].histogram())
                .build();
        if (histograms.getLow().getBucketsCount() == 0) {
            return null;
        }
        LatencyMix mix = new LatencyMix();
        mix.add(histograms);
        Tier tier = onlyLimited && inbound.tier == Tier.WATERMARKS ? Tier.BYTES : inbound.tier;
        LatencyWindow.Builder latency = histograms.toBuilder()
                .setDevice(inbound.device)
                .setP50Ns(mix.quantile(LEVELS[0]))
                .setP99Ns(mix.quantile(LEVELS[1]))
                .setP999Ns(mix.quantile(LEVELS[2]))
                .setTier(tier.label())
                .setNarrowWith(tier == Tier.WATERMARKS ? narrowFurther() : tier.narrowWith());
        known(pausedShare(), latency::setPausedShare);
        return latency.build();
    }

    private String narrowFurther() {
        boolean unsampled = inbound.ports.stream()
                .anyMatch(port -> port.knowledge == Knowledge.QUEUED
                        && Double.isNaN(port.competitors.get(0).voq.depthBytes()));
        return unsampled ? "depth_bytes of each VOQ" : "";
    }

    private void tally(EgressPort port, PortWaits waits) {
        if (port.knowledge == Knowledge.LIMITS) {
            double counted = port.flows.stream().mapToDouble(Flow::freshBytes).sum();
            double sent = inbound.fresh ? port.reading.outBps() * port.reading.seconds() / 8 : 0;
            // With no byte counter at all, every port weighs the same.
            double bytes = inbound.tier == Tier.LINKS ? 1 : sent > 2 * counted ? sent : counted;
            double farShare = farShare(port);
            for (Side side : List.of(Side.LOW, Side.HIGH)) {
                tallies[side.index()].add(
                        path(side, route(side, 1, Double.NaN, farShare)),
                        waits.shape(side),
                        waits.scaleNs(side),
                        bytes);
            }
        } else if (waits.hasValue()) {
            for (Side side : Side.ALL) {
                WaitCurve shape = waits.shape(side);
                for (Flow flow : port.flows) {
                    tallies[side.index()].add(
                            path(side, flow.sender.route), shape, waits.scaleNs(flow, side), flow.freshBytes());
                }
            }
        }
    }

    private WaitCurve path(Side side, Route route) {
        return paths.computeIfAbsent(
                        route,
                        absent -> Side.ALL.stream()
                                .map(each -> delay.curve(each, absent))
                                .toList())
                .get(side.index());
    }

    private static double farShare(EgressPort port) {
        return port.meanOver(flow -> flow.sender.route == Route.TWO_STAGES ? 1 : 0);
    }

    /** The route of the byte at this level, if bytes are ranked by the length of theirs. */
    private static Route route(Side side, double level, double localShare, double farShare) {
        if (Double.isNaN(localShare) ? side == Side.LOW : localShare > level) {
            return Route.WITHIN_LEAF;
        }
        return farShare > 1 - level ? Route.TWO_STAGES : Route.ONE_STAGE;
    }

    private PortWindow portRow(EgressPort port, PortWaits waits, double[] meanRatios) {
        PortReading reading = port.reading;
        PortWindow.Builder row = PortWindow.newBuilder()
                .setDevice(inbound.device)
                .setPort(reading.name())
                .setSenders(port.flows.size());
        known(reading.up(), up -> row.setUp(up != 0));
        known(reading.speedBps(), row::setSpeedBps);
        known(reading.inBps(), row::setInBps);
        known(reading.outBps(), row::setOutBps);
        known(reading.pfcInPerS(), row::setPfcInPerS);
        known(reading.pfcOutPerS(), row::setPfcOutPerS);
        known(inbound.fresh ? reading.seconds() : Double.NaN, row::setIntervalS);
        double offeredBps = 0;
        double creditBps = 0;
        for (Flow flow : port.flows) {
            offeredBps += offeredBps(flow);
            creditBps += flow.voq.creditBps();
        }
        boolean byVoqs = !port.flows.isEmpty() && !(reading.outBps() > 2 * port.bps);
        known(byVoqs ? offeredBps : reading.outBps(), row::setOfferedBps);
        double drainedBps = byVoqs ? port.bps : reading.outBps();
        if (drainedBps >= 0) {
            row.setCreditBps(credit(byVoqs ? creditBps : Double.NaN, drainedBps));
        }
        if (port.knowledge == Knowledge.QUEUED && port.isPausedByHost()) {
            row.setUnpausedShare(port.drainShare.value());
        }
        if (port.knowledge != Knowledge.NOTHING || port.peakBytes() > 0) {
            row.setDepthBytes(depth(port, waits));
        }
        if (port.knowledge != Knowledge.NOTHING) {
            row.setWaitNs(estimate(waits, side -> meanRatios[side.index()] * waits.scaleNs(side)));
            setLatencies(row, port, waits);
        }
        return row.build();
    }

    private void setLatencies(PortWindow.Builder row, EgressPort port, PortWaits waits) {
        double localShare = port.flows.isEmpty() ? Double.NaN : port.meanOver(flow -> flow.sender.local ? 1 : 0);
        double farShare = farShare(port);
        double[][] latenciesNs = new double[3][];
        for (Side side : Side.ALL) {
            double[] quantilesNs = waits.quantilesNs(side, LEVELS);
            for (int i = 0; i < LEVELS.length; i++) {
                quantilesNs[i] +=
                        path(side, route(side, LEVELS[i], localShare, farShare)).quantile(LEVELS[i]);
            }
            latenciesNs[side.index()] = quantilesNs;
        }
        row.setP50Ns(estimate(waits, side -> latenciesNs[side.index()][0]))
                .setP99Ns(estimate(waits, side -> latenciesNs[side.index()][1]))
                .setP999Ns(estimate(waits, side -> latenciesNs[side.index()][2]));
    }

    /** The peak of the VOQs together is between the largest watermark and the sum of them. */
    private static Estimate depth(EgressPort port, PortWaits waits) {
        double largest = 0;
        for (Flow flow : port.flows) {
            double seen = Double.isNaN(flow.voq.peakBytes()) ? flow.voq.depthBytes() : flow.voq.peakBytes();
            largest = seen > largest ? seen : largest;
        }
        double sum = port.peakBytes();
        if (port.knowledge == Knowledge.LIMITS || Double.isNaN(sum)) {
            return Estimates.band(largest, Math.max(largest, port.limitBytes), Basis.INFERRED);
        }
        if (port.flows.size() == 1 && !Double.isNaN(port.flows.get(0).voq.peakBytes())) {
            return Estimates.measured(sum);
        }
        double together = Math.min(1, waits.shape(Side.VALUE).quantile(0.999));
        double least = port.knowledge == Knowledge.QUEUED && port.hasWatermarks
                ? waits.shape(Side.LOW).quantile(0.99)
                : 0;
        return Estimates.of(
                Math.max(largest, together * sum),
                Math.max(largest, least * sum),
                waits.isOnlyLimited() ? port.limitBytes : sum,
                Basis.INFERRED);
    }

    private VoqWindow voqRow(EgressPort port, Flow flow, PortWaits waits, double[] meanRatios) {
        VoqReading voq = flow.voq;
        VoqWindow.Builder row = VoqWindow.newBuilder()
                .setIngressDevice(flow.sender.name)
                .setEgressDevice(inbound.device)
                .setEgressPort(voq.port())
                .setTrafficClass(voq.trafficClass());
        if (voq.bps() >= 0 || flow.bps > 0) {
            row.setDrainedBps(flow.bps).setOfferedBps(offeredBps(flow)).setGuessed(Double.isNaN(voq.bps()));
            row.setCreditBps(credit(voq.creditBps(), flow.bps));
        }
        if (flow.sender.fresh) {
            known(flow.seconds, row::setIntervalS);
            known(voq.depthBytes(), row::setSampledDepthBytes);
            known(voq.droppedBytes(), bytes -> row.setDroppedBytes((long) bytes));
            known(voq.watchdogDeletes(), deletes -> row.setWatchdogDeletes((long) deletes));
        }
        double sampled = voq.depthBytes() > 0 ? voq.depthBytes() : 0;
        double most = port.knowledge == Knowledge.CALM ? 2 * flow.peakBytes : port.limitBytes;
        row.setDepthBytes(
                voq.peakBytes() >= 0
                        ? Estimates.measured(voq.peakBytes())
                        : Estimates.of(flow.peakBytes, sampled, Math.max(sampled, most), Basis.INFERRED));
        if (port.knowledge != Knowledge.NOTHING && flow.bps > 0) {
            row.setWaitNs(estimate(waits, side -> meanRatios[side.index()] * waits.scaleNs(flow, side)));
        }
        return row.build();
    }

    /** What left, what was dropped, and what the queue grew by. */
    private static double offeredBps(Flow flow) {
        double grownBytes = flow.voq.depthBytes() - flow.earlierDepthBytes;
        double extraBytes = (Double.isNaN(grownBytes) ? 0 : grownBytes)
                + (flow.voq.droppedBytes() > 0 ? flow.voq.droppedBytes() : 0);
        return flow.seconds > 0 ? Math.max(0, flow.bps + 8 * extraBytes / flow.seconds) : flow.bps;
    }

    /** Nothing leaves a VOQ without a credit. */
    private static Estimate credit(double countedBps, double drainedBps) {
        return countedBps >= 0
                ? Estimates.measured(countedBps)
                : Estimates.of(drainedBps, 0.99 * drainedBps, UNUSED_CREDIT * drainedBps, Basis.INFERRED);
    }

    /** While its VOQ is at the threshold, a sender is paused for all the time that it is not sending. */
    private double pausedShare() {
        double paused = 0;
        double bps = 0;
        for (EgressPort port : inbound.ports) {
            bps += port.bps;
            if (port.pausesSenders && port.shape != null) {
                double atThreshold = 1
                        - port.shape
                                .value()
                                .shareWithin(0.9 * port.shape.value().quantile(0.99));
                double idle = port.load() * (1 / BurstShapes.drainShare(port) - port.senderBusy());
                paused += port.bps * atThreshold * Math.max(0, Math.min(1, idle));
            } else if (port.knowledge == Knowledge.LIMITS
                    && (port.flows.isEmpty()
                            || port.flows.stream()
                                    .anyMatch(flow -> flow.voq.feed().paused() != 0))) {
                return Double.NaN;
            }
        }
        return paused / bps;
    }

    private static Estimate estimate(PortWaits waits, ToDoubleFunction<Side> figure) {
        return Estimates.of(
                waits.hasValue() ? figure.applyAsDouble(Side.VALUE) : Double.NaN,
                figure.applyAsDouble(Side.LOW),
                figure.applyAsDouble(Side.HIGH),
                Basis.INFERRED);
    }

    private static void known(double figure, DoubleConsumer set) {
        if (Double.isFinite(figure)) {
            set.accept(figure);
        }
    }
}
