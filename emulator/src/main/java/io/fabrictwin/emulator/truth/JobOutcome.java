package io.fabrictwin.emulator.truth;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one job fared.
 *
 * @param completionNs from its start to the end of its last iteration; null where the run ended first
 */
public record JobOutcome(
        String name, int ranks, long iterations, @Nullable Long completionNs, List<Collectives> steps) {

    /**
     * The finished runs of one step, each timed from its first byte to its last.
     *
     * @param meanNs NaN where none finished
     * @param busBandwidthBps as NCCL defines it, in bits a second
     */
    public record Collectives(
            String workload, long sizeBytes, long count, double meanNs, long maxNs, double busBandwidthBps) {}
}
