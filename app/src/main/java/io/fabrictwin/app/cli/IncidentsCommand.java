package io.fabrictwin.app.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.app.output.HandlingText;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.operations.actions.HandledIncident;
import io.fabrictwin.operations.actions.IncidentActions;
import io.fabrictwin.operations.cabling.CableAdvice;
import io.fabrictwin.operations.cabling.CableAdviser;
import io.fabrictwin.operations.jobs.ExposedIncident;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.operations.status.Freshness;
import io.fabrictwin.schemas.incidents.Diagnosis;
import io.fabrictwin.schemas.incidents.IncidentType;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "incidents", description = "List what broke; or show, acknowledge, annotate or close one incident.")
final class IncidentsCommand implements Callable<Integer> {
    private static final int NAMES_SHOWN = 12;

    @Parameters(
            paramLabel = "ID",
            arity = "0..1",
            description = "The incident to show in full: its id, or the beginning of that.")
    @Nullable
    String id;

    @Option(names = "--open", description = "Only those that have neither ended nor been closed.")
    boolean openOnly;

    @Mixin
    ActionOptions actions;

    @Mixin
    RunOptions run;

    @Mixin
    RangeOptions range;

    @Mixin
    OutputOptions output;

    private record Answer(String fabric, String run, Freshness freshness, List<Located> incidents) {
        List<HandledIncident> handled() {
            return incidents.stream().map(Located::handled).toList();
        }
    }

    private record Located(
            @JsonUnwrapped HandledIncident handled,
            @JsonUnwrapped CableAdvice cable) {}

    @Override
    public Integer call() {
        boolean acts = !actions.given().isEmpty();
        if (acts && id == null) {
            throw new BadInputException("name the incident to act on; 'fabric-twin incidents --open' lists their ids");
        }
        try (OpenStore open = acts ? run.store.write() : run.store.read()) {
            StoredRun stored = run.select(open);

            IncidentActions named = new IncidentActions(open.store(), stored.scope());
            List<Incident> chosen = id == null ? stored.incidents(range.of(stored)) : List.of(named.find(id));
            if (acts) {
                named.apply(chosen.get(0), actions.given(), actions.note, actions.author.now());
            }
            long atNs = range.momentNs();
            Freshness freshness = Freshness.of(stored.latestFabric(TimeRange.until(atNs)), atNs);
            CableAdviser cables = new CableAdviser(stored, run.plan(stored));
            Answer answer = new Answer(
                    stored.scope().fabric(),
                    stored.scope().run(),
                    freshness,
                    HandledIncident.list(open.store(), stored.scope(), chosen).stream()
                            .filter(each -> id != null || !openOnly || each.isOpen())
                            .map(each -> new Located(each, cables.advise(each.incident())))
                            .toList());
            output.print(answer, out -> print(answer, out));
        }
        return 0;
    }

    private void print(Answer answer, PrintWriter out) {
        List<Incident> incidents =
                answer.handled().stream().map(HandledIncident::incident).toList();
        long open = answer.handled().stream().filter(HandledIncident::isOpen).count();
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
            (id == null
                            ? table(
                                    incidents,
                                    answer.handled().stream()
                                            .collect(Collectors.toMap(
                                                    each -> each.incident().getId(),
                                                    each -> each.handling().describe())))
                            : details(incidents.get(0)))
                    .print(out);
            printCables(answer.incidents(), out);
            printExposure(
                    answer.handled().stream().map(HandledIncident::exposed).toList(), out);
            if (id != null) {
                HandlingText.print(answer.handled().get(0).handling(), out);
            }
        }
    }

    private static void printCables(List<Located> incidents, PrintWriter out) {
        List<Located> known = incidents.stream()
                .filter(each -> !each.cable().equals(CableAdvice.NONE))
                .toList();
        if (!known.isEmpty()) {
            Table table = new Table("ID", "WHERE", "REPAIR");
            known.forEach(each -> table.row(
                    each.handled().incident().getId(),
                    each.cable().where(),
                    Objects.requireNonNullElse(each.cable().repair(), "")));
            out.println();
            table.print(out);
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

    /** Each cause is followed by its consequences. A remark says who has one. */
    static Table table(List<Incident> incidents, Map<String, String> remarkById) {
        Table table = new Table("ID", "START", "LASTED", "SEVERITY", "KIND", "SUBJECT", "SUMMARY");
        for (Diagnosis fault : Diagnosis.of(incidents)) {
            for (Incident incident : fault.incidents()) {
                String remark = remarkById.getOrDefault(incident.getId(), "");
                table.row(
                        incident.getId(),
                        Format.time(incident.getStartNs()),
                        incident.hasEndNs()
                                ? Format.duration((double) (incident.getEndNs() - incident.getStartNs()))
                                : "open",
                        Json.label(IncidentType.severity(incident)),
                        Json.label(incident.getKind()),
                        incident.getSubject(),
                        (incident.equals(fault.incidents().get(0)) ? "" : "- ")
                                + incident.getSummary()
                                + (remark.isEmpty() ? "" : " (" + remark + ")"));
            }
        }
        return table;
    }

    private static Table details(Incident incident) {
        Impact impact = incident.getImpact();
        Table table = new Table("Kind", Json.label(incident.getKind()) + ": " + IncidentType.title(incident))
                .row("Severity", Json.label(IncidentType.severity(incident)))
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
        names(table, "Follows from", incident.getCause().isEmpty() ? List.of() : List.of(incident.getCause()));
        names(table, "Leaves", impact.getLeavesList());
        names(table, "Ports", impact.getPortsList());
        names(table, "Top senders", impact.getTopSendersList());
        names(table, "Victims", impact.getVictimsList());
        names(table, "Parts", incident.getChildrenList());
        incident.getEvidenceList().forEach(evidence -> table.row("Evidence", evidence));
        return incident.hasEndNs()
                ? table
                : table.row("What to do", IncidentType.of(incident.getKind()).advice());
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
