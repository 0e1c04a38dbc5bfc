package io.fabrictwin.twin.incidents;

import io.fabrictwin.schemas.wire.results.Incident;
import org.jspecify.annotations.Nullable;

/**
 * Something that is seen to be wrong in one window.
 *
 * @param key the same in every window that shows it
 * @param draft the incident that it would be; null where it only says that the open one still holds
 * @param periodNs the time between its samples
 * @param clearNs for how long one that is stated must stay away before its incident ends
 * @param causeLagNs for how long a cause that explains it may still be on its way; 0 where it is a cause itself
 */
record Symptom(
        String key, Incident.@Nullable Builder draft, Proof proof, long periodNs, long clearNs, long causeLagNs) {
    /** What it takes to open an incident. */
    enum Proof {
        /** A device says so: nothing more. */
        STATED,
        /** Counters show it: further samples. */
        SAMPLED,
        /** It may be a whole device's or host's: the word of others. */
        AWAITED
    }
}
