package io.fabrictwin.analytics.store;

import io.fabrictwin.schemas.input.YamlSection;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/**
 * How many days each tier is kept. A tier that is not named stays as the store has it, so that a command run without
 * the config can never shorten it.
 */
public record Retention(Map<Tier, Integer> days) {
    public static final Retention UNCHANGED = new Retention(Map.of());

    private static final Duration LONGEST = Duration.ofDays(36_500);

    /** A group of tables that expire together. */
    public enum Tier {
        RAW,
        MINUTES,
        HOURS;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Retention {
        days = Map.copyOf(days);
    }

    /** Reads the config's {@code retention} section. */
    public static Retention read(YamlSection section) {
        Map<Tier, Integer> days = new EnumMap<>(Tier.class);
        for (Tier tier : Tier.values()) {
            if (section.has(tier.label())) {
                Duration kept = section.duration(tier.label(), Duration.ZERO);
                if (kept.toDays() < 1 || kept.compareTo(LONGEST) > 0 || !kept.equals(Duration.ofDays(kept.toDays()))) {
                    throw section.error(
                            tier.label(), "data expires a day at a time: give whole days, from 1d to 36500d");
                }
                days.put(tier, (int) kept.toDays());
            }
        }
        return new Retention(days);
    }
}
