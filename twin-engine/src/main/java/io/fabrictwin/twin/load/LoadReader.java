package io.fabrictwin.twin.load;

import io.fabrictwin.schemas.catalogue.Role;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.fabric.Transport;
import io.fabrictwin.schemas.fabric.Wiring;
import io.fabrictwin.schemas.results.LatencyMix;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.wire.results.PortWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.Twin;
import io.fabrictwin.twin.topology.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Cuts the twin's results into blocks, wherever one is full or the fabric changes, and keeps their phases. */
final class LoadReader {
    private static final int BLOCK_WINDOWS = 32;
    private static final int LEAST_BLOCK_WINDOWS = 8;

    /** Blocks get shorter on a fabric with so many VOQs that one would hold more readings than this. */
    private static final int MOST_BLOCK_READINGS = 4_000_000;

    /** Fewer samples than this say too little of a job. */
    private static final int LEAST_SAMPLES = 3;

    private static final double LEAST_COVERAGE = 0.8;
    private static final double MOST_BLUR = 0.1;
    private static final int NAMED_DEVICES = 3;

    private final FabricSettings settings;
    private final Twin twin;
    private final Phases phases = new Phases();
    private final LatencyMix latency = new LatencyMix();
    private final List<Results> pending = new ArrayList<>();
    private final Map<String, Double> countedS = new HashMap<>();

    private final Map<String, Double> demandsBps = new TreeMap<>();
    private Block block = new Block(BLOCK_WINDOWS);
    private Topology topology = Topology.EMPTY;
    private double blockS;
    private boolean settling;
    private long startNs;
    private long endNs;
    private double firstWindowS;

    LoadReader(FabricSettings settings, Map<String, String> hostByPort) {
        this.settings = settings;
        twin = new Twin(new Scope("what-if", "what-if"), settings, pending::add);
        twin.setHosts(hostByPort);
    }

    void accept(Telemetry record) {
        twin.accept(record);
        if (!pending.isEmpty() && pending.get(pending.size() - 1).getDevice().isEmpty()) {
            // Stable, so each window ends with the fabric's own results, and a leaf's ports come before its links.
            pending.sort(Comparator.comparingLong(Results::getWindowEndNs)
                    .thenComparing(results -> results.getPortsCount() == 0));
            follow(twin.topology());
            pending.forEach(this::add);
            pending.clear();
        }
    }

    RecordedLoad finish() {
        closeBlock();
        double spanS = (endNs - startNs) / 1e9 - 2 * firstWindowS;
        DoubleSummaryStatistics coverage = topology.wiring().withRole(Role.LEAF).stream()
                .filter(leaf ->
                        countedS.containsKey(leaf.name()) || topology.capacity().uplinkBps(leaf.name()) > 0)
                .mapToDouble(
                        leaf -> Math.min(1, countedS.getOrDefault(leaf.name(), 0.0) / Math.max(spanS, firstWindowS)))
                .summaryStatistics();
        return new RecordedLoad(
                settings,
                startNs,
                endNs,
                topology,
                phases.all(),
                demandsBps,
                latency.toWindow().build(),
                coverage.getAverage(),
                doubts(coverage));
    }

    /** The window in which a link came or went belongs to neither fabric, and is left out. */
    private void follow(Topology now) {
        if (!now.equals(topology) && !now.live().cables().equals(topology.live().cables())) {
            settling = block.windows > 0
                    && now.wiring().cables().size()
                            == topology.wiring().cables().size();
            closeBlock();
        }
        topology = now;
    }

    private void add(Results results) {
        if (!results.getDevice().isEmpty()) {
            results.getPortsList().stream()
                    .filter(PortWindow::hasIntervalS)
                    .findFirst()
                    .ifPresent(port -> countedS.merge(results.getDevice(), port.getIntervalS(), Double::sum));
            if (!settling) {
                block.add(results);
            }
            return;
        }
        if (endNs == 0) {
            startNs = results.getWindowEndNs() - results.getWindowNs();
            firstWindowS = results.getWindowNs() / 1e9;
        }
        endNs = results.getWindowEndNs();
        results.getLatenciesList().forEach(latency::add);
        results.getDevicesList().stream()
                .filter(leaf -> leaf.getDemandBps().getValue() > 0)
                .forEach(leaf ->
                        demandsBps.put(leaf.getDevice(), leaf.getDemandBps().getValue()));
        if (!settling) {
            blockS += results.getWindowNs() / 1e9;
            if (++block.windows == block.capacity) {
                closeBlock();
            }
        }
        settling = false;
    }

    private void closeBlock() {
        boolean enough = block.leaves.values().stream()
                .anyMatch(leaf -> IntStream.range(0, block.windows)
                                .filter(at -> leaf.seconds.at(at) > 0)
                                .count()
                        >= LEAST_SAMPLES);
        if (enough) {
            block.close(phases.all().isEmpty());
            phases.add(Phase.of(block, topology, blockS, settings));
        }
        int affordable = MOST_BLOCK_READINGS / Math.max(1, block.voqCount());
        block = new Block(Math.max(LEAST_BLOCK_WINDOWS, Math.min(BLOCK_WINDOWS, affordable)));
        blockS = 0;
    }

    private List<String> doubts(DoubleSummaryStatistics coverage) {
        List<String> doubts = new ArrayList<>();
        if (countedS.isEmpty()) {
            doubts.add("the recording has no byte counters of ports, or only one sample of them");
        } else if (phases.all().isEmpty()) {
            doubts.add("the recording shows no job: it is idle, lacks the ports' speeds, or has fewer than "
                    + LEAST_SAMPLES + " samples in a row");
        } else if (coverage.getAverage() < LEAST_COVERAGE) {
            doubts.add("byte counters cover only " + Math.round(100 * coverage.getAverage()) + "% of the leaves' time");
        } else if (coverage.getMin() < LEAST_COVERAGE / 2) {
            doubts.add("byte counters cover only " + Math.round(100 * coverage.getMin()) + "% of one leaf's time");
        }
        List<String> unseen = topology.wiring().withRole(Role.LEAF).stream()
                .map(Wiring.Device::name)
                .filter(leaf ->
                        !topology.isReporting(leaf) && topology.capacity().uplinkBps(leaf) > 0)
                .toList();
        if (!unseen.isEmpty()) {
            doubts.add("at the end of the recording there is no telemetry from "
                    + String.join(", ", unseen.subList(0, Math.min(NAMED_DEVICES, unseen.size())))
                    + (unseen.size() > NAMED_DEVICES
                            ? " and " + (unseen.size() - NAMED_DEVICES) + " more leaves"
                            : ""));
        }
        if (topology.wiring().cables().isEmpty()) {
            doubts.add("no fabric link names its peer");
        } else if (topology.live().cables().stream().anyMatch(cable -> cable.speedBps() == 0)) {
            doubts.add("some fabric links do not report their speed");
        }
        if (settings.transport() != Transport.SCHEDULED) {
            doubts.add(RecordedLoad.NOT_SCHEDULED);
        }
        if (phases.blur() > MOST_BLUR) {
            doubts.add("the load changes too often for all of it to be replayed; ask about a shorter range");
        }
        return doubts;
    }
}
