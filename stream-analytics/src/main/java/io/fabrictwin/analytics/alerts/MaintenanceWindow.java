package io.fabrictwin.analytics.alerts;

import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.input.YamlSection;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;

/** A time in which a device is expected to fail. Its incidents are stored as ever, and not sent. */
record MaintenanceWindow(String device, Instant from, Instant until) {

    static List<MaintenanceWindow> readAll(YamlSection parent) {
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

    /**
     * Covers the device, the chips of a box, and either end of their links. An incident that outlasts the window is not
     * covered; nor is one that slowed the traffic of other leaves, which nobody plans.
     */
    boolean covers(Incident incident, Instant now) {
        Instant detected = Instant.ofEpochSecond(0, incident.getDetectedNs());
        Instant last = incident.hasEndNs() ? Instant.ofEpochSecond(0, incident.getEndNs()) : now;
        if (detected.isBefore(from)
                || last.isAfter(until)
                || !(owns(incident.getSubject()) || owns(incident.getPeer()))) {
            return false;
        }
        List<String> leaves = incident.getImpact().getLeavesList();
        return incident.getImpact().getEffect() != Impact.Effect.SLOWED
                || (!leaves.isEmpty() && leaves.stream().allMatch(this::owns));
    }

    private boolean owns(String part) {
        return part.equals(device) || part.startsWith(device + "|") || part.startsWith(device + "/");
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
