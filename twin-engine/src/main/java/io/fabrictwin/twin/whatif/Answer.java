package io.fabrictwin.twin.whatif;

import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.wire.results.Basis;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import java.time.Instant;
import java.util.List;

/**
 * What a change would do to the recorded load.
 *
 * @param slowdown how many times longer the worst-hit job's collectives take than they did in the recording
 * @param iterationSlowdown the same of its whole iterations, compute included
 * @param iterationNs the time from one of its bursts to the next
 * @param baseline the same figures in the recording
 * @param worstLeaves those with the least headroom left, worst first
 * @param jobs worst hit first
 * @param nextFailures the worst element and the worst cable to lose on top of the change
 * @param alreadyDown what is down at the end of the recording, and is counted unless the change restores it
 * @param doubts why the data cannot support {@code safe}
 * @param notes what else the reader should know
 */
public record Answer(
        Verdict verdict,
        String reason,
        Changes changes,
        Estimate slowdown,
        Estimate iterationSlowdown,
        Estimate iterationNs,
        Latency latency,
        Baseline baseline,
        List<Leaf> worstLeaves,
        List<Job> jobs,
        boolean survivesOneMore,
        List<Failure> nextFailures,
        List<String> alreadyDown,
        List<String> doubts,
        List<String> notes,
        Data data) {

    /** Over all packets. */
    public record Latency(Estimate p50Ns, Estimate p99Ns, Estimate p999Ns) {
        static Latency of(LatencyWindow window, Basis basis) {
            return new Latency(
                    window.getP50Ns().toBuilder().setBasis(basis).build(),
                    window.getP99Ns().toBuilder().setBasis(basis).build(),
                    window.getP999Ns().toBuilder().setBasis(basis).build());
        }
    }

    /** The recording as it was. */
    public record Baseline(Estimate iterationNs, Latency latency) {}

    /** A leaf now and after the change. Headroom is capacity over demand during bursts, less one. */
    public record Leaf(
            String leaf, double baselineCapacityBps, double capacityBps, double baselineHeadroom, double headroom) {}

    /** Ports that talk to each other. */
    public record Job(String name, Verdict verdict, Estimate slowdown, List<String> leaves, List<Endpoint> ports) {
        public static Job of(List<Endpoint> ports, Verdict verdict, Estimate slowdown) {
            return new Job(
                    "job at " + ports.get(0),
                    verdict,
                    slowdown,
                    ports.stream().map(Endpoint::device).distinct().toList(),
                    ports);
        }
    }

    /**
     * The loss of one part.
     *
     * @param part an element, or one end of a cable
     * @param peer the cable's other end; empty for an element
     * @param headroom what the worst leaf has left
     */
    public record Failure(
            String part, String peer, Verdict verdict, Estimate slowdown, String worstLeaf, double headroom) {}

    /** The recording's extent. {@code coverage} is the share of the leaves' time that has byte counters. */
    public record Data(Instant from, Instant to, double coverage) {}
}
