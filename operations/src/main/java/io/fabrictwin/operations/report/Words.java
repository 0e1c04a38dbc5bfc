package io.fabrictwin.operations.report;

import io.fabrictwin.operations.output.Format;
import io.fabrictwin.schemas.incidents.IncidentType;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.List;

/** How both reports put things. */
final class Words {
    static final String FOOTER = "Made by Fabric Twin from the boxes' counters. Times are UTC.";

    private static final int NAMES_SHOWN = 24;

    private Words() {}

    /** Such as {@code 2026-03-01 02:14:00}. */
    static String time(Instant instant) {
        return Format.time(instant).substring(0, 19).replace('T', ' ');
    }

    static String time(long unixNs) {
        return time(Instant.ofEpochSecond(0, unixNs));
    }

    static String lasted(Incident incident) {
        return incident.hasEndNs() ? Format.duration((double) (incident.getEndNs() - incident.getStartNs())) : "open";
    }

    static String effect(List<Incident> incidents) {
        if (incidents.stream().anyMatch(IncidentType::everSlowed)) {
            return "slowed";
        }
        return incidents.stream().anyMatch(incident -> incident.getImpact().getEffect() == Impact.Effect.ABSORBED)
                ? "absorbed"
                : "unknown";
    }

    /** Rounded down, so that only the whole is 100%. */
    static String share(double share) {
        return Double.isFinite(share)
                ? BigDecimal.valueOf(100 * share + 1e-9)
                                .setScale(2, RoundingMode.DOWN)
                                .stripTrailingZeros()
                                .toPlainString()
                        + "%"
                : "unknown";
    }

    static String names(List<String> names) {
        return String.join(", ", names.subList(0, Math.min(NAMES_SHOWN, names.size())))
                + (names.size() > NAMES_SHOWN ? " and " + (names.size() - NAMES_SHOWN) + " more" : "");
    }
}
