package io.fabrictwin.analytics.store.schema;

import java.util.Locale;
import java.util.Map;

/**
 * How many days each tier is kept. A tier that is not named stays as the store has it, so that a command run without
 * the config can never shorten it.
 */
public record Retention(Map<Tier, Integer> days) {
    public static final Retention UNCHANGED = new Retention(Map.of());

    /** A group of tables that expire together. */
    public enum Tier {
        RAW(7),
        MINUTES(90),
        HOURS(400);

        private final int defaultDays;

        Tier(int defaultDays) {
            this.defaultDays = defaultDays;
        }

        int defaultDays() {
            return defaultDays;
        }

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Retention {
        days = Map.copyOf(days);
    }
}
