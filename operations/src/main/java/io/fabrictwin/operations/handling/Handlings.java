package io.fabrictwin.operations.handling;

import io.fabrictwin.analytics.store.actions.IncidentLog;
import io.fabrictwin.analytics.store.actions.IncidentLog.Change;
import io.fabrictwin.analytics.store.actions.IncidentLog.Entry;
import io.fabrictwin.analytics.store.actions.Signature;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.incidents.Diagnosis;
import io.fabrictwin.schemas.incidents.IncidentType;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what still holds of the actions on some incidents. */
public final class Handlings {
    /** These stay open for a while after their last sign, so a fault can return with no change to the incident. */
    private static final Set<IncidentKind> INTERMITTENT = Set.of(IncidentKind.LINK_FLAP, IncidentKind.LINK_DEGRADED);

    private final Map<String, Handling> byId;

    private Handlings(Map<String, Handling> byId) {
        this.byId = byId;
    }

    /** Takes the incidents as they stood at that moment. Later actions are left out. */
    public static Handlings read(IncidentLog log, List<Incident> incidents, long atNs) {
        LongSummaryStatistics starts =
                incidents.stream().mapToLong(Incident::getStartNs).summaryStatistics();
        Map<String, List<Entry>> entries = incidents.isEmpty()
                ? Map.of()
                : log.entries(new TimeRange(starts.getMin(), starts.getMax()), atNs).stream()
                        .collect(Collectors.groupingBy(Entry::incident));
        Map<String, List<Change>> changes = entries.isEmpty()
                ? Map.of()
                : log.changes(atNs).stream().collect(Collectors.groupingBy(Change::incident));
        Map<String, Incident> asked =
                incidents.stream().collect(Collectors.toMap(Incident::getId, incident -> incident));
        Map<String, Handling> own = new HashMap<>();
        entries.forEach((id, actions) -> own.put(
                id,
                handling(
                        actions,
                        changes.getOrDefault(id, List.of()),
                        closing -> asked.containsKey(id) && faultedSince(log, asked.get(id), closing, atNs))));
        Map<String, List<Change>> byFault =
                changes.values().stream().flatMap(List::stream).collect(Collectors.groupingBy(Change::fault));
        Map<String, Handling> byId = new HashMap<>(own);
        for (Incident incident : incidents) {
            byId.put(
                    incident.getId(),
                    withInherited(incident, own, byFault.getOrDefault(incident.getCause(), List.of())));
        }
        return new Handlings(byId);
    }

    /** Whether all of it that is open has been closed. A closing does not count while the fault slows traffic. */
    public boolean isClosed(Diagnosis fault) {
        return !fault.impairs() && all(fault, handling -> handling.closed() != null);
    }

    /** Whether somebody has acknowledged or closed all of it that is open. */
    public boolean isAcknowledged(Diagnosis fault) {
        return all(fault, handling -> handling.acknowledged() != null || handling.closed() != null);
    }

    private boolean all(Diagnosis fault, Predicate<Handling> holds) {
        return fault.incidents().stream()
                .filter(incident -> incident.hasEndNs() != fault.isOpen())
                .map(this::of)
                .allMatch(holds);
    }

    public Handling of(Incident incident) {
        return byId.getOrDefault(incident.getId(), Handling.NONE);
    }

    /** What is done about a cause holds for what follows from it, unless that is worse than the fault had yet been. */
    private static Handling withInherited(Incident incident, Map<String, Handling> own, List<Change> ofFault) {
        Handling handling = own.getOrDefault(incident.getId(), Handling.NONE);
        UnaryOperator<@Nullable Signature> holding =
                done -> done == null || isWorseSince(incident, done, ofFault) ? null : done;
        for (Change other : ofFault) {
            Handling above = own.get(other.incident());
            if (above != null
                    && (other.incident().equals(incident.getCause())
                            || IncidentType.of(other.kind()).compareTo(IncidentType.of(incident.getKind())) < 0)) {
                handling = new Handling(
                        handling.acknowledged() != null ? handling.acknowledged() : holding.apply(above.acknowledged()),
                        handling.closed() != null || isFoundSince(incident, above.closed())
                                ? handling.closed()
                                : holding.apply(above.closed()),
                        handling.returned(),
                        handling.notes(),
                        handling.history());
            }
        }
        return handling;
    }

    /** Whoever closed a fault took it for over, so what is found after that is news. */
    private static boolean isFoundSince(Incident incident, @Nullable Signature closed) {
        return closed != null && incident.getDetectedNs() > TimeRange.unixNs(closed.at());
    }

    private static boolean isWorseSince(Incident incident, Signature done, List<Change> ofFault) {
        List<Change> seen = ofFault.stream()
                .filter(change -> change.updatedNs() <= TimeRange.unixNs(done.at()))
                .toList();
        return Stream.<Predicate<Change>>of(Change::critical, Change::slowed)
                .anyMatch(grave -> seen.stream().noneMatch(grave)
                        && ofFault.stream()
                                .filter(change -> change.incident().equals(incident.getId()))
                                .anyMatch(grave));
    }

    private static Handling handling(List<Entry> entries, List<Change> changes, Predicate<Entry> faultedSince) {
        Entry acknowledged = null;
        Entry closed = null;
        List<Handling.Note> notes = new ArrayList<>();
        List<Handling.Step> history = new ArrayList<>();
        for (Entry entry : entries) {
            Signature signature = entry.signature();
            history.add(new Handling.Step(signature.by(), signature.at(), entry.action()));
            switch (entry.action()) {
                case ACKNOWLEDGE -> acknowledged = entry;
                case UNACKNOWLEDGE -> acknowledged = null;
                case NOTE -> notes.add(new Handling.Note(signature.by(), signature.at(), entry.text()));
                case CLOSE, REOPEN -> {
                    closed = entry.action() == IncidentLog.Action.CLOSE ? entry : null;
                    acknowledged = closed == null ? null : acknowledged;
                }
            }
        }
        boolean returned =
                closed != null && (changedSince(closed, changes, Handlings::isReturn) || faultedSince.test(closed));
        // Whoever closed it was done with it, so one that comes back is nobody's.
        boolean lapsed = acknowledged != null
                && (changedSince(acknowledged, changes, Handlings::isWorse)
                        || (closed != null && returned && entries.indexOf(acknowledged) < entries.indexOf(closed)));
        return new Handling(
                acknowledged == null || lapsed ? null : acknowledged.signature(),
                closed == null || returned ? null : closed.signature(),
                returned,
                notes,
                history);
    }

    /** Holds each later change in which it was open against the incident as the person saw it. */
    private static boolean changedSince(Entry entry, List<Change> changes, BiPredicate<Change, Change> differs) {
        Change seen = null;
        for (Change change : changes) {
            if (seen == null || change.version() <= entry.version()) {
                seen = change;
            } else if (change.ended()) {
                seen = seen.asEnded();
            } else if (differs.test(seen, change)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isWorse(Change seen, Change later) {
        return (later.critical() && !seen.critical()) || (later.slowed() && !seen.slowed());
    }

    private static boolean isReturn(Change seen, Change later) {
        return seen.ended() || later.kind() != seen.kind() || isWorse(seen, later);
    }

    private static boolean faultedSince(IncidentLog log, Incident incident, Entry closing, long atNs) {
        List<Endpoint> ends = Stream.of(incident.getSubject(), incident.getPeer())
                .map(Endpoint::parse)
                .filter(Objects::nonNull)
                .toList();
        return INTERMITTENT.contains(incident.getKind())
                && !incident.hasEndNs()
                && !ends.isEmpty()
                && log.faulted(
                        ends, new TimeRange(TimeRange.unixNs(closing.signature().at()), atNs));
    }
}
