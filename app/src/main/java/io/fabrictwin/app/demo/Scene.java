package io.fabrictwin.app.demo;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.analytics.store.read.Windowed;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.LatencyText;
import io.fabrictwin.operations.status.Freshness;
import io.fabrictwin.schemas.results.LatencyMix;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.PortWindow;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The fabric at one moment of the demo, as read from the store.
 *
 * @param ageNs how long ago the window ended
 * @param notes lines for the viewer, such as the console's address
 */
record Scene(
        String preset,
        Duration elapsed,
        Windowed<FabricWindow> fabric,
        long ageNs,
        Estimate p99Ns,
        double coveredShare,
        @Nullable PortWindow slowestPort,
        List<Incident> incidents,
        List<String> notes) {
    private static final Duration RECENT = Duration.ofMinutes(10);

    /** Returns null where the store has no window yet. */
    static @Nullable Scene read(String preset, Duration elapsed, StoredRun run, List<String> notes) {
        long nowNs = System.currentTimeMillis() * 1_000_000;
        TimeRange recent = TimeRange.since(nowNs - RECENT.toNanos());
        Windowed<FabricWindow> fabric = run.latestFabric(TimeRange.ALL);
        if (fabric == null) {
            return null;
        }
        LatencyMix mix = run.latency(new TimeRange(fabric.endNs() - fabric.windowNs(), fabric.endNs()));
        return new Scene(
                preset,
                elapsed,
                fabric,
                nowNs - fabric.endNs(),
                mix.quantile(0.99),
                mix.coveredShare(),
                run.slowestPort(fabric),
                run.incidents(recent),
                notes);
    }

    String clock() {
        return String.format(Locale.ROOT, "%d:%02d", elapsed.toMinutes(), elapsed.toSecondsPart());
    }

    /** Unknown where the data is stale, whatever its last window said. */
    FabricWindow.Health health() {
        return isStale() ? FabricWindow.Health.UNKNOWN : fabric.value().getHealth();
    }

    boolean isStale() {
        return Freshness.of(fabric, fabric.endNs() + ageNs).stale();
    }

    String age() {
        return Format.duration((double) Math.max(0, ageNs));
    }

    String coverage() {
        FabricWindow now = fabric.value();
        return now.getDevicesReporting() + " of " + now.getDevicesKnown() + " devices reporting, " + now.getLinksUp()
                + " of " + now.getLinksTotal() + " links up";
    }

    String latency() {
        return LatencyText.of(p99Ns, coveredShare);
    }

    /** One slow host among a thousand has too few packets to move the fabric's p99. Empty where no port has a value. */
    String highestPortLatency() {
        return slowestPort == null
                ? ""
                : "highest port p99 " + Format.duration(slowestPort.getP99Ns().getValue()) + " at "
                        + slowestPort.getDevice() + "|" + slowestPort.getPort();
    }

    String headroom() {
        FabricWindow now = fabric.value();
        String headroom = Format.estimate(now.getWorstHeadroom(), Format::percent);
        return now.getWorstLeaf().isEmpty() ? headroom : headroom + " at " + now.getWorstLeaf();
    }
}
