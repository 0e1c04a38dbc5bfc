package io.fabrictwin.twin.load;

import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.twin.topology.Topology;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A stretch of a recording in which the jobs and the fabric stayed about the same.
 *
 * @param seconds the time that it stands for, that of any like stretches included
 * @param topology the fabric as it was then
 * @param latencies what the twin inferred for each leaf, over {@code sampledS} seconds
 */
public record Phase(
        double seconds, double sampledS, Topology topology, List<Job> jobs, Map<String, LatencyWindow> latencies) {

    static Phase of(Block block, Topology topology, double seconds, double baseNs) {
        Map<String, LatencyWindow> latencies = new TreeMap<>();
        block.leaves.forEach((name, leaf) -> {
            if (leaf.latency != null) {
                latencies.put(name, leaf.latency.toWindow().build());
            }
        });
        List<Job> jobs = JobFinder.find(block).stream()
                .map(ports -> new JobReader(ports, baseNs).read())
                .toList();
        return new Phase(seconds, seconds, topology, jobs, latencies);
    }

    Phase standingFor(double moreSeconds) {
        return new Phase(seconds + moreSeconds, sampledS, topology, jobs, latencies);
    }
}
