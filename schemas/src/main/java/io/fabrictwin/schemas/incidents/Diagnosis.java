package io.fabrictwin.schemas.incidents;

import io.fabrictwin.schemas.wire.results.FabricWindow;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One fault: an incident and those that follow from it. It is one line of the headline, and one alert.
 *
 * @param id that of the first incident, which need not be among them
 * @param incidents the cause first */
public record Diagnosis(String id, List<Incident> incidents) {
    /** Those that harm traffic now come first, and then the gravest. */
    public static final Comparator<Diagnosis> GRAVEST_FIRST = Comparator.comparing((Diagnosis each) -> !each.impairs())
            .thenComparing(Diagnosis::severity, Comparator.reverseOrder())
            .thenComparing(each -> IncidentType.of(each.lead().getKind()));

    /** In the order in which each was first given. */
    public static List<Diagnosis> of(Collection<Incident> incidents) {
        Map<String, List<Incident>> byCause = new LinkedHashMap<>();
        for (Incident incident : incidents) {
            List<Incident> own = byCause.computeIfAbsent(
                    incident.getCause().isEmpty() ? incident.getId() : incident.getCause(), id -> new ArrayList<>());
            own.add(incident.getCause().isEmpty() ? 0 : own.size(), incident);
        }
        return byCause.entrySet().stream()
                .map(entry -> new Diagnosis(entry.getKey(), entry.getValue()))
                .toList();
    }

    /** The incident that speaks for it: the gravest kind among those that are open, or among all once none is. */
    public Incident lead() {
        return present()
                .min(Comparator.comparing(incident -> IncidentType.of(incident.getKind())))
                .orElseThrow();
    }

    /** The health that these open faults give. */
    public static FabricWindow.Health health(List<Diagnosis> open) {
        if (open.stream().anyMatch(Diagnosis::impairs)) {
            return FabricWindow.Health.IMPAIRED;
        }
        return open.stream().anyMatch(Diagnosis::isUnexplained)
                ? FabricWindow.Health.SUSPECT
                : open.isEmpty() ? FabricWindow.Health.HEALTHY : FabricWindow.Health.DEGRADED;
    }

    /** Counts some open faults, and names the two gravest. */
    public static String headline(List<Diagnosis> open) {
        String named = open.stream()
                .sorted(GRAVEST_FIRST)
                .limit(2)
                .map(each -> each.lead().getSummary())
                .collect(Collectors.joining("; "));
        return open.size() < 2
                ? named
                : open.size() + " faults: " + named + (open.size() > 2 ? "; and " + (open.size() - 2) + " more" : "");
    }

    public boolean isOpen() {
        return incidents.stream().anyMatch(incident -> !incident.hasEndNs());
    }

    public Incident.Severity severity() {
        return present()
                .map(IncidentType::severity)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }
    /** Whether its cause is still being looked for, or cannot be told. */
    public boolean isUnexplained() {
        return isOpen()
                && IncidentType.of(lead().getKind()).isSymptom()
                && severity().compareTo(Incident.Severity.WARNING) < 0;
    }

    /** Whether it is critical, and slows traffic now. */
    public boolean impairs() {
        return isOpen()
                && severity() == Incident.Severity.CRITICAL
                && present().anyMatch(incident -> incident.getImpact().getEffect() == Impact.Effect.SLOWED);
    }

    private Stream<Incident> present() {
        boolean open = isOpen();
        return incidents.stream().filter(incident -> incident.hasEndNs() != open);
    }
}
