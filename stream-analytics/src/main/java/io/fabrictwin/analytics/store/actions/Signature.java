package io.fabrictwin.analytics.store.actions;

import io.fabrictwin.schemas.input.BadInputException;
import java.time.Instant;

/** Who did something, by the name that they gave, and when. */
public record Signature(String by, Instant at) {
    private static final int LONGEST_NAME = 100;

    /** Checks a name that a person typed. */
    public static Signature of(String by, Instant at) {
        String name = by.strip();
        if (name.isEmpty() || name.length() > LONGEST_NAME || name.chars().anyMatch(Character::isISOControl)) {
            throw new BadInputException(
                    "say who makes the change, on one line of 1 to " + LONGEST_NAME + " characters");
        }
        return new Signature(name, at);
    }
}
