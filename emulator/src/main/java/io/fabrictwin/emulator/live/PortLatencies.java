package io.fabrictwin.emulator.live;

import io.fabrictwin.emulator.scenario.Hardware;
import io.fabrictwin.emulator.scenario.Scenario;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.schemas.catalogue.BinName;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.telemetry.FrameBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The latency of the packets that leave by a leaf's ports, from whichever leaf: the longest, and a histogram for each class in use. */
final class PortLatencies {
    private static final List<Long> EDGES_NS = LiveFabric.LATENCY_BIN_EDGES_NS;

    final Counters counters;

    private final Topology topology;
    private final Hardware hardware;

    private final int device;
    private final List<Watermarks> readers;
    private final Map<Transfer, List<Inflow>> inflows = new HashMap<>();
    private final List<String> names = new ArrayList<>();

    /** One ingress leaf's VOQs toward this one, and the row of each one's first bin. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Inflow(Backlogs backlogs, int[] voqs, int[] firstBins) {}

    PortLatencies(Topology topology, Hardware hardware, Traffic traffic, int device, List<Watermarks> readers) {
        this.topology = topology;
        this.hardware = hardware;

        this.device = device;
        this.readers = readers;
        Map<Integer, Integer> firstBinByQueue = new HashMap<>();
        for (Transfer transfer : traffic.transfers()) {
            Collective collective = transfer.plan().collective;
            for (int index = 0; index < collective.demands().size(); index++) {
                int[] egressPorts = collective.demands().get(index).egressPorts;
                int[] voqs = IntStream.range(0, egressPorts.length)
                        .filter(voq -> topology.leafOf(egressPorts[voq]) == device)
                        .toArray();
                int[] firstBins = Arrays.stream(voqs)
                        .map(voq -> firstBinByQueue.computeIfAbsent(
                                egressPorts[voq] * Scenario.CLASSES + collective.trafficClass(),
                                queue -> addBins(egressPorts[voq], collective.trafficClass())))
                        .toArray();
                if (voqs.length > 0) {
                    inflows.computeIfAbsent(transfer, unused -> new ArrayList<>())
                            .add(new Inflow(new Backlogs(topology, hardware, traffic, index), voqs, firstBins));
                }
            }
        }
        counters = new Counters(Kind.BIN, names.size());
    }

    void update(Interval interval) {
        for (Interval.Run run : interval.runs()) {
            if (run.progress() > 0) {
                inflows.getOrDefault(run.transfer(), List.of()).forEach(inflow -> count(inflow, run));
            }
        }
    }

    void write(long timeNs, Watermarks peaks, FrameBuilder frame) {
        for (int row = 0; row < peaks.latencyNs.length; row++) {
            frame.put(
                    Kind.PORT,
                    topology.portName(topology.firstPort(device) + row),
                    timeNs,
                    Metric.PEAK_LATENCY_NS,
                    Watermarks.take(peaks.latencyNs, row, 0));
        }
        for (int row = 0; row < names.size(); row++) {
            counters.write(row, names.get(row), timeNs, frame);
        }
    }

    private void count(Inflow inflow, Interval.Run run) {
        Plan plan = run.transfer().plan();
        int demandIndex = inflow.backlogs().demandIndex;
        LeafDemand demand = plan.collective.demands().get(demandIndex);
        Backlog backlog = inflow.backlogs().at(plan, run.meanPace());
        for (int i = 0; i < inflow.voqs().length; i++) {
            int voq = inflow.voqs()[i];
            int port = demand.egressPorts[voq];
            double packets = run.progress() * plan.carriedBytes[demandIndex][voq] / hardware.packetBytes();
            if (packets == 0) {
                continue;
            }
            double pathNs = hardware.pathDelayNs(plan.linksBetween(demand.leaf, device))
                    + hardware.packetBytes() / Bundles.bytesPerNs(topology.portSpeedBps(port));
            double below = 0;
            for (int bin = 0; bin < EDGES_NS.size(); bin++) {
                double within = backlog.shareWaitingAtMost(voq, EDGES_NS.get(bin) - pathNs);
                counters.add(Metric.PACKETS, inflow.firstBins()[i] + bin, packets * (within - below));
                below = within;
            }
            for (Watermarks reader : readers) {
                Watermarks.raise(
                        reader.latencyNs, port - topology.firstPort(device), pathNs + backlog.longestWaitNs(voq));
            }
        }
    }

    private int addBins(int port, int trafficClass) {
        EDGES_NS.forEach(edgeNs ->
                names.add(new BinName(topology.portName(port), Integer.toString(trafficClass), edgeNs).toString()));
        return names.size() - EDGES_NS.size();
    }
}
