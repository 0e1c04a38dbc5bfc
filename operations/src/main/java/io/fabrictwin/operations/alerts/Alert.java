package io.fabrictwin.operations.alerts;

import io.fabrictwin.analytics.store.AlertLog.Delivery;
import io.fabrictwin.schemas.incidents.Diagnosis;
import io.fabrictwin.schemas.incidents.IncidentType;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * One alert, in Alertmanager's terms. Its labels are its identity, so they hold no reading.
 *
 * @param endsAt when it ended; while it fires, when a receiver may forget it unless it is sent again
 */
record Alert(
        SortedMap<String, String> labels,
        SortedMap<String, String> annotations,
        Instant startsAt,
        Instant endsAt,
        boolean firing) {

    /** The annotation that links to the incident's page. */
    static final String URL = "url";

    /** Long, so that a pipeline that dies does not make its open incidents look resolved. */
    private static final Duration INCIDENT_LIFE = Duration.ofDays(1);

    private static final Duration HEARTBEAT_LIFE = Duration.ofMinutes(2);
    private static final int NAMES_SHOWN = 8;

    static Alert heartbeat(String fabric, Instant now) {
        return new Alert(
                new TreeMap<>(Map.of("alertname", "FabricTwinHeartbeat", "fabric", fabric, "severity", "none")),
                new TreeMap<>(Map.of("summary", "Fabric Twin is storing fresh results. Page when this alert stops.")),
                now,
                now.plus(HEARTBEAT_LIFE),
                true);
    }

    Alert annotated(String name, String text) {
        SortedMap<String, String> more = new TreeMap<>(annotations);
        if (!text.isEmpty()) {
            more.put(name, text);
        }
        return new Alert(labels, more, startsAt, endsAt, firing);
    }

    /** Its labels are those that it was first told with, and its annotations say how the fault stands now. */
    static Alert of(String fabric, Diagnosis fault, Delivery told, Instant now) {
        Incident lead = fault.lead();
        Instant start = Instant.ofEpochSecond(0, fault.incidents().get(0).getStartNs());
        Instant ended = fault.isOpen()
                ? now
                : Instant.ofEpochSecond(
                        0,
                        fault.incidents().stream()
                                .mapToLong(Incident::getEndNs)
                                .max()
                                .orElseThrow());
        Instant endsAt = told.firing() ? now.plus(INCIDENT_LIFE) : ended.isAfter(now) ? now : ended;
        return new Alert(
                new TreeMap<>(Map.of(
                        "alertname",
                        "FabricIncident",
                        "fabric",
                        fabric,
                        "incident",
                        fault.id(),
                        "kind",
                        told.kind(),
                        "subject",
                        told.subject().isEmpty() ? lead.getSubject() : told.subject(),
                        "severity",
                        told.severity())),
                new TreeMap<>(Map.of(
                        "title",
                        IncidentType.title(lead),
                        "summary",
                        lead.getSummary(),
                        "description",
                        String.join("\n", lead.getEvidenceList()),
                        "impact",
                        describe(lead.getImpact()),
                        "advice",
                        IncidentType.of(lead.getKind()).advice())),
                start.isAfter(endsAt) ? endsAt : start,
                endsAt,
                told.firing());
    }

    private static String describe(Impact impact) {
        List<String> parts = new ArrayList<>();
        parts.add(
                switch (impact.getEffect()) {
                    case ABSORBED -> "absorbed";
                    case SLOWED -> "traffic slowed";
                    default -> "effect on traffic unknown";
                });
        if (impact.getCapacityLostBps() > 0) {
            parts.add(String.format(Locale.ROOT, "%,.0f Gb/s of capacity lost", impact.getCapacityLostBps() / 1e9));
        }
        List<String> leaves = impact.getLeavesList();
        if (!leaves.isEmpty()) {
            parts.add("leaves " + String.join(", ", leaves.subList(0, Math.min(leaves.size(), NAMES_SHOWN)))
                    + (leaves.size() > NAMES_SHOWN ? " and " + (leaves.size() - NAMES_SHOWN) + " more" : ""));
        }
        return String.join("; ", parts);
    }
}
