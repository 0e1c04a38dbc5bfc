package io.fabrictwin.operations.handling;

import io.fabrictwin.analytics.store.actions.IncidentLog;
import io.fabrictwin.analytics.store.actions.Signature;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What people have done about an incident.
 *
 * @param acknowledged null also where the incident has since become critical, or begun to slow traffic
 * @param closed null also where its fault has since returned
 * @param returned whether it was closed, and is back because its fault is
 * @param history every action, oldest first
 */
public record Handling(
        @Nullable Signature acknowledged,
        @Nullable Signature closed,
        boolean returned,
        List<Note> notes,
        List<Step> history) {
    public static final Handling NONE = new Handling(null, null, false, List.of(), List.of());

    /** Plain text, which may have several lines. */
    public record Note(String by, Instant at, String text) {}

    /** One action. */
    public record Step(String by, Instant at, IncidentLog.Action action) {}

    /** One of its steps in words, with the text of a note. */
    public String describe(Step step) {
        return switch (step.action()) {
            case ACKNOWLEDGE -> "acknowledged it";
            case UNACKNOWLEDGE -> "took the acknowledgement back";
            case CLOSE -> "closed it";
            case REOPEN -> "reopened it";
            case NOTE ->
                notes.stream()
                        .filter(note -> note.at().equals(step.at()) && note.by().equals(step.by()))
                        .map(Note::text)
                        .collect(Collectors.joining("", "noted: ", ""));
        };
    }

    /** In a few words, such as {@code acknowledged by ana}. Empty where it is nobody's. */
    public String describe() {
        if (closed != null) {
            return "closed by " + closed.by();
        }
        return acknowledged != null
                ? "acknowledged by " + acknowledged.by()
                : returned ? "returned after it was closed" : "";
    }
}
