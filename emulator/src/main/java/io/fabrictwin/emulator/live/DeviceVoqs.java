package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Hardware;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.VoqName;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The VOQs of a leaf that some job uses. The others are never reported. */
final class DeviceVoqs {
    final Counters counters;

    private final Topology topology;
    private final Hardware hardware;
    private final Traffic traffic;
    private final DevicePorts ports;
    private final Map<Transfer, Feed> feeds = new HashMap<>();
    private final List<String> names = new ArrayList<>();
    private final double[] depthBytes;
    private final double[] starvedNs;
    /** One array for each reader, so that none clears another's watermarks. */
    private final List<double[]> watermarks = new ArrayList<>();

    /** One transfer's way into these VOQs. */
    private static final class Feed {
        final int demandIndex;
        final LeafDemand demand;
        final int[] rows;

        @Nullable
        Backlog backlog;

        Feed(int demandIndex, LeafDemand demand, int[] rows) {
            this.demandIndex = demandIndex;
            this.demand = demand;
            this.rows = rows;
        }
    }

    DeviceVoqs(Topology topology, Hardware hardware, Traffic traffic, int device, DevicePorts ports) {
        this.topology = topology;
        this.hardware = hardware;
        this.traffic = traffic;
        this.ports = ports;
        Map<Integer, Integer> rowByQueue = new HashMap<>();
        for (Transfer transfer : traffic.transfers()) {
            Collective collective = transfer.plan().collective;
            for (int index = 0; index < collective.demands().size(); index++) {
                LeafDemand demand = collective.demands().get(index);
                if (demand.leaf == device) {
                    int[] rows = Arrays.stream(demand.egressPorts)
                            .map(port -> rowByQueue.computeIfAbsent(
                                    port * Scenario.CLASSES + collective.trafficClass(),
                                    queue -> addRow(port, collective.trafficClass())))
                            .toArray();
                    feeds.put(transfer, new Feed(index, demand, rows));
                }
            }
        }
        counters = new Counters(Kind.VOQ, names.size());
        depthBytes = new double[names.size()];
        starvedNs = new double[names.size()];
    }

    int count() {
        return names.size();
    }

    double[] openWatermarks() {
        watermarks.add(new double[count()]);
        return watermarks.get(watermarks.size() - 1);
    }

    void closeWatermarks(double[] peakBytes) {
        watermarks.remove(peakBytes);
    }

    void update(Interval interval) {
        Arrays.fill(depthBytes, 0);
        ports.forgetQueued();
        for (Interval.Run run : interval.runs()) {
            Feed feed = feeds.get(run.transfer());
            if (feed != null) {
                drain(feed, run);
                if (run.transfer().isActive()) {
                    fill(feed, run.transfer());
                }
            }
        }
    }

    /** Writes a row, and clears the reader's watermark down to the present depth. */
    void write(int row, long timeNs, double[] peakBytes, FrameBuilder frame) {
        String name = names.get(row);
        frame.put(Kind.VOQ, name, timeNs, Metric.DEPTH_BYTES, Math.round(depthBytes[row]))
                .put(Kind.VOQ, name, timeNs, Metric.PEAK_BYTES, Math.round(Math.max(peakBytes[row], depthBytes[row])));
        peakBytes[row] = depthBytes[row];
        counters.write(row, name, timeNs, frame);
    }

    private int addRow(int port, int trafficClass) {
        String egressLeaf = topology.deviceName(topology.leafOf(port));
        names.add(new VoqName(egressLeaf, topology.portName(port), Integer.toString(trafficClass)).toString());
        return names.size() - 1;
    }

    private void drain(Feed feed, Interval.Run run) {
        Plan plan = run.transfer().plan();
        double lowestPace = run.transfer().takeLowestPace(feed.demandIndex);
        if (run.activeNs() == 0) {
            return;
        }
        Backlog worst = backlog(feed, plan, lowestPace);
        for (int voq = 0; voq < feed.rows.length; voq++) {
            int row = feed.rows[voq];
            double bytes = run.progress() * plan.carriedBytes[feed.demandIndex][voq];
            counters.add(Metric.OUT_BYTES, row, bytes);
            counters.add(Metric.CREDIT_BYTES, row, bytes);
            starvedNs[row] = bytes > 0 ? 0 : starvedNs[row];
            for (double[] peakBytes : watermarks) {
                peakBytes[row] = Math.max(peakBytes[row], worst.peakBytes[voq]);
            }
        }
        if (plan.isBlocked() || plan.collective.isOpenLoop()) {
            runWatchdog(feed, worst, run.activeNs());
        }
        double meanPace = lowestPace == 1 ? 1 : Math.min(1, run.progress() * plan.durationNs() / run.activeNs());
        double[] pausedShares = backlog(feed, plan, plan.isBlocked() ? 1 : meanPace).pausedShares;
        for (int sender = 0; sender < pausedShares.length; sender++) {
            ports.pauseHost(feed.demand.senders[sender], pausedShares[sender] * run.activeNs());
        }
    }

    /** A VOQ that gets no credit is deleted again and again, as its hosts send the same bytes anew. */
    private void runWatchdog(Feed feed, Backlog backlog, double activeNs) {
        double[] droppedBytes = new double[feed.rows.length];
        for (int voq = 0; voq < feed.rows.length; voq++) {
            int row = feed.rows[voq];
            if (backlog.isStarved(voq)) {
                double deletes = Math.floor((starvedNs[row] + activeNs) / hardware.watchdogNs());
                starvedNs[row] += activeNs - deletes * hardware.watchdogNs();
                droppedBytes[voq] = deletes * backlog.peakBytes[voq];
                counters.add(Metric.WATCHDOG_DELETES, row, deletes);
                counters.add(Metric.DROPPED_BYTES, row, droppedBytes[voq]);
            }
        }
        double[] bySender = feed.demand.bySender(droppedBytes);
        for (int sender = 0; sender < bySender.length; sender++) {
            ports.addDropped(feed.demand.senders[sender], bySender[sender]);
        }
    }

    private void fill(Feed feed, Transfer transfer) {
        Backlog backlog = backlog(feed, transfer.plan(), transfer.pace());
        double[] depths = new double[feed.rows.length];
        for (int voq = 0; voq < depths.length; voq++) {
            depths[voq] = backlog.depthBytes(voq, transfer.fraction());
            depthBytes[feed.rows[voq]] += depths[voq];
        }
        double[] bySender = feed.demand.bySender(depths);
        for (int sender = 0; sender < bySender.length; sender++) {
            ports.addQueued(feed.demand.senders[sender], bySender[sender]);
        }
    }

    @SuppressWarnings("ReferenceEquality") // A new plan stands for a new condition.
    private Backlog backlog(Feed feed, Plan plan, double pace) {
        Backlog backlog = feed.backlog;
        if (backlog == null || backlog.plan != plan || backlog.pace != pace) {
            backlog = new Backlog(topology, hardware, traffic, plan, feed.demandIndex, pace);
            feed.backlog = backlog;
        }
        return backlog;
    }
}
