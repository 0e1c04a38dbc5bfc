package io.fabrictwin.operations.actions;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.actions.IncidentLog;
import io.fabrictwin.analytics.store.actions.IncidentLog.Action;
import io.fabrictwin.analytics.store.actions.IncidentLog.Entry;
import io.fabrictwin.analytics.store.actions.Signature;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.operations.handling.Handling;
import io.fabrictwin.operations.handling.Handlings;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Nearest;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.Scope;
import io.fabrictwin.schemas.wire.results.Incident;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Acts on one run's incidents. Each method throws {@link BadInputException} for what it will not store. */
public final class IncidentActions {
    private static final int LONGEST_NOTE = 4_000;
    private static final int MOST_ACTIONS = 1_000;

    private final StoredRun run;
    private final IncidentLog log;

    public IncidentActions(Store store, Scope scope) {
        run = store.run(scope);
        log = store.run(scope).incidentLog();
    }

    /** The incident as it stands, by its id or the beginning of that. */
    public Incident find(String id) {
        List<Incident> all = run.incidents(TimeRange.ALL);
        List<Incident> exact = all.stream()
                .filter(incident -> incident.getId().equals(id.strip()))
                .toList();
        List<Incident> named = exact.isEmpty() && !id.isBlank()
                ? all.stream()
                        .filter(incident -> incident.getId().startsWith(id.strip()))
                        .toList()
                : exact;
        if (named.size() > 1) {
            throw new BadInputException(
                    Text.quote(id) + " begins the ids of " + named.size() + " incidents: give more of it");
        }
        if (named.isEmpty()) {
            throw new BadInputException("no incident " + Text.quote(id) + " in run "
                    + Text.quote(run.scope().run())
                    + Nearest.hint(id, all.stream().map(Incident::getId).toList(), 3));
        }
        return named.get(0);
    }

    public Handling handling(Incident incident) {
        return Handlings.read(log, List.of(incident), TimeRange.ALL.toNs()).of(incident);
    }

    /** Stores all of the actions and the note, or none of them. */
    public Handling apply(Incident incident, Set<Action> actions, @Nullable String note, Signature signature) {
        if (actions.containsAll(Set.of(Action.ACKNOWLEDGE, Action.UNACKNOWLEDGE))
                || actions.containsAll(Set.of(Action.CLOSE, Action.REOPEN))) {
            throw new BadInputException("an action cannot go with its opposite");
        }
        List<Entry> entries = new ArrayList<>();
        actions.stream()
                .filter(action -> action != Action.NOTE)
                .forEach(action ->
                        entries.add(new Entry(incident.getId(), incident.getVersion(), action, signature, "")));
        if (note != null || actions.contains(Action.NOTE)) {
            entries.add(new Entry(incident.getId(), incident.getVersion(), Action.NOTE, signature, checked(note)));
        }
        if (handling(incident).history().size() >= MOST_ACTIONS && !actions.equals(Set.of(Action.CLOSE))) {
            throw new BadInputException(
                    "an incident keeps at most " + MOST_ACTIONS + " actions and notes; it can still be closed");
        }
        log.add(entries);
        return handling(incident);
    }

    private static String checked(@Nullable String note) {
        String text = note == null ? "" : note.strip().replace("\r\n", "\n");
        if (text.isEmpty() || text.length() > LONGEST_NOTE) {
            throw new BadInputException(
                    "a note has 1 to " + LONGEST_NOTE + " characters, and this one has " + text.length());
        }
        return text;
    }
}
