package io.fabrictwin.operations.status;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.PipelineLosses;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.operations.handling.Handlings;
import io.fabrictwin.operations.maintenance.ListedWindow;
import io.fabrictwin.operations.maintenance.MaintenanceWindow;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.LatencyText;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.TargetStatus;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A fabric at one moment.
 *
 * @param health unknown where the data is stale, whatever the last window said
 * @param lastWindow the twin's last word, however old
 * @param latency in that window
 * @param warnings what the pipeline lost or could not take in lately, and wrong clocks
 * @param advice what to do about the gravest fault that nobody has; empty where there is none, or the data is stale
 * @param maintenance the stored windows that are active or planned
 */
public record FabricStatus(
        String fabric,
        String run,
        FabricWindow.Health health,
        String reason,
        Freshness freshness,
        @Nullable FabricWindow lastWindow,
        @Nullable Latency latency,
        List<OpenIncident> openIncidents,
        List<Target> targets,
        List<String> warnings,
        String advice,
        List<ListedWindow> maintenance) {

    /** A target whose collector has said nothing of it for this long before the data's end is no longer listed. */
    private static final long TARGET_MEMORY_NS = Duration.ofHours(1).toNanos();

    private static final long LOSS_MEMORY_NS = Duration.ofDays(1).toNanos();

    /**
     * Quantiles of one window.
     *
     * @param coveredShare of the traffic, that which they are of
     * @param modelError how far the inferred p99 was from the one that devices timed; null where none does
     */
    public record Latency(
            Estimate p50Ns,
            Estimate p99Ns,
            Estimate p999Ns,
            double coveredShare,
            @Nullable Double watermarkAgeS,
            @Nullable Double modelError) {
        static Latency of(LatencyWindow mix) {
            return new Latency(
                    mix.getP50Ns(),
                    mix.getP99Ns(),
                    mix.getP999Ns(),
                    mix.hasCoveredShare() ? mix.getCoveredShare() : 1,
                    mix.hasWatermarkAgeS() ? mix.getWatermarkAgeS() : null,
                    mix.hasModelError() ? mix.getModelError() : null);
        }

        /** The p99 in words. */
        public String describe() {
            return LatencyText.of(p99Ns, coveredShare, watermarkAgeS, modelError);
        }
    }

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
        return of(run, atNs, targets(run, atNs));
    }

    /** For one who asks every few seconds. A large fabric has thousands of targets. */
    public static FabricStatus withoutTargets(StoredRun run, long atNs) {
        return of(run, atNs, List.of());
    }

    public static List<Target> targets(StoredRun run, long atNs) {
        Windowed<FabricWindow> last = run.latestFabric(TimeRange.until(atNs));
        long endNs = last == null ? atNs : last.endNs();
        long windowNs = last == null ? 0 : last.windowNs();
        return run.targets(new TimeRange(endNs - TARGET_MEMORY_NS, atNs)).stream()
                .map(status -> target(status, atNs, windowNs))
                .toList();
    }

    private static FabricStatus of(StoredRun run, long atNs, List<Target> targets) {
        Windowed<FabricWindow> last = run.latestFabric(TimeRange.until(atNs));
        Freshness freshness = Freshness.of(last, atNs);
        Scope scope = run.scope();
        List<String> warnings =
                new ArrayList<>(last == null ? List.of() : last.value().getWarningsList());
        for (PipelineLosses.Loss loss : run.losses(new TimeRange(atNs - LOSS_MEMORY_NS, atNs))) {
            warnings.add("Kafka deleted " + Format.count(loss.records(), "record") + " before the " + loss.reader()
                    + " had read them, noticed at " + Format.time(loss.noticedNs()) + ": raise kafka.retention");
        }
        Instant at = Instant.ofEpochSecond(0, atNs);
        List<ListedWindow> maintenance = ListedWindow.pending(run.maintenance(), at);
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
                    targets,
                    warnings,
                    "",
                    maintenance);
        }
        FabricWindow window = last.value();
        List<Incident> open = run.openIncidents(last.endNs());
        Headline headline = Headline.of(
                window,
                open,
                Handlings.read(run.incidentLog(), open, atNs),
                maintenance.stream()
                        .map(listed -> MaintenanceWindow.of(listed.window()))
                        .toList(),
                at);
        LatencyWindow mix = run.at(last).latency();
        Latency latency = mix == null ? null : Latency.of(mix);
        return new FabricStatus(
                scope.fabric(),
                scope.run(),
                freshness.stale() ? FabricWindow.Health.UNKNOWN : headline.health(),
                freshness.stale() ? freshness.describe() : headline.reason(),
                freshness,
                window,
                latency,
                headline.open(),
                targets,
                warnings,
                freshness.stale() ? "" : headline.advice(),
                maintenance);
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
