package io.fabrictwin.operations.cabling;

import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.twin.cabling.CablingCheck;
import io.fabrictwin.twin.cabling.CablingFinding;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A plan held against what was seen at one time.
 *
 * @param outside the cables of an inventory that are not the fabric's, and were not checked
 * @param locations by a finding's subject, where more is known of it than its name
 */
public record CablingReport(
        Verdict verdict,
        Instant seenAt,
        boolean stale,
        int planned,
        int correct,
        int outside,
        List<CablingFinding> findings,
        Map<String, CableLocation> locations) {
    private static final int ROWS_SHOWN = 40;

    /** Unknown is where nothing seen is wrong, but not all was seen, or it was seen too long ago. */
    public enum Verdict {
        CORRECT,
        WRONG,
        UNKNOWN
    }

    public static CablingReport of(CablingCheck.Outcome outcome, CableLocations floor, Instant seenAt, boolean stale) {
        boolean wrong = outcome.findings().stream().anyMatch(finding -> finding.kind() != CablingFinding.Kind.UNSEEN);
        Verdict verdict = wrong
                ? Verdict.WRONG
                : stale || outcome.planned() == 0 || !outcome.findings().isEmpty() ? Verdict.UNKNOWN : Verdict.CORRECT;
        Map<String, CableLocation> locations = new TreeMap<>();
        outcome.findings().forEach(finding -> locations.computeIfAbsent(finding.subject(), floor::locate));
        return new CablingReport(
                verdict,
                seenAt,
                stale,
                outcome.planned(),
                outcome.correct(),
                outcome.outside(),
                outcome.findings(),
                locations);
    }

    public void print(PrintWriter out) {
        String headline = switch (verdict) {
            case CORRECT -> "Cabled as planned";
            case WRONG -> "Not as planned";
            case UNKNOWN -> "Cannot tell";
        };
        out.println(headline + ": " + correct + " of " + Format.count(planned, "planned cable")
                + " seen to be correct at " + Format.time(seenAt) + (stale ? ", and nothing is known since" : ""));
        if (outside > 0) {
            out.println("Not checked: " + Format.count(outside, "cable")
                    + " with no end on a port or link of a device that is known");
        }
        if (!findings.isEmpty()) {
            Table table = new Table("FINDING", "WHERE", "PLANNED PEER", "SEEN");
            findings.stream()
                    .limit(ROWS_SHOWN)
                    .forEach(finding ->
                            table.row(Json.label(finding.kind()), where(finding), finding.peer(), finding.detail()));
            out.println();
            table.print(out);
        }
        if (findings.size() > ROWS_SHOWN) {
            out.println("and " + (findings.size() - ROWS_SHOWN) + " more; --json lists them all");
        }
    }

    private String where(CablingFinding finding) {
        CableLocation location = locations.get(finding.subject());
        return location == null
                ? finding.subject()
                : location.near().describe() + (location.label().isEmpty() ? "" : ", cable " + location.label());
    }
}
