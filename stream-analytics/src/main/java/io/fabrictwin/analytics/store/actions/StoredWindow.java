package io.fabrictwin.analytics.store.actions;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A maintenance window, as the store keeps it.
 *
 * @param parts devices, boxes, hosts, or one end of a cable
 * @param covers what the parts stand for: also a box's chips, a host's ports and a cable's other end
 * @param until as planned, even where it was ended sooner
 * @param plan the upgrade that it is a wave of, counted from 1; otherwise empty, and the wave is 0
 */
public record StoredWindow(
        String id,
        List<String> parts,
        List<String> covers,
        Instant from,
        Instant until,
        String reason,
        String plan,
        int wave,
        Signature added,
        @Nullable Signature ended) {

    /** When it stops silencing. For one that was ended before it began, that is before {@link #from}. */
    public Instant end() {
        return ended != null && ended.at().isBefore(until) ? ended.at() : until;
    }

    public StoredWindow endedBy(Signature signature) {
        return new StoredWindow(id, parts, covers, from, until, reason, plan, wave, added, signature);
    }

    public StoredWindow during(Instant newFrom, Instant newUntil) {
        return new StoredWindow(id, parts, covers, newFrom, newUntil, reason, plan, wave, added, ended);
    }
}
