package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.incidents.IncidentType;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentOrBuilder;
import io.fabrictwin.twin.time.Window;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The open incidents, each under its symptom's key, and the versions that a window adds. One that has ended is never touched again. */
final class OpenIncidents {
    static final String INHERITED = "inherited/";

    /** Evidence that only drifts makes a new version no more often than this. */
    private static final long REFRESH_NS = 60_000_000_000L;

    private static final int ID_CHARS = 16;

    private final String fabric;
    private final TreeMap<String, Incident> open = new TreeMap<>();
    private final Map<String, Incident> written = new TreeMap<>();
    private long nowNs;
    /** When an incident that had slowed traffic last ended. */
    long harmEndedNs;

    /** Takes over the incidents that an earlier twin left open. */
    OpenIncidents(String fabric, List<Incident> inherited) {
        this.fabric = fabric;
        inherited.forEach(incident -> open.put(INHERITED + incident.getId(), incident));
    }

    void begin(Window window) {
        nowNs = window.endNs();
        written.clear();
    }

    @Nullable
    Incident get(String key) {
        return open.get(key);
    }

    /** By key. */
    SortedMap<String, Incident> all() {
        return open;
    }

    /** The last version of each incident that changed in this window. */
    List<Incident> written() {
        return List.copyOf(written.values());
    }

    /** Opens an incident, or brings it up to date. One that changes its kind is detected anew. */
    Incident put(String key, Incident.Builder draft) {
        Incident old = open.get(key);
        if (old == null) {
            String name = String.join("\n", fabric, key, Long.toString(nowNs));
            String id = UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8))
                    .toString()
                    .replace("-", "")
                    .substring(0, ID_CHARS);
            return write(
                    key,
                    draft.setId(id)
                            .setStartNs(Math.min(draft.getStartNs(), nowNs))
                            .setDetectedNs(nowNs)
                            .setSeverity(Incident.Severity.PENDING));
        }
        boolean sameKind = draft.getKind() == old.getKind();
        if (sameKind) {
            // It goes on naming all that it has touched, as its parts come back.
            Set<String> children = new LinkedHashSet<>(old.getChildrenList());
            if (!children.addAll(draft.getChildrenList()) && draft.getChildrenCount() < children.size()) {
                draft.setSubject(old.getSubject());
            }
            draft.clearChildren().addAllChildren(children);
        }
        draft.setId(old.getId())
                .setStartNs(old.getStartNs())
                .setVersion(old.getVersion())
                .setUpdatedNs(old.getUpdatedNs())
                .setDetectedNs(sameKind ? old.getDetectedNs() : nowNs)
                .setSeverity(old.getSeverity())
                .setTitle(old.getTitle())
                .setAdvice(old.getAdvice())
                .setCause(old.getCause().isEmpty() ? draft.getCause() : old.getCause());
        if (IncidentType.everSlowed(old)) {
            draft.getImpactBuilder()
                    .setSlowedUntilNs(isSlowed(old) ? nowNs : old.getImpact().getSlowedUntilNs());
        }
        boolean matters = !sameKind
                || !draft.getSubject().equals(old.getSubject())
                || wording(draft) != wording(old)
                || draft.getChildrenCount() != old.getChildrenCount()
                || draft.getImpact().getEffect() != old.getImpact().getEffect();
        return matters
                        || (nowNs - old.getUpdatedNs() >= REFRESH_NS
                                && !draft.build().equals(old))
                ? write(key, draft)
                : old;
    }

    /** Its symptom has gone, and it stays open in case that comes back. */
    void quiet(String key) {
        Incident old = open.get(key);
        if (old != null) {
            Incident.Builder draft = old.toBuilder().setSummary(IncidentType.past(old.getSummary()));
            draft.getImpactBuilder()
                    .setEffect(
                            isSlowed(old)
                                    ? Impact.Effect.ABSORBED
                                    : old.getImpact().getEffect());
            put(key, draft);
        }
    }

    /** Gives it its severity, once it has waited: a warning for its harm to be measured, and a page only for its cause. */
    void grade(String key, long pageWaitNs, long warningWaitNs) {
        Incident old = open.get(key);
        if (old != null) {
            Incident.Severity due =
                    IncidentType.of(old.getKind()).severity(old.getImpact().getEffect());
            boolean waits = old.getSeverity() == Incident.Severity.PENDING
                    && nowNs - old.getDetectedNs() < (due == Incident.Severity.CRITICAL ? pageWaitNs : warningWaitNs);
            if (!waits && due != old.getSeverity()) {
                write(key, old.toBuilder().setSeverity(due));
            }
        }
    }

    /** Does nothing where no such incident is open. Its effect and severity become the worst that it had. */
    void end(String key, long atNs) {
        Incident old = open.get(key);
        if (old != null) {
            IncidentType type = IncidentType.of(old.getKind());
            // A stop or a pause that passed before anything could explain it is not worth telling.
            boolean passing = old.getSeverity() == Incident.Severity.PENDING
                    && (type == IncidentType.TRAFFIC_STOPPED || type == IncidentType.BACKPRESSURE);
            end(
                    key,
                    old,
                    atNs,
                    passing
                            ? Incident.Severity.INFO
                            : type.severity(
                                    IncidentType.everSlowed(old) ? Impact.Effect.SLOWED : Impact.Effect.ABSORBED));
        }
    }

    /** Ends one that has proved to be no fault. */
    void withdraw(String key, String why) {
        Incident old = open.get(key);
        if (old != null) {
            end(key, old.toBuilder().addEvidence(why).build(), nowNs, Incident.Severity.INFO);
        }
    }

    /** Hands an open incident to another symptom, which has found its true kind. */
    void handOver(String key, String newKey) {
        open.put(newKey, Objects.requireNonNull(open.remove(key)));
    }

    static boolean isSlowed(IncidentOrBuilder incident) {
        return incident.getImpact().getEffect() == Impact.Effect.SLOWED;
    }

    private void end(String key, Incident old, long atNs, Incident.Severity severity) {
        long endNs = Math.max(old.getStartNs(), Math.min(atNs, nowNs));
        Incident.Builder ended =
                old.toBuilder().setEndNs(endNs).setSeverity(severity).setSummary(IncidentType.past(old.getSummary()));
        if (IncidentType.everSlowed(old)) {
            harmEndedNs = isSlowed(old) ? nowNs : harmEndedNs;
            ended.getImpactBuilder()
                    .setEffect(Impact.Effect.SLOWED)
                    .setSlowedUntilNs(
                            isSlowed(old)
                                    ? endNs
                                    : Math.min(endNs, old.getImpact().getSlowedUntilNs()));
        }
        write(key, ended);
        open.remove(key);
    }

    /** Its summary, but for the figures in it. */
    private static int wording(IncidentOrBuilder incident) {
        return incident.getSummary()
                .chars()
                .filter(Character::isLetter)
                .reduce(0, (hash, letter) -> 31 * hash + letter);
    }

    private Incident write(String key, Incident.Builder draft) {
        if (isSlowed(draft) && !draft.hasEndNs()) {
            draft.getImpactBuilder().setSlowedUntilNs(nowNs);
        }
        Incident incident = draft.setVersion(
                        Math.max(nowNs / 1_000_000, draft.getVersion() + (written.containsKey(draft.getId()) ? 0 : 1)))
                .setUpdatedNs(nowNs)
                .setTitle(IncidentType.title(draft))
                .setAdvice(IncidentType.of(draft.getKind()).advice())
                .build();
        open.put(key, incident);
        written.put(incident.getId(), incident);
        return incident;
    }
}
