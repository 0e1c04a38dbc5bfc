package io.fabrictwin.app.output;

import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.wire.results.Incident;
import java.io.PrintWriter;
import java.util.List;

/** Incidents for people, one a line. */
public final class IncidentTable {
    private IncidentTable() {}

    public static void print(List<Incident> incidents, PrintWriter out) {
        Table table = new Table("START", "LASTED", "KIND", "SUBJECT", "SUMMARY");
        for (Incident incident : incidents) {
            table.row(
                    Format.time(incident.getStartNs()),
                    incident.hasEndNs()
                            ? Format.duration((double) (incident.getEndNs() - incident.getStartNs()))
                            : "open",
                    Json.label(incident.getKind()),
                    incident.getSubject(),
                    incident.getSummary());
        }
        table.print(out);
    }
}
