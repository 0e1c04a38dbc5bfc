package io.fabrictwin.twin.queues;

import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.telemetry.Telemetry;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.schemas.wire.results.LatencyWindow;
import io.fabrictwin.schemas.wire.results.Results;
import io.fabrictwin.twin.RunTotals;
import io.fabrictwin.twin.Twin;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

/** What the twin says of a {@link SteppedFabric} that has run. */
final class Mirrored {
    static final BiPredicate<Kind, Metric> ALL = (kind, metric) -> true;
    static final BiPredicate<Kind, Metric> VOQ_BYTES = (kind, metric) -> kind != Kind.VOQ || metric == Metric.OUT_BYTES;
    static final BiPredicate<Kind, Metric> PORT_BYTES = (kind, metric) -> kind != Kind.VOQ;
    static final BiPredicate<Kind, Metric> LINK_STATE =
            (kind, metric) -> kind != Kind.VOQ && metric.type() != Metric.Type.COUNTER;

    final RunTotals totals = new RunTotals();
    final List<Results> results = new ArrayList<>();

    Mirrored(SteppedFabric fabric, BiPredicate<Kind, Metric> kept) {
        this(fabric.settings(), fabric.telemetry(kept));
    }

    Mirrored(SteppedFabric fabric, Exports box) {
        this(fabric.settings(), fabric.telemetry(box));
    }

    Mirrored(FabricSettings settings, List<Telemetry> telemetry) {
        Twin twin = new Twin(new Scope("test", "test"), settings, totals.andThen(results::add));
        telemetry.forEach(twin::accept);
    }

    /** The fabric's latency in each window that has one. */
    List<LatencyWindow> windows() {
        return results.stream()
                .filter(one -> one.getDevice().isEmpty())
                .flatMap(one -> one.getLatenciesList().stream())
                .toList();
    }

    Estimate latency(double quantile) {
        return totals.latency().quantile(quantile);
    }

    /** The last window's results for a device, or for the fabric where the name is empty. */
    Results last(String device) {
        return results.stream()
                .filter(one -> one.getDevice().equals(device) && one.getLatenciesCount() > 0)
                .reduce((first, second) -> second)
                .orElseThrow();
    }

    List<Incident> congestion() {
        Set<IncidentKind> kinds = Set.of(
                IncidentKind.INCAST,
                IncidentKind.FABRIC_SHORTAGE,
                IncidentKind.SLOW_RECEIVER,
                IncidentKind.CREDIT_STALL);
        return totals.incidents().stream()
                .filter(incident -> kinds.contains(incident.getKind()))
                .toList();
    }
}
