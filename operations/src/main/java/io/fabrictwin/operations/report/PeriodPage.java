package io.fabrictwin.operations.report;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.report.RunTrends;
import io.fabrictwin.operations.actions.HandledIncident;
import io.fabrictwin.operations.cabling.CableRanking;
import io.fabrictwin.operations.handling.Handling;
import io.fabrictwin.operations.maintenance.ListedWindow;
import io.fabrictwin.operations.maintenance.MaintenanceWindow;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.page.Page;
import io.fabrictwin.operations.page.Section;
import io.fabrictwin.operations.page.TimeChart;
import io.fabrictwin.schemas.incidents.Diagnosis;
import io.fabrictwin.schemas.incidents.IncidentType;
import io.fabrictwin.schemas.wire.results.Incident;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** Lays a {@link PeriodReport} out. */
final class PeriodPage {
    private static final int MOST_FAULTS = 200;
    private static final int MOST_FOLLOWING = 3;

    /** More time without data than this share is part of the headline. */
    private static final double NOTABLE_GAP = 0.02;

    private final PeriodReport report;
    private final TimeRange range;
    private final List<Diagnosis> faults;
    private final Map<String, HandledIncident> byId = new HashMap<>();

    PeriodPage(PeriodReport report) {
        this.report = report;
        range = TimeRange.between(report.from(), report.to());
        faults = Diagnosis.of(
                report.incidents().stream().map(HandledIncident::incident).toList());
        report.incidents().forEach(each -> byId.put(each.incident().getId(), each));
    }

    Page page() {
        Availability time = report.availability();
        long slowed = faults.stream().filter(PeriodPage::slowed).count();
        long open = faults.stream().filter(this::isOpen).count();
        boolean gaps = time.unknownS() > NOTABLE_GAP * time.totalS();
        String headline = (faults.isEmpty()
                        ? "No fault was seen"
                        : Format.count(faults.size(), "fault") + ": "
                                + (slowed == 0 ? "none was seen to slow" : slowed + " slowed") + " traffic, and "
                                + (open == 0 ? "none" : open) + (open > 1 ? " are" : " is") + " still open")
                + (gaps ? ". Nothing is known of " + seconds(time.unknownS()) : "");
        Page.Tone tone = slowed > 0
                ? Page.Tone.BAD
                : !faults.isEmpty() ? Page.Tone.WARNING : gaps ? Page.Tone.UNKNOWN : Page.Tone.GOOD;
        return new Page(
                "Fabric " + report.fabric() + ", run " + report.run(),
                tone,
                headline,
                List.of(Words.time(report.from()) + " to " + Words.time(report.to()) + " UTC, "
                        + Format.duration((double) (range.toNs() - range.fromNs()))),
                List.of(
                        new Page.Figure(
                                Words.share((time.healthyS() + time.degradedS() + time.suspectS()) / time.totalS()),
                                "of the time not impaired"),
                        new Page.Figure(Words.share(time.healthyS() / time.totalS()), "of the time healthy"),
                        new Page.Figure(Words.share(time.linksUpShare()), "of links up"),
                        new Page.Figure(
                                Format.percent(report.trends().steps().stream()
                                        .mapToDouble(RunTrends.Step::headroom)
                                        .filter(Double::isFinite)
                                        .min()
                                        .orElse(Double.NaN)),
                                "headroom at its least")),
                List.of(broke(), changed(), maintenance(), availability(), capacity(), cables()),
                Words.FOOTER + " A band should hold the truth nine times in ten.");
    }

    private Section broke() {
        List<Diagnosis> shown = faults.stream()
                .sorted(Comparator.comparing((Diagnosis fault) -> !isOpen(fault))
                        .thenComparing(fault -> !slowed(fault)))
                .limit(MOST_FAULTS)
                .sorted(Comparator.comparingLong(
                        fault -> fault.incidents().get(0).getStartNs()))
                .toList();
        return new Section("What broke")
                .paragraph(faults.isEmpty() ? "No incident is stored for this time." : "")
                .paragraph(
                        shown.size() < faults.size()
                                ? "These are " + MOST_FAULTS
                                        + " of them, chosen first from those that are open or slowed traffic."
                                : "")
                .table(
                        List.of("Start", "Lasted", "Traffic", "What", "Incident"),
                        shown.stream().map(this::row).toList());
    }

    private List<String> row(Diagnosis fault) {
        Incident first = fault.incidents().get(0);
        List<String> lines = new ArrayList<>(List.of(first.getSummary()));
        List<String> followed = List.copyOf(fault.incidents().stream()
                .skip(1)
                .collect(Collectors.toMap(
                        later -> later.getKind() + " " + later.getSubject(),
                        Incident::getSummary,
                        (earlier, later) -> later,
                        LinkedHashMap::new))
                .values());
        followed.stream().limit(MOST_FOLLOWING).forEach(summary -> lines.add("Then: " + summary));
        if (followed.size() > MOST_FOLLOWING) {
            lines.add("And " + (followed.size() - MOST_FOLLOWING) + " more that followed from it");
        }
        report.maintenance().stream()
                .map(ListedWindow::window)
                .filter(window -> MaintenanceWindow.of(window).began(first))
                .findFirst()
                .ifPresent(window -> lines.add("In maintenance " + window.id()));
        for (Incident incident : fault.incidents()) {
            Handling handling =
                    Objects.requireNonNull(byId.get(incident.getId())).handling();
            if (!handling.describe().isEmpty() && !handling.history().isEmpty()) {
                lines.add(StringUtils.capitalize(handling.describe()));
            }
            handling.notes().forEach(note -> lines.add(note.by() + ": " + note.text()));
        }
        long endNs =
                fault.incidents().stream().mapToLong(Incident::getEndNs).max().orElseThrow();
        return List.of(
                Words.time(first.getStartNs()),
                fault.isOpen() ? "open" : Format.duration((double) (endNs - first.getStartNs())),
                Words.effect(fault.incidents()),
                String.join("\n", lines),
                first.getId());
    }

    private Section changed() {
        return new Section("What changed")
                .paragraph(
                        report.changes().isEmpty()
                                ? "No box was added, and none reported a change to a cable, speed or optic that it had."
                                : "")
                .paragraph(
                        report.changes().size() == PeriodReport.MOST_CHANGES
                                ? "These are the first " + PeriodReport.MOST_CHANGES + " changes."
                                : "")
                .table(
                        List.of("Time", "Part", "Change"),
                        report.changes().stream()
                                .map(change -> List.of(
                                        Words.time(change.time()),
                                        change.device() + (change.name().isEmpty() ? "" : "|" + change.name()),
                                        describe(change)))
                                .toList());
    }

    private static String describe(RunTrends.Change change) {
        return switch (change.metric()) {
            case "new" -> "First reported";
            case "gone" -> "This " + change.kind() + " is no longer listed by its box";
            case "enabled" -> change.after().equals("0") ? "Shut on purpose" : "Enabled";
            case "peer" -> "Cabled to " + change.after() + ", from " + change.before();
            case "serial" -> "Optic " + change.before() + " replaced by " + change.after();
            case "speed_bps" ->
                "Speed " + Format.bitRate(Double.parseDouble(change.after())) + ", from "
                        + Format.bitRate(Double.parseDouble(change.before()));
            default -> "Its " + change.metric() + " is " + change.after() + ", from " + change.before();
        };
    }

    private Section maintenance() {
        return new Section("Maintenance")
                .table(
                        List.of("From", "Until", "Parts", "By", "Reason", "Window"),
                        report.maintenance().stream()
                                .map(ListedWindow::window)
                                .map(window -> List.of(
                                        Words.time(window.from()),
                                        Words.time(window.end()),
                                        Words.names(window.parts()),
                                        window.added().by(),
                                        window.reason(),
                                        window.id()))
                                .toList());
    }

    private Section availability() {
        Availability time = report.availability();
        return new Section("Availability")
                .table(
                        List.of("Health", "Time", "Share", "Means"),
                        List.of(
                                health("Healthy", time.healthyS(), "Nothing was wrong"),
                                health("Suspect", time.suspectS(), "Something was wrong, and its cause not yet known"),
                                health("Degraded", time.degradedS(), "A fault was open, and not seen to slow traffic"),
                                health("Impaired", time.impairedS(), "A fault slowed traffic"),
                                health(
                                        "Unknown",
                                        time.unknownS(),
                                        "There was no data, or too little. It counts against availability")));
    }

    private List<String> health(String name, double seconds, String means) {
        return List.of(
                name,
                seconds(seconds),
                Words.share(seconds / report.availability().totalS()),
                means);
    }

    private Section capacity() {
        PeriodReport.Trends trends = report.trends();
        long stepNs = trends.stepS() * 1_000_000_000L;
        TimeChart down = chart("Links down", Format::number);
        TimeChart headroom = chart("Headroom of the worst leaf during bursts", Format::percent);
        for (RunTrends.Step step : trends.steps()) {
            long endNs = step.startNs() + Math.max(stepNs, (long) (step.seenS() * 1e9));
            down.add(step.startNs(), endNs, step.linksTotal() > 0 ? step.linksTotal() - step.linksUp() : Double.NaN);
            headroom.add(step.startNs(), endNs, step.headroom());
        }
        return new Section("Capacity")
                .paragraph(
                        trends.steps().isEmpty()
                                ? "There is no data."
                                : "Capacity, links and headroom are at their worst in each step."
                                        + " Faults are shaded, in red where they slowed traffic. A gap in a line is time with no data.")
                .chart(chart("Fabric capacity of the leaves that report", Format::bitRate, trends.capacityBps()))
                .chart(down)
                .chart(headroom)
                .chart(chart("p99 latency, with its band", Format::duration, trends.p99Ns()));
    }

    /** The store may take a longer step than was asked for, where it reads a rollup. */
    private TimeChart chart(String name, DoubleFunction<String> unit, List<RunTrends.Point> points) {
        long stepNs = IntStream.range(1, points.size())
                .mapToLong(i -> points.get(i).startNs() - points.get(i - 1).startNs())
                .min()
                .orElse(report.trends().stepS() * 1_000_000_000L);
        TimeChart chart = chart(name, unit);
        points.forEach(point ->
                chart.add(point.startNs(), point.startNs() + stepNs, point.value(), point.low(), point.high()));
        return chart;
    }

    private TimeChart chart(String name, DoubleFunction<String> unit) {
        TimeChart chart = new TimeChart(name, range, unit);
        for (Diagnosis fault : faults.subList(0, Math.min(MOST_FAULTS, faults.size()))) {
            Incident first = fault.incidents().get(0);
            chart.shade(
                    first.getStartNs(),
                    first.hasEndNs() ? first.getEndNs() : range.toNs(),
                    slowed(fault) ? Page.Tone.BAD : Page.Tone.WARNING);
        }
        return chart;
    }

    private Section cables() {
        CableRanking ranking = report.cables();
        return new Section("Cables to replace")
                .paragraph(
                        ranking.freshness().stale()
                                ? "This is not the state at the report's end: "
                                        + ranking.freshness().describe() + "."
                                : "")
                .paragraph(Format.count(ranking.cablesSeen(), "cable") + " seen, of which " + ranking.cablesUnjudged()
                        + " cannot be judged for want of a state or of error counters."
                        + (ranking.cables().isEmpty() && ranking.cablesUnjudged() < ranking.cablesSeen()
                                ? " None of the others is at risk."
                                : ""))
                .table(
                        List.of("Cable, from its suspect end", "What to do", "Incidents"),
                        ranking.cables().stream()
                                .map(cable -> List.of(
                                        cable.location().describe(),
                                        cable.repair() == null
                                                ? "Nothing is wrong with it now"
                                                : (cable.advice() + "\n" + String.join("\n", cable.evidence())).strip(),
                                        Words.names(cable.incidents().stream()
                                                .map(IncidentType::title)
                                                .toList())))
                                .toList());
    }

    private boolean isOpen(Diagnosis fault) {
        return fault.incidents().stream()
                .anyMatch(incident ->
                        Objects.requireNonNull(byId.get(incident.getId())).isOpen());
    }

    private static boolean slowed(Diagnosis fault) {
        return fault.incidents().stream().anyMatch(IncidentType::everSlowed);
    }

    private static String seconds(double seconds) {
        return seconds < 1e-3 ? "none" : Format.duration(seconds * 1e9);
    }
}
