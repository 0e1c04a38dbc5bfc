package io.fabrictwin.operations.jobs;

import io.fabrictwin.operations.jobs.JobReport.Attempt;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.input.Text;
import java.io.PrintWriter;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;

/** A job's report, for a terminal. */
final class JobText {
    private static final int OTHER_JOBS_SHOWN = 3;

    private JobText() {}

    static void print(JobReport report, PrintWriter out) {
        out.println(Text.printable("Was it the network? " + words(report.verdict()) + ": " + report.reason()));
        out.println("Cause: " + Json.label(report.cause()));
        for (Attempt attempt : report.attempts()) {
            out.println();
            out.println(Text.printable("Job " + report.job()
                    + (report.name().isEmpty() ? "" : " (" + report.name() + ")") + ", " + Format.time(attempt.start())
                    + (attempt.end() == null ? ", running" : " to " + Format.time(attempt.end()))
                    + (report.attempts().size() > 1 ? ", " + attempt.state() + ": " + words(attempt.verdict()) : "")));
            printMeasures(attempt, out);
            print(attempt.evidence(), out, new Table("SUSPECT", "CAUSE", "EVIDENCE"), (table, suspect) -> {
                table.row(
                        suspect.name().isEmpty() ? "the job" : suspect.name(),
                        Json.label(suspect.cause()),
                        suspect.evidence().get(0));
                suspect.evidence().stream().skip(1).forEach(more -> table.row("", "", more));
            });
            print(
                    attempt.incidents(),
                    out,
                    new Table("INCIDENT", "SUBJECT", "START", "END", "TRAFFIC"),
                    (table, incident) -> table.row(
                            Json.label(incident.getKind()),
                            incident.getSubject(),
                            Format.time(incident.getStartNs()),
                            incident.hasEndNs() ? Format.time(incident.getEndNs()) : "open",
                            Json.label(incident.getImpact().getEffect())));
            print(
                    attempt.queues(),
                    out,
                    new Table("WORST PORTS", "HOST", "P99 OF THE WORST WINDOW", "MEAN OUT", "HOST PAUSING"),
                    (table, queue) -> table.row(
                            queue.port(),
                            Objects.requireNonNullElse(queue.host(), "unknown"),
                            Format.estimate(queue.worstP99Ns(), Format::duration),
                            Format.bitRate(queue.meanOutBps()),
                            queue.pausingShare() > 0
                                    ? Format.percent(queue.pausingShare()) + " of windows"
                                    : "not seen"));
            print(
                    attempt.whatIfs(),
                    out,
                    new Table("WHAT-IF THAT CAME TRUE", "AT", "COLLECTIVES PREDICTED", "MEASURED", "ERROR"),
                    (table, score) -> table.row(
                            score.name() + " (" + String.join(", ", score.changes()) + ")",
                            Format.time(score.from()),
                            Format.estimate(score.predicted(), JobText::times),
                            times(score.measured()),
                            (score.error() > 0 ? "+" : "") + Format.percent(score.error())));
        }
        List<JobReport.OtherJob> others = report.sameId();
        for (JobReport.OtherJob other : others.subList(Math.max(0, others.size() - OTHER_JOBS_SHOWN), others.size())) {
            out.println();
            out.println(Text.printable(
                    "The scheduler also gave this id to " + (other.user().isEmpty() ? "a" : other.user() + "'s")
                            + " job" + (other.name().isEmpty() ? "" : " " + other.name()) + "; ask for it with --at "
                            + Format.time(other.start())));
        }
    }

    private static void printMeasures(Attempt attempt, PrintWriter out) {
        if (!attempt.from().equals(attempt.start()) || !attempt.to().equals(attempt.end())) {
            out.println("Judged from " + Format.time(attempt.from()) + " to " + Format.time(attempt.to()));
        }
        out.println(Text.printable(attempt.hosts() + ": " + Format.count(attempt.ports(), "port") + ", counters for "
                + Format.percent(attempt.coverage()) + " of their time"
                + (attempt.hostsWithoutData().isEmpty()
                        ? ""
                        : "; no metrics of their own from "
                                + (attempt.hostsWithoutData().equals(attempt.hosts())
                                        ? "any host"
                                        : attempt.hostsWithoutData()))));
        Slowdown slowdown = attempt.slowdown();
        if (slowdown != null) {
            out.println("Each port sent " + Format.bitRate(slowdown.bps()) + " in the slowdown, and usually "
                    + Format.bitRate(slowdown.usualBps()));
        }
        attempt.notes().forEach(note -> out.println("Also: " + Text.printable(note)));
    }

    private static <T> void print(List<T> items, PrintWriter out, Table table, BiConsumer<Table, T> row) {
        if (!items.isEmpty()) {
            items.forEach(item -> row.accept(table, item));
            out.println();
            table.print(out);
        }
    }

    private static String times(double factor) {
        return Format.number(factor) + "x";
    }

    private static String words(JobVerdict.Answer answer) {
        return switch (answer) {
            case YES -> "Yes";
            case NO -> "No";
            case CANNOT_TELL -> "Cannot tell";
        };
    }
}
