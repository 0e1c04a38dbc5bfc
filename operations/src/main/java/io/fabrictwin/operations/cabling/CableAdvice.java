package io.fabrictwin.operations.cabling;

import org.jspecify.annotations.Nullable;

/**
 * What a technician needs for an incident on one cable.
 *
 * @param location null where nothing is known but the twin's names
 * @param repair which end to clean or swap; null once the incident has ended, or where neither end reports its light
 */
public record CableAdvice(
        @Nullable CableLocation location, @Nullable String repair) {
    public static final CableAdvice NONE = new CableAdvice(null, null);

    /** Empty where there is no location. */
    public String where() {
        return location == null ? "" : location.describe();
    }
}
