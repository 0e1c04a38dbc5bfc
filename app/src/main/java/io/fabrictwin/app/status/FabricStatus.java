package io.fabrictwin.app.status;

import io.fabrictwin.analytics.store.StoredRun;
import io.fabrictwin.analytics.store.TimeRange;
import io.fabrictwin.analytics.store.Windowed;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A fabric at one moment.
 *
 * @param health unknown where the data is stale, whatever the last window said
 * @param lastWindow the twin's last word, however old
 * @param latency in that window
 */
public record FabricStatus(
        String fabric,
        String run,
        FabricWindow.Health health,
        String reason,
        Freshness freshness,
        @Nullable FabricWindow lastWindow,
        @Nullable Latency latency,
        List<Incident> openIncidents,
        List<Target> targets) {

    /** A target whose collector has said nothing of it for this long before the data's end is no longer listed. */
    private static final long TARGET_MEMORY_NS = Duration.ofHours(1).toNanos();

    /** Quantiles of one window. */
    public record Latency(Estimate p50Ns, Estimate p99Ns, Estimate p999Ns) {}

    /**
     * Collection from one target.
     *
     * @param connected null, as is {@code synced}, where its collector has stopped reporting
     * @param unmappedShare of the values that it sent
     */
    public record Target(
            String device,
            String protocol,
            String collector,
            @Nullable Boolean connected,
            @Nullable Boolean synced,
            @Nullable Double dataAgeS,
            @Nullable Double clockSkewS,
            @Nullable Double unmappedShare,
            long badValues,
            long droppedFrames,
            String lastError) {}

    public static FabricStatus of(StoredRun run, long atNs) {
        Windowed<FabricWindow> last = run.latestFabric(TimeRange.until(atNs));
        Freshness freshness = Freshness.of(last, atNs);
        long endNs = last == null ? atNs : last.endNs();
        long windowNs = last == null ? 0 : last.windowNs();
        List<Target> targets = run.targets(new TimeRange(endNs - TARGET_MEMORY_NS, atNs)).stream()
                .map(status -> target(status, atNs, windowNs))
                .toList();
        Scope scope = run.scope();
        if (last == null) {
            return new FabricStatus(
                    scope.fabric(),
                    scope.run(),
                    FabricWindow.Health.UNKNOWN,
                    freshness.describe(),
                    freshness,
                    null,
                    null,
                    List.of(),
                    targets);
        }
        FabricWindow window = last.value();
        Latency latency = run.latencies(last).stream()
                .map(Windowed::value)
                .filter(mix -> mix.getDevice().isEmpty())
                .map(mix -> new Latency(mix.getP50Ns(), mix.getP99Ns(), mix.getP999Ns()))
                .findAny()
                .orElse(null);
        return new FabricStatus(
                scope.fabric(),
                scope.run(),
                freshness.stale() ? FabricWindow.Health.UNKNOWN : window.getHealth(),
                freshness.stale() ? freshness.describe() : window.getReason(),
                freshness,
                window,
                latency,
                run.openIncidents(endNs),
                targets);
    }

    private static Target target(TargetStatus status, long atNs, long windowNs) {
        boolean known = !Freshness.isStale(atNs - status.arrivalNs(), windowNs);
        TargetStatus.Counts counts = status.counts();
        long values = counts.mappedValues() + counts.unmappedValues() + counts.badValues();
        return new Target(
                status.device(),
                status.protocol(),
                status.collector(),
                known ? status.state() != TargetStatus.State.DISCONNECTED : null,
                known ? status.state() == TargetStatus.State.SYNCED : null,
                status.lastDataNs() == null ? null : (atNs - status.lastDataNs()) / 1e9,
                status.clockSkewNs() == null ? null : status.clockSkewNs() / 1e9,
                values == 0 ? null : (double) counts.unmappedValues() / values,
                counts.badValues(),
                counts.droppedFrames(),
                status.lastError());
    }
}
