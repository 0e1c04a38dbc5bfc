package io.fabrictwin.twin.incidents;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Figures as an incident's evidence spells them. */
final class Words {
    private Words() {}

    static String time(long unixNs) {
        return Instant.ofEpochSecond(0, unixNs).truncatedTo(ChronoUnit.SECONDS).toString();
    }

    static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    static String percent(double share) {
        return Math.round(100 * share) + "%";
    }

    static String gigabits(double bps) {
        return String.format(Locale.ROOT, "%,.0f Gb/s", bps / 1e9);
    }
}
