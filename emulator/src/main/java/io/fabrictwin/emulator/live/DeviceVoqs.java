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

/** The VOQs of a leaf that some job uses. The others are never reported. */
final class DeviceVoqs {
    final Counters counters;

    private final Topology topology;
    private final Hardware hardware;

    private final DevicePorts ports;
    private final Map<Transfer, Route> routes = new HashMap<>();
    private final List<String> names = new ArrayList<>();
    private final double[] depthBytes;
    private final double[] starvedNs;
    private final List<Watermarks> readers;

    /** One transfer's way into these VOQs. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Route(LeafDemand demand, int[] rows, Backlogs backlogs) {}

    DeviceVoqs(
            Topology topology,
            Hardware hardware,
            Traffic traffic,
            int device,
            DevicePorts ports,
            List<Watermarks> readers) {
        this.readers = readers;
        this.topology = topology;
        this.hardware = hardware;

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
                    routes.put(transfer, new Route(demand, rows, new Backlogs(topology, hardware, traffic, index)));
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

    void update(Interval interval) {
        Arrays.fill(depthBytes, 0);
        ports.forgetQueued();
        for (Interval.Run run : interval.runs()) {
            Route route = routes.get(run.transfer());
            if (route != null) {
                drain(route, run);
                if (run.transfer().isActive()) {
                    fill(route, run.transfer());
                }
            }
        }
    }

    /** Writes a row, and clears the reader's watermark down to the present depth. */
    void write(int row, long timeNs, Watermarks peaks, FrameBuilder frame) {
        String name = names.get(row);
        frame.put(Kind.VOQ, name, timeNs, Metric.DEPTH_BYTES, Math.round(depthBytes[row]))
                .put(Kind.VOQ, name, timeNs, Metric.PEAK_BYTES, Watermarks.take(peaks.voqBytes, row, depthBytes[row]));
        if (row < peaks.voqWaitNs.length) {
            long waitNs = Watermarks.take(peaks.voqWaitNs, row, 0);
            frame.put(Kind.VOQ, name, timeNs, Metric.WAIT_AT_LEAST_NS, waitNs)
                    .put(Kind.VOQ, name, timeNs, Metric.WAIT_AT_MOST_NS, waitNs);
        }
        counters.write(row, name, timeNs, frame);
    }

    private int addRow(int port, int trafficClass) {
        String egressLeaf = topology.deviceName(topology.leafOf(port));
        names.add(new VoqName(egressLeaf, topology.portName(port), Integer.toString(trafficClass)).toString());
        return names.size() - 1;
    }

    private void drain(Route route, Interval.Run run) {
        Plan plan = run.transfer().plan();
        double lowestPace = run.transfer().takeLowestPace(route.backlogs.demandIndex);
        if (run.activeNs() == 0) {
            return;
        }
        Backlog worst = route.backlogs.at(plan, lowestPace);
        for (int voq = 0; voq < route.rows.length; voq++) {
            int row = route.rows[voq];
            double bytes = run.progress() * plan.carriedBytes[route.backlogs.demandIndex][voq];
            counters.add(Metric.OUT_BYTES, row, bytes);
            counters.add(Metric.CREDIT_BYTES, row, bytes);
            starvedNs[row] = bytes > 0 ? 0 : starvedNs[row];
        }
        readers.forEach(reader -> raise(reader, route, worst));
        if (plan.isBlocked() || plan.collective.isOpenLoop()) {
            runWatchdog(route, worst, run.activeNs());
        }

        double[] pausedShares = route.backlogs.at(plan, lowestPace == 1 ? 1 : run.meanPace()).pausedShares;
        for (int sender = 0; sender < pausedShares.length; sender++) {
            ports.pauseHost(route.demand.senders[sender], pausedShares[sender] * run.activeNs());
        }
    }

    /** A VOQ that gets no credit is deleted again and again, as its hosts send the same bytes anew. */
    private void runWatchdog(Route route, Backlog backlog, double activeNs) {
        double[] droppedBytes = new double[route.rows.length];
        for (int voq = 0; voq < route.rows.length; voq++) {
            int row = route.rows[voq];
            if (backlog.isStarved(voq)) {
                double deletes = Math.floor((starvedNs[row] + activeNs) / hardware.watchdogNs());
                starvedNs[row] += activeNs - deletes * hardware.watchdogNs();
                droppedBytes[voq] = deletes * backlog.peakBytes[voq];
                counters.add(Metric.WATCHDOG_DELETES, row, deletes);
                counters.add(Metric.DROPPED_BYTES, row, droppedBytes[voq]);
            }
        }
        double[] bySender = route.demand.bySender(droppedBytes);
        for (int sender = 0; sender < bySender.length; sender++) {
            ports.addDropped(route.demand.senders[sender], bySender[sender]);
        }
    }

    private void fill(Route route, Transfer transfer) {
        Backlog backlog = route.backlogs.at(transfer.plan(), transfer.pace());
        double[] depths = new double[route.rows.length];
        for (int voq = 0; voq < depths.length; voq++) {
            depths[voq] = backlog.depthBytes(voq, transfer.fraction());
            depthBytes[route.rows[voq]] += depths[voq];
        }
        double[] bySender = route.demand.bySender(depths);
        for (int sender = 0; sender < bySender.length; sender++) {
            ports.addQueued(route.demand.senders[sender], bySender[sender]);
        }
    }

    /** A queued packet is charged to its ingress port as well as to its VOQ. */
    private void raise(Watermarks reader, Route route, Backlog worst) {
        for (int voq = 0; voq < route.rows.length; voq++) {
            Watermarks.raise(reader.voqBytes, route.rows[voq], worst.peakBytes[voq]);
            if (reader.voqWaitNs.length > 0 && worst.peakBytes[voq] > 0) {
                Watermarks.raise(
                        reader.voqWaitNs,
                        route.rows[voq],
                        worst.isStarved(voq) ? hardware.watchdogNs() : worst.longestWaitNs(voq));
            }
        }
        double[] bySender = route.demand.bySender(worst.peakBytes);
        for (int sender = 0; sender < bySender.length; sender++) {
            Watermarks.raise(reader.ingressBytes, ports.row(route.demand.senders[sender]), bySender[sender]);
        }
    }
}
