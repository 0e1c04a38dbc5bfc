package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.util.List;

/**
 * A symptom that another part of the twin found in one window. Findings of one kind and subject make one incident.
 *
 * @param subject a device, or {@code device|name}
 * @param peer the other end where the subject is a link, and otherwise empty
 * @param spanNs the time that its counters cover, where they have no news in most windows; otherwise 0
 */
public record Finding(
        IncidentKind kind,
        String subject,
        String peer,
        String summary,
        List<String> evidence,
        Impact impact,
        long spanNs) {

    public Finding(
            IncidentKind kind, String subject, String peer, String summary, List<String> evidence, Impact impact) {
        this(kind, subject, peer, summary, evidence, impact, 0);
    }

    public Finding spanning(long newSpanNs) {
        return new Finding(kind, subject, peer, summary, evidence, impact, newSpanNs);
    }

    /** Says only that what was described a moment ago still holds. */
    public static Finding repeat(IncidentKind kind, String subject) {
        return new Finding(kind, subject, "", "", List.of(), Impact.getDefaultInstance());
    }

    boolean isRepeat() {
        return summary.isEmpty();
    }
}
