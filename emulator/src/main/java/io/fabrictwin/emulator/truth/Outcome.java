package io.fabrictwin.emulator.truth;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a whole run came to.
 *
 * @param completionNs when the last job finished, or the duration where one did not
 * @param cells those that crossed the fabric and arrived; for packet transports, as many as the bytes would fill
 * @param sentBytes what hosts sent, counting what they sent again
 * @param reorderedPackets those that arrived after a later one of their flow
 * @param pausedNs the time that hosts were paused, summed over ports; no part of the latency
 */
public record Outcome(
        long completionNs,
        long cells,
        long cellsLost,
        Latency latency,
        long sentBytes,
        long deliveredBytes,
        long lostBytes,
        long reorderedPackets,
        long pausedNs,
        List<JobOutcome> jobs,
        List<FaultEvent> faults) {

    /**
     * A scripted fault, or an isolation that the hardware chose. Times count from the start of the run.
     *
     * @param endNs null where it outlasted the run
     */
    public record FaultEvent(
            String kind,
            String subject,
            long startNs,
            @Nullable Long endNs) {}
}
