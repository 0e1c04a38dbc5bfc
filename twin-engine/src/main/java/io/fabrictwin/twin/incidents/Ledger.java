package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import io.fabrictwin.schemas.wire.results.IncidentKind;
import io.fabrictwin.twin.state.Decoder;
import io.fabrictwin.twin.state.Encoder;
import io.fabrictwin.twin.time.Window;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * The open incidents, each under its detector's key, and the versions that a window adds. An incident's id follows from
 * its key and start, and its version from the window, so one that has ended can be reopened without being kept.
 */
final class Ledger {
    /** Evidence that only drifts makes a new version no more often than this. */
    private static final long REFRESH_NS = 60_000_000_000L;

    private static final int ID_CHARS = 16;

    private final String fabric;
    private final Map<String, Incident> open = new TreeMap<>();
    private final Map<String, Incident> written = new TreeMap<>();
    private long nowNs;

    Ledger(String fabric) {
        this.fabric = fabric;
    }

    void open(Window window) {
        nowNs = window.endNs();
        written.clear();
    }

    /** Opens an incident, or brings it up to date. One that changes its kind is detected anew. */
    void put(String key, Incident.Builder draft) {
        Incident old = open.get(key);
        if (old == null) {
            draft.setStartNs(Math.min(draft.getStartNs(), nowNs))
                    .setId(id(key, draft.getStartNs()))
                    .setDetectedNs(nowNs);
            write(key, draft);
            return;
        }
        draft.setId(old.getId())
                .setStartNs(old.getStartNs())
                .setVersion(old.getVersion())
                .setUpdatedNs(old.getUpdatedNs());
        draft.setDetectedNs(draft.getKind() == old.getKind() ? old.getDetectedNs() : nowNs);
        // Once slowed, always slowed. But what an idle fabric absorbed may be in doubt once a job starts.
        if (old.getImpact().getEffect() == Impact.Effect.SLOWED) {
            draft.getImpactBuilder().setEffect(old.getImpact().getEffect());
        }
        boolean matters = draft.getKind() != old.getKind()
                || !draft.getSubject().equals(old.getSubject())
                || (draft.getKind() == IncidentKind.TELEMETRY_GAP
                        && !draft.getSummary().equals(old.getSummary()))
                || draft.getChildrenCount() != old.getChildrenCount()
                || draft.getImpact().getEffect() != old.getImpact().getEffect();
        if (matters
                || (nowNs - old.getUpdatedNs() >= REFRESH_NS && !draft.build().equals(old))) {
            write(key, draft);
        }
    }

    /** Does nothing where no such incident is open. */
    void end(String key, long endNs) {
        Incident old = open.get(key);
        if (old != null) {
            write(key, old.toBuilder().setEndNs(Math.max(old.getStartNs(), Math.min(endNs, nowNs))));
            open.remove(key);
        }
    }

    /** Hands an open incident to another detector, which has found its true kind. */
    void handOver(String key, String newKey) {
        Incident incident = open.containsKey(newKey) ? null : open.remove(key);
        if (incident != null) {
            open.put(newKey, incident);
        }
    }

    boolean isOpen(String key) {
        return open.containsKey(key);
    }

    Collection<Incident> open() {
        return open.values();
    }

    /** The last version of each incident that changed in this window. */
    List<Incident> written() {
        return List.copyOf(written.values());
    }

    private void write(String key, Incident.Builder draft) {
        Incident incident =
                draft.setVersion(nowNs / 1_000_000).setUpdatedNs(nowNs).build();
        open.put(key, incident);
        written.put(incident.getId(), incident);
    }

    private String id(String key, long startNs) {
        String name = String.join("\n", fabric, key, Long.toString(startNs));
        return UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8))
                .toString()
                .replace("-", "")
                .substring(0, ID_CHARS);
    }

    void save(Encoder out) {
        out.map(open, (incident, to) -> to.bytes(incident.toByteArray()));
    }

    void restore(Decoder in) {
        in.map(open, (key, from) -> from.message(Incident.parser()));
    }
}
