package io.fabrictwin.operations.alerts;

import io.fabrictwin.analytics.store.AlertLog.Delivery;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.schemas.incidents.Diagnosis;
import io.fabrictwin.schemas.wire.results.Incident;
import org.jspecify.annotations.Nullable;

/** When a receiver is told of a fault: once when it is known, again only if it becomes a page, and when it is over. */
public final class AlertRule {
    private AlertRule() {}

    /**
     * Returns what the receiver should now have been told, or null where that is nothing new. A page is never lowered to a warning, and its labels never change: to whoever was
     * woken, either would read as the end.
     *
     * @param planned whether a maintenance window covers it
     */
    public static @Nullable Delivery next(Diagnosis fault, @Nullable Delivery last, boolean planned) {
        Incident.Severity severity = fault.severity();
        if (last != null && last.firing()) {
            boolean escalates =
                    severity == Incident.Severity.CRITICAL && !last.severity().equals(Json.label(severity));
            return !fault.isOpen() ? last.resolved() : escalates ? firing(fault) : null;
        }
        if (!fault.isOpen() && last != null) {
            return null;
        }
        if (severity.compareTo(Incident.Severity.WARNING) >= 0 && !planned) {
            return firing(fault);
        }
        // What ended untold is logged as settled, so that it stays untold once its window is out of sight.
        return fault.isOpen() ? null : firing(fault).resolved();
    }

    /** As {@link #next}, for a fault that somebody has closed. It is over to the receiver, and news again if it returns. */
    static @Nullable Delivery closed(Diagnosis fault, @Nullable Delivery last) {
        return last == null ? firing(fault).resolved() : last.firing() ? last.resolved() : null;
    }

    private static Delivery firing(Diagnosis fault) {
        Incident lead = fault.lead();
        return new Delivery(
                fault.id(),
                Json.label(lead.getKind()),
                lead.getSubject(),
                Json.label(fault.severity()),
                true,
                fault.incidents().get(0).getDetectedNs());
    }
}
