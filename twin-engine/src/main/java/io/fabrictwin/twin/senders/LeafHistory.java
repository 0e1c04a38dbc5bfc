package io.fabrictwin.twin.senders;

import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Setting;
import io.fabrictwin.twin.latency.PathDelay;
import io.fabrictwin.twin.latency.WaitLimit;
import io.fabrictwin.twin.rates.DeviceView;
import io.fabrictwin.twin.rates.EntityTable;
import io.fabrictwin.twin.watermarks.Span;
import io.fabrictwin.twin.watermarks.TrafficChanges;
import io.fabrictwin.twin.watermarks.WatermarkClock;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What is kept of a leaf's ports from one watermark to the next. */
final class LeafHistory {
    /** Ports whose loads are within this ratio are taken to be of one job. */
    private static final double SIMILAR_LOAD = 1.15;

    /** Watermarks move in whole packets, which scatters them by this share of one. */
    private static final double PACKET_NOISE = 0.37;

    /** A peak of this many times the median of its like is no chance. */
    private static final double OUTLIER = 4;

    private static final double SHORT_BELOW = 0.995;
    private static final double HELD_PERIODS = 3.5;

    private final FabricSettings settings;
    private final WatermarkClock clock = new WatermarkClock();
    private final Map<String, PortHistory> histories = new TreeMap<>();
    private int revision = -1;
    private boolean sawWatermark;
    private boolean sawOnlyZeros;
    private double capacityBps = Double.NaN;
    private double upDemandBps;
    private double downDemandBps;
    private TrafficChanges links = TrafficChanges.NONE;

    LeafHistory(FabricSettings settings) {
        this.settings = settings;
    }

    /** A chip that lacks ingress watermarks may give zeros for them, whatever passes. */
    boolean hasIngressPeaks(DeviceView view) {
        return view.ports().has(Metric.INGRESS_PEAK_BYTES) && (sawWatermark || !sawOnlyZeros);
    }

    /** When its links last began or ceased to limit its bursts. */
    TrafficChanges linkChanges() {
        return links;
    }

    /**
     * @param remoteShare of its traffic, what crosses the fabric; NaN where not known
     * @param voqWatermarkNs the time between readings of its VOQs' watermarks
     */
    LeafTraffic advance(
            DeviceView view, List<PortReading> ports, LeafLinks uplinks, double remoteShare, long voqWatermarkNs) {
        EntityTable table = view.ports();
        if (revision != table.revision()) {
            histories.keySet().removeIf(name -> table.row(name) < 0);
            revision = table.revision();
        }
        List<PortHistory> own = ports.stream()
                .map(port -> histories.computeIfAbsent(port.name(), name -> new PortHistory()))
                .toList();
        for (int row = 0; row < ports.size(); row++) {
            own.get(row).add(ports.get(row), view, Math.max(clock.intervalNs(), voqWatermarkNs));
        }
        long nowNs = view.window().endNs();
        followLinks(ports, uplinks, remoteShare, nowNs - view.periodNs());
        clock.advance(view, read(table, ports, own));
        Span span = clock.span();
        if (span != null && span.isNew()) {
            learn(ports, own, span, view.periodNs());
        }
        Span sample = new Span(nowNs - view.periodNs(), nowNs, true, false);
        Map<String, PortTraffic> traffic = new LinkedHashMap<>();
        for (int row = 0; row < ports.size(); row++) {
            PortReading port = ports.get(row);
            boolean stands = !clock.isExpired(table.arrivalNs(row, Metric.INGRESS_PEAK_BYTES));
            traffic.put(
                    port.name(),
                    own.get(row)
                            .traffic(
                                    port,
                                    stands ? span : null,
                                    sample,
                                    links,
                                    share(downDemandBps),
                                    thresholdBytes(settings, view, row),
                                    floorBytes(port)));
        }
        return new LeafTraffic(
                traffic,
                uplinks,
                share(upDemandBps),
                share(downDemandBps),
                nowNs + (long) (HELD_PERIODS * view.periodNs()));
    }

    /** NaN where neither the config nor the device says. */
    static double thresholdBytes(FabricSettings settings, DeviceView view, int row) {
        double own = view.ports().level(row, Metric.PAUSE_THRESHOLD_BYTES);
        return WaitLimit.thresholdBytes(settings, own > 0 ? own : view.pauseThresholdBytes());
    }

    private double floorBytes(PortReading port) {
        return port.speedBps() * PathDelay.baseNs(settings) / 8e9;
    }

    private double share(double demandBps) {
        return capacityBps < SHORT_BELOW * demandBps ? Math.max(1e-3, capacityBps / demandBps) : 1;
    }

    /** Links that come or go change no queue while those that are left have room. */
    private void followLinks(List<PortReading> ports, LeafLinks uplinks, double remoteShare, long sinceNs) {
        double deliveredBps = ports.stream()
                .mapToDouble(PortReading::outBps)
                .filter(bps -> bps > 0)
                .sum();
        double remoteIn = Math.min(1, uplinks.inBps() / deliveredBps);
        double upBps = Demand.of(ports, PortReading::inBps, remoteShare).bps();
        double downBps = Demand.of(ports, PortReading::outBps, Double.isNaN(remoteIn) ? remoteShare : remoteIn)
                .bps();
        upDemandBps = upBps > 0 ? upBps : upDemandBps;
        downDemandBps = downBps > 0 ? downBps : downDemandBps;
        if (Math.min(capacityBps, uplinks.capacityBps()) < Math.max(upDemandBps, downDemandBps)) {
            links = links.with(new TrafficChanges(
                    uplinks.capacityBps() < capacityBps ? sinceNs : 0,
                    uplinks.capacityBps() > capacityBps ? sinceNs : 0));
        }
        capacityBps = uplinks.capacityBps();
    }

    /** A busy leaf's table of zeros has just been cleared, or is never filled. Either way it is no reading. */
    private WatermarkClock.Reading read(EntityTable table, List<PortReading> ports, List<PortHistory> own) {
        if (!table.wasGiven(Metric.INGRESS_PEAK_BYTES)) {
            return WatermarkClock.Reading.ABSENT;
        }
        boolean zeros =
                IntStream.range(0, ports.size()).noneMatch(row -> table.level(row, Metric.INGRESS_PEAK_BYTES) > 0);
        sawWatermark |= !zeros;
        if (zeros && ports.stream().anyMatch(port -> port.inBps() > Demand.IDLE_LOAD * port.speedBps())) {
            sawOnlyZeros = true;
            return WatermarkClock.Reading.ABSENT;
        }
        boolean rose = false;
        boolean fell = false;
        for (int row = 0; row < ports.size(); row++) {
            double bytes = table.highest(row, Metric.INGRESS_PEAK_BYTES);
            if (bytes >= 0) {
                rose |= bytes > own.get(row).watermarkBytes();
                fell |= !(bytes >= own.get(row).watermarkBytes());
                own.get(row).watermark(bytes);
            }
        }
        return fell ? WatermarkClock.Reading.NEW : rose ? WatermarkClock.Reading.RISEN : WatermarkClock.Reading.SAME;
    }

    /** Compares the watermarks of ports of similar load. */
    private void learn(List<PortReading> ports, List<PortHistory> own, Span span, long periodNs) {
        List<Integer> rows = IntStream.range(0, ports.size())
                .filter(row -> own.get(row).inBps() > 0 && own.get(row).watermarkBytes() >= 0)
                .boxed()
                .sorted(Comparator.comparingDouble(row -> own.get(row).inBps()))
                .toList();
        for (int from = 0, to = 0; from < rows.size(); from = to) {
            while (to < rows.size()
                    && own.get(rows.get(to)).inBps()
                            <= SIMILAR_LOAD * own.get(rows.get(from)).inBps()) {
                to++;
            }
            List<Integer> similar = rows.subList(from, to);
            double[] peaks = similar.stream()
                    .mapToDouble(row -> own.get(row).watermarkBytes())
                    .sorted()
                    .toArray();
            double mostBytes = OUTLIER * peaks[(peaks.length - 1) / 2];
            double floorBytes = floorBytes(ports.get(similar.get(0)));
            double[] queues = Arrays.stream(peaks)
                    .filter(bytes -> bytes > floorBytes && bytes <= mostBytes)
                    .toArray();
            // Chance would have reached them all.
            double scatter = queues.length < 0.75 * similar.size() ? 0 : scatter(queues);
            similar.forEach(row ->
                    own.get(row).learn(span, periodNs, own.get(row).watermarkBytes() > mostBytes ? 0 : scatter));
        }
    }

    /** The standard deviation of the logs, less what whole packets explain. NaN for fewer than two. */
    private double scatter(double[] peaks) {
        double meanLog = Arrays.stream(peaks).map(Math::log).average().orElse(0);
        double squares = Arrays.stream(peaks)
                .map(peak -> Math.pow(Math.log(peak) - meanLog, 2))
                .sum();
        double noise = PACKET_NOISE * settings.of(Setting.PACKET_BYTES) / Math.exp(meanLog);
        return peaks.length < 2 ? Double.NaN : Math.sqrt(Math.max(1e-9, squares / (peaks.length - 1) - noise * noise));
    }
}
