package io.fabrictwin.analytics.store.read;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.schemas.wire.results.Estimate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer of a what-if, kept under a name for dashboards.
 *
 * @param range of the recording that was changed
 * @param changes each as the user would say it
 */
public record StoredScenario(
        String name,
        TimeRange range,
        List<String> changes,
        String verdict,
        String reason,
        Comparison overall,
        List<Comparison> leaves) {

    /**
     * The scenario beside its baseline. What is null or NaN is unknown.
     *
     * @param leaf empty for the whole fabric
     */
    public record Comparison(
            String leaf,
            @Nullable Estimate slowdown,
            @Nullable Estimate baselineP99Ns,
            @Nullable Estimate p99Ns,
            @Nullable Estimate baselineHeadroom,
            @Nullable Estimate headroom,
            double baselineCapacityBps,
            double capacityBps) {}

    public StoredScenario {
        changes = List.copyOf(changes);
        leaves = List.copyOf(leaves);
    }
}
