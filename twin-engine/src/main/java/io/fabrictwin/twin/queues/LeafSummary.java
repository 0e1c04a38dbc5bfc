package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.twin.incidents.Finding;
import io.fabrictwin.twin.senders.Demand;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One leaf's queues in one window.
 *
 * @param traffic null where the leaf itself did not report
 * @param ungrantedBps for each sender that this leaf holds back, what it offers in a burst and is not granted
 * @param leastDrainBps the lowest rate at which any of its ports may drain
 * @param thresholdBytes the highest pause threshold of its senders; NaN where not known
 * @param spanNs the time that its slowest sender's VOQ counters cover, where that is several windows; otherwise 0
 */
public record LeafSummary(
        @Nullable LatencyWindow latency,
        @Nullable Traffic traffic,
        Map<String, Double> ungrantedBps,
        double leastDrainBps,
        double thresholdBytes,
        List<Finding> findings,
        long spanNs) {

    /**
     * A leaf's own totals, as mean rates. What is not known is NaN.
     *
     * @param sentBps into the fabric
     * @param receivedBps from the fabric
     * @param localBps between its own ports
     */
    record Traffic(boolean seesVoqs, Demand up, Demand down, double sentBps, double receivedBps, double localBps) {}

    /** Pause frames tell a slow receiver, and VOQ counters the other causes. */
    List<Finding> spannedFindings() {
        return findings.stream()
                .map(finding -> finding.kind() == IncidentKind.SLOW_RECEIVER ? finding : finding.spanning(spanNs))
                .toList();
    }
}
