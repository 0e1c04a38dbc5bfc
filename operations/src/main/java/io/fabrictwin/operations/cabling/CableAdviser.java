package io.fabrictwin.operations.cabling;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.fabric.PlannedCable;
import io.fabrictwin.schemas.incidents.IncidentType;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.twin.optics.Repair;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Advises on a run's incidents. It reads the fabric's cables again only for an incident that is newer than its last reading. */
public final class CableAdviser {
    private final StoredRun run;
    private final List<PlannedCable> plan;
    private @Nullable CableLocations locations;
    private long readNs;

    public CableAdviser(StoredRun run, List<PlannedCable> plan) {
        this.run = run;
        this.plan = plan;
    }

    public synchronized CableAdvice advise(Incident incident) {
        Endpoint end = Endpoint.parse(incident.getSubject());
        if (end == null) {
            return CableAdvice.NONE;
        }
        if (locations == null || incident.getUpdatedNs() > readNs) {
            WiringSnapshot latest = WiringSnapshot.orEmpty(run, TimeRange.ALL.toNs());
            locations = new CableLocations(latest, plan);
            readNs = ChronoUnit.NANOS.between(Instant.EPOCH, latest.time());
        }
        CableLocation location = locations.locate(end);
        CableLocation.End far = location.far();
        boolean hasLight = Stream.of(locations.optic(end), far == null ? null : locations.optic(far.end()))
                .anyMatch(optic -> optic != null && optic.hasRxDbm());
        Repair repair = hasLight
                        && !incident.hasEndNs()
                        && IncidentType.of(incident.getKind()).isOfLink()
                ? locations.repair(end)
                : null;
        return new CableAdvice(
                location.addsToNames() ? location : null,
                repair == null
                        ? null
                        : repair.describe(location.end(repair.at()).describe()));
    }
}
