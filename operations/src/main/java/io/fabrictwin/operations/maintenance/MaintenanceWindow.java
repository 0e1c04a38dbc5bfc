package io.fabrictwin.operations.maintenance;

import io.fabrictwin.analytics.store.actions.StoredWindow;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.incidents.Diagnosis;
import io.fabrictwin.schemas.incidents.IncidentType;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Set;

/**
 * A time in which some parts are expected to fail. Their incidents are stored as ever, and not sent.
 *
 * @param parts devices, boxes, hosts, ports and link ends
 */
public record MaintenanceWindow(List<String> parts, Instant from, Instant until) {
    private static final Set<IncidentKind> CONSEQUENCES =
            Set.of(IncidentKind.REDUNDANCY_LOST, IncidentKind.FABRIC_SHORTAGE, IncidentKind.BACKPRESSURE);

    public MaintenanceWindow(String device, Instant from, Instant until) {
        this(List.of(device), from, until);
    }

    public static MaintenanceWindow of(StoredWindow stored) {
        return new MaintenanceWindow(stored.covers(), stored.from(), stored.end());
    }

    /** Those of a maintenance file. */
    public static List<MaintenanceWindow> readAll(YamlSection parent) {
        return parent.sections("maintenance").stream()
                .map(MaintenanceWindow::read)
                .toList();
    }

    private static MaintenanceWindow read(YamlSection section) {
        // These two are for the people who read the file.
        section.optionalText("author");
        section.optionalText("reason");
        MaintenanceWindow window = new MaintenanceWindow(
                section.text("device"),
                section.value("from", MaintenanceWindow::instant),
                section.value("until", MaintenanceWindow::instant));
        if (!window.until.isAfter(window.from)) {
            throw section.error("until", "must be later than 'from'");
        }
        return window;
    }

    /** Whether all of a fault was planned. The redundancy that maintenance takes away is planned with it, until the window ends. */
    public static boolean cover(List<MaintenanceWindow> windows, Diagnosis fault, Instant now) {
        boolean active = windows.stream()
                .anyMatch(window ->
                        now.isBefore(window.until) && fault.incidents().stream().anyMatch(window::began));
        List<Incident> own = fault.incidents().stream()
                .filter(each -> each.getCause().isEmpty()
                        || IncidentType.everSlowed(each)
                        || (each.getKind() == IncidentKind.REDUNDANCY_LOST && !each.hasEndNs() && !active)
                        || !CONSEQUENCES.contains(each.getKind()))
                .toList();
        return !own.isEmpty()
                && own.stream().allMatch(incident -> windows.stream().anyMatch(window -> window.covers(incident, now)));
    }

    /** Whether it is about these parts, and was detected while the window was active. */
    public boolean began(Incident incident) {
        return incident.getDetectedNs() >= TimeRange.unixNs(from)
                && incident.getDetectedNs() < TimeRange.unixNs(until)
                && isAbout(parts, incident);
    }

    /** Whether its subject, or its cable's other end, is one of these parts or lies within one. */
    public static boolean isAbout(List<String> parts, Incident incident) {
        return includes(parts, incident.getSubject()) || includes(parts, incident.getPeer());
    }

    /** An incident that outlasts the window is not covered; nor is one that slowed the traffic of other parts, which nobody plans. */
    private boolean covers(Incident incident, Instant now) {
        Instant last = incident.hasEndNs() ? Instant.ofEpochSecond(0, incident.getEndNs()) : now;
        Impact impact = incident.getImpact();
        List<String> touched = impact.getPortsCount() < Math.max(1, impact.getPortCount())
                ? impact.getLeavesList()
                : impact.getPortsList();
        // A collector's outage is named for only one of its devices.
        boolean all = incident.getKind() != IncidentKind.TELEMETRY_GAP
                || incident.getChildrenList().stream().allMatch(device -> includes(parts, device));
        return began(incident)
                && all
                && !last.isAfter(until)
                && (!IncidentType.everSlowed(incident)
                        || (!touched.isEmpty() && touched.stream().allMatch(part -> includes(parts, part))));
    }

    private static boolean includes(List<String> parts, String name) {
        return parts.stream()
                .anyMatch(part -> name.equals(part)
                        || name.startsWith(part + "|")
                        || (Endpoint.parse(part) == null && name.startsWith(part + "/")));
    }

    private static Instant instant(String text) {
        try {
            return OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
        } catch (DateTimeException e) {
            throw new BadInputException(
                    Text.quote(text) + " is not a time with a zone, such as 2026-03-01T02:00:00Z", e);
        }
    }
}
