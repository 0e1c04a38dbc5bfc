package io.fabrictwin.analytics.alerts;

import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Ties lost redundancy and a shortage of fabric to the faults that caused them, so that one fault wakes someone once: the
 * fault's alert pages and names them, and they have no alert of their own.
 */
final class Consequences {
    /** A consequence is seen a few windows after its fault, and may be dated a window before it. */
    private static final long SLACK_NS = 60_000_000_000L;

    private final Map<String, List<Incident>> causesById = new HashMap<>();
    private final Map<String, List<Incident>> consequencesById = new HashMap<>();

    Consequences(List<Incident> incidents, long nowNs) {
        List<Incident> faults =
                incidents.stream().filter(Consequences::takesCapacity).toList();
        for (Incident incident : incidents) {
            if (incident.getKind() != IncidentKind.REDUNDANCY_LOST
                    && incident.getKind() != IncidentKind.FABRIC_SHORTAGE) {
                continue;
            }
            for (Incident fault : faults) {
                if (explains(fault, incident, nowNs)) {
                    causesById
                            .computeIfAbsent(incident.getId(), unused -> new ArrayList<>())
                            .add(fault);
                    consequencesById
                            .computeIfAbsent(fault.getId(), unused -> new ArrayList<>())
                            .add(incident);
                }
            }
        }
    }

    List<Incident> causesOf(Incident incident) {
        return causesById.getOrDefault(incident.getId(), List.of());
    }

    List<Incident> of(Incident fault) {
        return consequencesById.getOrDefault(fault.getId(), List.of());
    }

    private static boolean takesCapacity(Incident incident) {
        return incident.getImpact().getCapacityLostBps() > 0
                && switch (incident.getKind()) {
                    case DEVICE_DOWN, LINK_DOWN, LINK_FLAP, LINK_ISOLATED -> true;
                    default -> false;
                };
    }

    /** One that begins long after the fault, or outlasts it, is news of its own. */
    private static boolean explains(Incident fault, Incident incident, long nowNs) {
        long lastNs = incident.hasEndNs() ? incident.getEndNs() : nowNs;
        return Math.abs(incident.getStartNs() - fault.getDetectedNs()) <= SLACK_NS
                && (!fault.hasEndNs()
                        || (incident.getStartNs() <= fault.getEndNs() && lastNs <= fault.getEndNs() + SLACK_NS))
                && !Collections.disjoint(
                        fault.getImpact().getLeavesList(), incident.getImpact().getLeavesList());
    }
}
