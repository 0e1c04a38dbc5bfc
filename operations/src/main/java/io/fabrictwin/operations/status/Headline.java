package io.fabrictwin.operations.status;

import io.fabrictwin.operations.handling.Handlings;
import io.fabrictwin.operations.maintenance.MaintenanceWindow;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.incidents.Diagnosis;
import io.fabrictwin.schemas.incidents.IncidentType;
import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Incident;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * The twin's verdict, once what people have done is taken into account. A fault that is acknowledged or planned still counts
 * toward the health, and is only counted in the reason. One that is closed counts toward neither, unless it slows traffic.
 *
 * @param advice what to do about the gravest fault that nobody has; empty where there is none
 * @param open without those that are closed
 */
record Headline(FabricWindow.Health health, String reason, String advice, List<OpenIncident> open) {
    private enum Standing {
        NEW("new"),
        ACKNOWLEDGED("acknowledged"),
        IN_MAINTENANCE("in maintenance"),
        CLOSED("closed but still seen");

        final String words;

        Standing(String words) {
            this.words = words;
        }
    }

    static Headline of(
            FabricWindow window,
            List<Incident> incidents,
            Handlings handlings,
            List<MaintenanceWindow> windows,
            Instant at) {
        Map<Standing, List<Diagnosis>> faults = new EnumMap<>(Standing.class);
        List<Diagnosis> counted = new ArrayList<>();
        List<OpenIncident> open = new ArrayList<>();
        for (Diagnosis fault : Diagnosis.of(incidents)) {
            boolean planned = MaintenanceWindow.cover(windows, fault, at);
            Standing standing = handlings.isClosed(fault)
                    ? Standing.CLOSED
                    : planned
                            ? Standing.IN_MAINTENANCE
                            : handlings.isAcknowledged(fault) ? Standing.ACKNOWLEDGED : Standing.NEW;
            faults.computeIfAbsent(standing, unused -> new ArrayList<>()).add(fault);
            if (standing != Standing.CLOSED) {
                counted.add(fault);
                fault.incidents()
                        .forEach(incident -> open.add(new OpenIncident(incident, handlings.of(incident), planned)));
            }
        }
        List<Diagnosis> fresh = Objects.requireNonNullElse(faults.remove(Standing.NEW), List.of());
        String advice = fresh.stream()
                .min(Diagnosis.GRAVEST_FIRST)
                .map(fault -> IncidentType.of(fault.lead().getKind()).advice())
                .orElse("");
        // The twin may know of a symptom that is no incident yet, and so is nobody's.
        boolean waits = window.getHealth() == FabricWindow.Health.SUSPECT;
        if (faults.isEmpty()
                || window.getHealth() == FabricWindow.Health.UNKNOWN
                || (waits && Diagnosis.health(Diagnosis.of(incidents)) != FabricWindow.Health.SUSPECT)) {
            return new Headline(window.getHealth(), window.getReason(), advice, open);
        }
        String others = faults.entrySet().stream()
                .map(entry -> Format.count(entry.getValue().size(), "fault") + " " + entry.getKey().words)
                .collect(Collectors.joining(", "));
        return new Headline(
                waits ? window.getHealth() : Diagnosis.health(counted),
                (fresh.isEmpty() ? "nothing new" : Diagnosis.headline(fresh)) + "; " + others,
                advice,
                open);
    }
}
