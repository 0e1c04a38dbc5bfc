package io.fabrictwin.analytics.alerts;

import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import java.util.List;

/** Whether an incident should wake someone. */
enum Severity {
    WARNING("warning"),
    CRITICAL("critical");

    final String label;

    Severity(String label) {
        this.label = label;
    }

    /** Impact, a dead box and lost redundancy page. What the fabric absorbed, and what only threatens, can wait for the morning. */
    static Severity of(Incident incident, List<Incident> consequences) {
        Impact impact = incident.getImpact();
        boolean pages = switch (incident.getKind()) {
            case DEVICE_DOWN, REDUNDANCY_LOST, CREDIT_STALL -> true;
            // An incast is the job's own pattern, and no fault of the fabric unless it loses data.
            case INCAST -> impact.getCellsLost().getLow() > 0;
            case TELEMETRY_GAP -> false;
            default -> impact.getEffect() == Impact.Effect.SLOWED;
        };
        return pages || !consequences.isEmpty() ? CRITICAL : WARNING;
    }
}
