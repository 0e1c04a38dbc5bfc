package io.fabrictwin.twin.load;

import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.twin.latency.PathDelay;
import io.fabrictwin.twin.topology.Topology;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A stretch of a recording in which the jobs and the fabric stayed about the same.
 *
 * @param seconds the time that it stands for, that of any like stretches included
 * @param topology the fabric as it was then
 * @param latencies what the twin inferred for each leaf, over {@code sampledS} seconds
 * @param onwardBps what each element sent to other elements, where its links count that
 */
public record Phase(
        double seconds,
        double sampledS,
        Topology topology,
        List<Job> jobs,
        Map<String, LatencyWindow> latencies,
        Map<String, Double> onwardBps) {

    static Phase of(Block block, Topology topology, double seconds, FabricSettings settings) {
        Map<String, LatencyWindow> latencies = new TreeMap<>();
        block.leaves.forEach((name, leaf) -> {
            if (leaf.latency != null) {
                latencies.put(name, leaf.latency.toWindow().build());
            }
        });
        double bytesPerCell = LinkTraffic.bytesPerCell(block, settings);
        List<Job> jobs = JobFinder.find(block).stream()
                .map(ports -> new JobReader(ports, PathDelay.baseNs(settings), bytesPerCell).read())
                .toList();
        Trace everyWindow = new Trace(block.capacity);
        IntStream.range(0, block.windows).forEach(window -> everyWindow.set(window, 1));
        Map<String, Double> onwardBps = new TreeMap<>();
        block.onward.forEach((element, links) -> onwardBps.put(element, links.outBps(everyWindow, bytesPerCell)));
        return new Phase(seconds, seconds, topology, jobs, latencies, onwardBps);
    }

    Phase standingFor(double moreSeconds) {
        return new Phase(seconds + moreSeconds, sampledS, topology, jobs, latencies, onwardBps);
    }
}
