package io.fabrictwin.app.cabling;

import io.fabrictwin.app.output.Format;
import io.fabrictwin.app.output.Json;
import io.fabrictwin.app.output.Table;
import io.fabrictwin.twin.cabling.CablingCheck;
import io.fabrictwin.twin.cabling.CablingFinding;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;

/** A plan held against what was seen at one time. */
public record CablingReport(
        Verdict verdict, Instant seenAt, boolean stale, int planned, int correct, List<CablingFinding> findings) {
    private static final int ROWS_SHOWN = 40;

    /** Unknown is where nothing seen is wrong, but not all was seen, or it was seen too long ago. */
    public enum Verdict {
        CORRECT,
        WRONG,
        UNKNOWN
    }

    public static CablingReport of(CablingCheck.Outcome outcome, Instant seenAt, boolean stale) {
        boolean wrong = outcome.findings().stream().anyMatch(finding -> finding.kind() != CablingFinding.Kind.UNSEEN);
        Verdict verdict =
                wrong ? Verdict.WRONG : stale || !outcome.findings().isEmpty() ? Verdict.UNKNOWN : Verdict.CORRECT;
        return new CablingReport(verdict, seenAt, stale, outcome.planned(), outcome.correct(), outcome.findings());
    }

    public void print(PrintWriter out) {
        String headline = switch (verdict) {
            case CORRECT -> "Cabled as planned";
            case WRONG -> "Not as planned";
            case UNKNOWN -> "Cannot tell";
        };
        out.println(headline + ": " + correct + " of " + Format.count(planned, "planned cable")
                + " seen to be correct at " + Format.time(seenAt) + (stale ? ", and nothing is known since" : ""));
        if (!findings.isEmpty()) {
            Table table = new Table("FINDING", "WHERE", "PLANNED PEER", "SEEN");
            findings.stream()
                    .limit(ROWS_SHOWN)
                    .forEach(finding ->
                            table.row(Json.label(finding.kind()), finding.subject(), finding.peer(), finding.detail()));
            out.println();
            table.print(out);
        }
        if (findings.size() > ROWS_SHOWN) {
            out.println("and " + (findings.size() - ROWS_SHOWN) + " more; --json lists them all");
        }
    }
}
