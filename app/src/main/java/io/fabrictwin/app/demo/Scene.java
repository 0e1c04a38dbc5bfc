package io.fabrictwin.app.demo;

import io.fabrictwin.analytics.store.StoredRun;
import io.fabrictwin.analytics.store.TimeRange;
import io.fabrictwin.analytics.store.Windowed;
import io.fabrictwin.app.output.Format;
import io.fabrictwin.app.output.Json;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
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
        List<Incident> incidents,
        List<String> notes) {
    private static final Duration RECENT = Duration.ofMinutes(10);

    /** Returns null where the store has no recent window. */
    static @Nullable Scene read(String preset, Duration elapsed, StoredRun run, List<String> notes) {
        long nowNs = System.currentTimeMillis() * 1_000_000;
        TimeRange recent = TimeRange.since(nowNs - RECENT.toNanos());
        Windowed<FabricWindow> fabric = run.latestFabric(recent);
        if (fabric == null) {
            return null;
        }
        Estimate p99 = run.latency(new TimeRange(fabric.endNs() - fabric.windowNs(), fabric.endNs()))
                .quantile(0.99);
        return new Scene(preset, elapsed, fabric, nowNs - fabric.endNs(), p99, run.incidents(recent), notes);
    }

    String clock() {
        return String.format(Locale.ROOT, "%d:%02d", elapsed.toMinutes(), elapsed.toSecondsPart());
    }

    String health() {
        return Json.label(fabric.value().getHealth());
    }

    String coverage() {
        FabricWindow now = fabric.value();
        return now.getDevicesReporting() + " of " + now.getDevicesKnown() + " devices reporting, " + now.getLinksUp()
                + " of " + now.getLinksTotal() + " links up";
    }

    String headroom() {
        FabricWindow now = fabric.value();
        String headroom = Format.estimate(now.getWorstHeadroom(), Format::percent);
        return now.getWorstLeaf().isEmpty() ? headroom : headroom + " at " + now.getWorstLeaf();
    }

    String latency() {
        return Format.estimate(p99Ns, Format::duration);
    }
}
