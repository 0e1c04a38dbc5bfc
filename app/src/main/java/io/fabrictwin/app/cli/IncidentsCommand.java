package io.fabrictwin.app.cli;

import io.fabrictwin.analytics.store.StoredRun;
import io.fabrictwin.analytics.store.TimeRange;
import io.fabrictwin.app.jobs.ExposedIncident;
import io.fabrictwin.app.jobs.Exposure;
import io.fabrictwin.app.output.Format;
import io.fabrictwin.app.output.Json;
import io.fabrictwin.app.output.Table;
import io.fabrictwin.app.status.Freshness;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Nearest;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "incidents", description = "List what broke, or show one incident with its evidence and impact.")
final class IncidentsCommand implements Callable<Integer> {
    private static final int NAMES_SHOWN = 12;

    @Parameters(paramLabel = "ID", arity = "0..1", description = "The incident to show in full.")
    @Nullable
    String id;

    @Option(names = "--open", description = "Only those that have not ended.")
    boolean openOnly;

    @Mixin
    RunOptions run;

    @Mixin
    RangeOptions range;

    @Mixin
    OutputOptions output;

    private record Answer(String fabric, String run, Freshness freshness, List<ExposedIncident> incidents) {}

    @Override
    public Integer call() {
        try (OpenStore open = run.store.read()) {
            StoredRun stored = run.select(open);
            List<Incident> all = stored.incidents(range.of(stored));
            List<Incident> chosen = all.stream()
                    .filter(incident ->
                            (id == null || incident.getId().equals(id)) && !(openOnly && incident.hasEndNs()))
                    .toList();
            if (id != null && chosen.isEmpty()) {
                throw new BadInputException("no incident " + Text.quote(id) + " in run "
                        + Text.quote(stored.scope().run())
                        + Nearest.hint(id, all.stream().map(Incident::getId).toList(), 3));
            }
            long atNs = range.momentNs();
            Freshness freshness = Freshness.of(stored.latestFabric(TimeRange.until(atNs)), atNs);
            Answer answer = new Answer(
                    stored.scope().fabric(),
                    stored.scope().run(),
                    freshness,
                    Exposure.list(open.store().jobs(stored.scope().fabric()), chosen));
            output.print(answer, out -> print(answer, out));
        }
        return 0;
    }

    private void print(Answer answer, PrintWriter out) {
        List<Incident> incidents =
                answer.incidents().stream().map(ExposedIncident::incident).toList();
        long open = incidents.stream().filter(incident -> !incident.hasEndNs()).count();
        if (id == null) {
            out.println((incidents.isEmpty()
                            ? "No incident is stored"
                            : Format.count(incidents.size(), "incident") + ", " + open + " open")
                    + (answer.freshness().stale() ? ", but nothing is known of the time since the data ended" : ""));
        } else {
            out.println(Text.printable(incidents.get(0).getSummary()));
        }
        out.println(Text.printable("Fabric " + answer.fabric() + ", run " + answer.run() + "; "
                + answer.freshness().describe()));
        if (!incidents.isEmpty()) {
            out.println();
            (id == null ? table(incidents) : details(incidents.get(0))).print(out);
            printExposure(answer.incidents(), out);
        }
    }

    private static void printExposure(List<ExposedIncident> incidents, PrintWriter out) {
        List<ExposedIncident> touching = incidents.stream()
                .filter(exposed ->
                        !exposed.jobs().isEmpty() || !exposed.avoidHosts().isEmpty())
                .toList();
        if (!touching.isEmpty()) {
            Table table = new Table("ID", "JOBS TOUCHED", "HOSTS TO AVOID");
            touching.forEach(exposed ->
                    table.row(exposed.incident().getId(), String.join(",", exposed.jobs()), exposed.avoidHosts()));
            out.println();
            table.print(out);
        }
    }

    static Table table(List<Incident> incidents) {
        Table table = new Table("ID", "START", "LASTED", "KIND", "SUBJECT", "SUMMARY");
        for (Incident incident : incidents) {
            table.row(
                    incident.getId(),
                    Format.time(incident.getStartNs()),
                    incident.hasEndNs()
                            ? Format.duration((double) (incident.getEndNs() - incident.getStartNs()))
                            : "open",
                    Json.label(incident.getKind()),
                    incident.getSubject(),
                    incident.getSummary());
        }
        return table;
    }

    private static Table details(Incident incident) {
        Impact impact = incident.getImpact();
        Table table = new Table("Kind", Json.label(incident.getKind()))
                .row(
                        "Subject",
                        incident.getSubject() + (incident.getPeer().isEmpty() ? "" : " to " + incident.getPeer()))
                .row("Start", Format.time(incident.getStartNs()))
                .row("Detected", Format.time(incident.getDetectedNs()))
                .row("End", incident.hasEndNs() ? Format.time(incident.getEndNs()) : "open")
                .row("Effect on traffic", Json.label(impact.getEffect()))
                .row(
                        "Capacity lost",
                        Format.bitRate(impact.hasCapacityLostBps() ? impact.getCapacityLostBps() : Double.NaN))
                .row("Cells lost", Format.estimate(impact.getCellsLost(), Format::number))
                .row("Ports touched", impact.getPortCount());
        names(table, "Leaves", impact.getLeavesList());
        names(table, "Ports", impact.getPortsList());
        names(table, "Top senders", impact.getTopSendersList());
        names(table, "Victims", impact.getVictimsList());
        names(table, "Parts", incident.getChildrenList());
        incident.getEvidenceList().forEach(evidence -> table.row("Evidence", evidence));
        return table;
    }

    private static void names(Table table, String heading, List<String> names) {
        if (!names.isEmpty()) {
            int shown = Math.min(NAMES_SHOWN, names.size());
            table.row(
                    heading,
                    String.join(", ", names.subList(0, shown))
                            + (shown < names.size()
                                    ? " and " + (names.size() - shown) + " more (--json lists them)"
                                    : ""));
        }
    }
}
