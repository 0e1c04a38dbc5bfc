package io.fabrictwin.operations.parts;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.operations.actions.HandledIncident;
import io.fabrictwin.operations.hosts.HostPorts;
import io.fabrictwin.schemas.incidents.IncidentType;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An incident as it stands, with what it follows from and what follows from it.
 *
 * @param history its changes, oldest first
 */
public record IncidentDetail(
        HandledIncident incident,
        Part.Type subjectKind,
        @Nullable Incident cause,
        List<Incident> consequences,
        List<Change> history) {
    private static final int MOST_VERSIONS = 200;

    /** What the twin said from one time on. */
    public record Change(Instant time, String summary, Impact.Effect effect, boolean ended) {}

    /** Returns null where the run has no such incident. */
    public static @Nullable IncidentDetail read(Store store, Scope scope, HostPorts hosts, String id) {
        StoredRun run = store.run(scope);
        List<Incident> versions = run.incidentVersions(id, MOST_VERSIONS);
        if (versions.isEmpty()) {
            return null;
        }
        Incident incident = versions.get(versions.size() - 1);
        List<Incident> causes = run.incidentVersions(incident.getCause(), 1);
        List<Change> history = new ArrayList<>();
        Incident told = Incident.getDefaultInstance();
        for (Incident version : versions) {
            if (!version.getSummary().equals(told.getSummary())
                    || version.hasEndNs() != told.hasEndNs()
                    || version.getImpact().getEffect() != told.getImpact().getEffect()) {
                history.add(new Change(
                        Instant.ofEpochSecond(0, version.getUpdatedNs()),
                        version.getSummary(),
                        version.getImpact().getEffect(),
                        version.hasEndNs()));
            }
            told = version;
        }
        return new IncidentDetail(
                HandledIncident.list(store, scope, hosts, List.of(titled(incident)))
                        .get(0),
                Part.named(store, scope, hosts, incident.getSubject(), incident.getDetectedNs())
                        .kind(),
                causes.isEmpty() ? null : titled(causes.get(0)),
                run.incidents(TimeRange.since(incident.getStartNs())).stream()
                        .filter(other -> other.getCause().equals(id))
                        .map(IncidentDetail::titled)
                        .toList(),
                history);
    }

    /** An incident that 0.1.0 stored has no title, advice or severity of its own. */
    public static Incident titled(Incident incident) {
        IncidentType type = IncidentType.of(incident.getKind());
        return !incident.getTitle().isEmpty()
                ? incident
                : incident.toBuilder()
                        .setTitle(IncidentType.title(incident))
                        .setAdvice(type.advice())
                        .setSeverity(IncidentType.severity(incident))
                        .build();
    }

    /** Whether an incident names a part, or for a device one of its ports or links. */
    public static boolean concerns(Incident incident, String part) {
        Impact impact = incident.getImpact();
        return Stream.of(
                                List.of(incident.getSubject(), incident.getPeer()),
                                incident.getChildrenList(),
                                impact.getLeavesList(),
                                impact.getPortsList(),
                                impact.getVictimsList(),
                                impact.getTopSendersList())
                        .flatMap(List::stream)
                        .anyMatch(name -> name.equals(part) || name.startsWith(part + "|"))
                || part.startsWith(incident.getSubject() + "|");
    }
}
