package io.fabrictwin.operations.report;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.report.RawCounters.Reading;
import io.fabrictwin.analytics.store.report.RawCounters.Span;
import io.fabrictwin.operations.handling.Handling;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.operations.page.Page;
import io.fabrictwin.operations.page.Section;
import io.fabrictwin.operations.page.TimeChart;
import io.fabrictwin.schemas.catalogue.Endpoint;
import io.fabrictwin.schemas.catalogue.Kind;
import io.fabrictwin.schemas.catalogue.Metric;
import io.fabrictwin.schemas.catalogue.NameOrder;
import io.fabrictwin.schemas.incidents.IncidentType;
import io.fabrictwin.schemas.wire.results.Impact;
import io.fabrictwin.schemas.wire.results.Incident;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lays an {@link IncidentReport} out. */
final class IncidentPage {
    private static final int MOST_CHARTS = 12;
    private static final int MOST_RELATED = 50;

    /** In usual intervals between samples. No line is drawn across a longer one. */
    private static final int LONGEST_GAP = 3;

    /** Other charts show the same. */
    private static final Set<String> NOT_CHARTED = Set.of("in_cells", "out_cells", "in_bytes", "flaps");

    private record Part(String device, String kind, String name) {
        String label() {
            return device + (name.isEmpty() ? "" : "|" + name);
        }
    }

    private final IncidentReport report;
    private final Incident incident;
    private final Map<Part, List<Reading>> readings;

    IncidentPage(IncidentReport report) {
        this.report = report;
        incident = report.incident().incident();
        Comparator<Part> subjectFirst = Comparator.comparing(
                        (Part part) -> part.name().isEmpty())
                .thenComparing(part -> !part.label().equals(incident.getSubject()))
                .thenComparing(part -> !part.label().equals(incident.getPeer()))
                .thenComparing(Part::kind)
                .thenComparing(Part::label, NameOrder::compare);
        readings = report.readings().stream()
                .collect(Collectors.groupingBy(
                        reading -> new Part(reading.device(), reading.kind(), reading.name()),
                        () -> new TreeMap<>(subjectFirst),
                        Collectors.toList()));
    }

    Page page() {
        Impact impact = incident.getImpact();
        Handling handling = report.incident().handling();
        List<Page.Figure> figures = new ArrayList<>(List.of(
                new Page.Figure(Words.lasted(incident), incident.hasEndNs() ? "lasted" : "state"),
                new Page.Figure(Words.effect(List.of(incident)), "effect on traffic"),
                new Page.Figure(Json.label(IncidentType.severity(incident)), "severity")));
        if (impact.hasCapacityLostBps()) {
            figures.add(new Page.Figure(Format.bitRate(impact.getCapacityLostBps()), "capacity lost"));
        }
        return new Page(
                "Incident " + incident.getId() + " of fabric " + report.fabric() + ", run " + report.run(),
                IncidentType.everSlowed(incident) ? Page.Tone.BAD : Page.Tone.WARNING,
                IncidentType.title(incident),
                List.of(incident.getSummary()),
                figures,
                List.of(
                        facts(),
                        new Section("Evidence").list(incident.getEvidenceList()),
                        new Section("What to do")
                                .paragraph(
                                        incident.getAdvice().isEmpty()
                                                ? IncidentType.of(incident.getKind())
                                                        .advice()
                                                : incident.getAdvice()),
                        new Section("What was done")
                                .table(
                                        List.of("Time", "Who", "Did"),
                                        handling.history().stream()
                                                .map(step -> List.of(
                                                        Words.time(step.at()), step.by(), handling.describe(step)))
                                                .toList()),
                        new Section("Of the same fault")
                                .table(
                                        List.of("Start", "Lasted", "What", "Incident"),
                                        report.related().stream()
                                                .limit(MOST_RELATED)
                                                .map(other -> List.of(
                                                        Words.time(other.getStartNs()),
                                                        Words.lasted(other),
                                                        other.getSummary(),
                                                        other.getId()))
                                                .toList()),
                        charts(),
                        spans(),
                        raw()),
                Words.FOOTER + " Counters carry Fabric Twin's names for them.");
    }

    private Section facts() {
        Impact impact = incident.getImpact();
        return new Section("What happened")
                .table(
                        List.of("Subject", incident.getSubject()),
                        Stream.of(
                                        List.of("Other end", incident.getPeer()),
                                        List.of("Kind", Json.label(incident.getKind())),
                                        List.of("Start", Format.time(incident.getStartNs())),
                                        List.of("Detected", Format.time(incident.getDetectedNs())),
                                        List.of(
                                                "End",
                                                incident.hasEndNs()
                                                        ? Format.time(incident.getEndNs())
                                                        : "Still open at " + Format.time(report.to())),
                                        List.of(
                                                "Cells lost",
                                                impact.hasCellsLost()
                                                        ? Format.estimate(impact.getCellsLost(), Format::number)
                                                        : ""),
                                        List.of("Leaves touched", Words.names(impact.getLeavesList())),
                                        List.of("Ports touched", Words.names(impact.getPortsList())),
                                        List.of(
                                                "Jobs touched",
                                                Words.names(report.incident()
                                                        .exposed()
                                                        .jobs())))
                                .filter(row -> !row.get(1).isEmpty())
                                .toList());
    }

    /** The same metric of both ends comes together. */
    private Section charts() {
        Section section = new Section("Counters over time");
        Metric.ALL.stream()
                .filter(metric -> metric.type() != Metric.Type.TEXT && !NOT_CHARTED.contains(metric.label()))
                .flatMap(metric -> readings.entrySet().stream()
                        .filter(entry -> !entry.getKey().kind().equals(Kind.FEC_BIN.label()))
                        .flatMap(entry -> chart(entry.getKey(), metric, entry.getValue()).stream()))
                .limit(MOST_CHARTS)
                .forEach(section::chart);
        return section;
    }

    private Optional<TimeChart> chart(Part part, Metric metric, List<Reading> all) {
        List<Reading> series = all.stream()
                .filter(reading -> reading.metric().equals(metric.label()))
                .sorted(Comparator.comparing(Reading::time))
                .toList();
        if (series.stream().map(Reading::value).distinct().count() < 2
                || (metric == Metric.UPTIME_S && !part.label().equals(incident.getSubject()))) {
            return Optional.empty();
        }
        boolean counts = metric.type() == Metric.Type.COUNTER;
        boolean bits = counts && metric.label().endsWith("_bytes");
        TimeRange range = TimeRange.between(report.from(), report.to());
        TimeChart chart = new TimeChart(
                        part.label() + ": " + metric.label() + (bits ? ", as a rate" : counts ? " a second" : ""),
                        range,
                        bits ? Format::bitRate : Format::number)
                .shade(
                        incident.getStartNs(),
                        incident.hasEndNs() ? incident.getEndNs() : range.toNs(),
                        Page.Tone.WARNING);
        long usualNs = IntStream.range(1, series.size())
                .mapToLong(i -> Duration.between(
                                series.get(i - 1).time(), series.get(i).time())
                        .toNanos())
                .sorted()
                .skip((series.size() - 2) / 2)
                .findFirst()
                .orElseThrow();
        for (int i = 1; i < series.size(); i++) {
            long fromNs = TimeRange.unixNs(series.get(i - 1).time());
            long toNs = TimeRange.unixNs(series.get(i).time());
            BigDecimal value = new BigDecimal(series.get(i).value());
            double rise =
                    value.subtract(new BigDecimal(series.get(i - 1).value())).doubleValue();
            if (toNs - fromNs <= LONGEST_GAP * usualNs) {
                chart.add(
                        fromNs,
                        toNs,
                        !counts
                                ? value.doubleValue()
                                : rise < 0 ? Double.NaN : (bits ? 8e9 : 1e9) * rise / (toNs - fromNs));
            }
        }
        return Optional.of(chart);
    }

    private Section raw() {
        Section section = new Section("Raw counters")
                .paragraph(
                        readings.isEmpty()
                                ? "The store holds no reading of these parts from that time. Readings are kept for retention.raw, by default a week."
                                : "As the boxes gave them, at their own times. Of an incident that lasted over "
                                        + IncidentReport.WHOLE_WINDOWS + " windows, here and in the charts, only "
                                        + IncidentReport.WINDOWS
                                        + " on each side of its start, its detection and its end.");
        readings.forEach((part, values) -> {
            List<String> metrics = inOrder(values.stream().map(Reading::metric));
            Map<Instant, Map<String, String>> rows = new TreeMap<>();
            values.forEach(reading -> rows.computeIfAbsent(reading.time(), unused -> new HashMap<>())
                    .put(reading.metric(), reading.value()));
            section.rawTable(
                    part.kind() + " " + part.label(),
                    concat("time", metrics),
                    rows.entrySet().stream()
                            .map(row -> row(Format.time(row.getKey()), metrics, row.getValue()))
                            .toList());
        });
        for (String end : List.of(incident.getSubject(), incident.getPeer())) {
            if (!readings.isEmpty()
                    && !end.isEmpty()
                    && readings.keySet().stream().noneMatch(part -> (part.label() + "/").startsWith(end + "/"))) {
                section.paragraph("The store holds no reading of " + end + " from that time.");
            }
        }
        return section;
    }

    private Section spans() {
        List<String> metrics = inOrder(report.spans().stream().map(Span::metric));
        Map<String, Map<String, String>> rows = new TreeMap<>(NameOrder::compare);
        for (Span span : report.spans()) {
            rows.computeIfAbsent(span.device() + "|" + span.name(), unused -> new HashMap<>())
                    .put(
                            span.metric(),
                            span.first().equals(span.last()) ? span.first() : span.first() + " → " + span.last());
        }
        return new Section(
                        Endpoint.parse(incident.getSubject()) == null
                                ? "Both ends of each of its cables"
                                : "The VOQs toward it")
                .paragraph(
                        rows.isEmpty()
                                ? ""
                                : "First and last raw values, from " + Words.time(report.from()) + " to "
                                        + Words.time(report.spansTo()) + "."
                                        + (report.spans().size() == IncidentReport.MOST_SPANS
                                                ? " There are more than are shown."
                                                : ""))
                .rawTable(
                        "",
                        concat("part", metrics),
                        rows.entrySet().stream()
                                .map(row -> row(row.getKey(), metrics, row.getValue()))
                                .toList());
    }

    /** State and errors come before traffic, and text last. */
    private static List<String> inOrder(Stream<String> labels) {
        Set<String> present = labels.collect(Collectors.toSet());
        return Metric.ALL.stream()
                .filter(metric -> present.contains(metric.label()))
                .sorted(Comparator.comparing(Metric::isFact)
                        .thenComparing(metric -> metric.label().matches("(in|out)_.*")))
                .map(Metric::label)
                .toList();
    }

    private static List<String> row(String first, List<String> metrics, Map<String, String> values) {
        return concat(
                first,
                metrics.stream().map(metric -> values.getOrDefault(metric, "")).toList());
    }

    private static List<String> concat(String first, List<String> rest) {
        return Stream.concat(Stream.of(first), rest.stream()).toList();
    }
}
