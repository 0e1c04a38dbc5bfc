package io.fabrictwin.app.whatif;

import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.wire.results.Estimate;
import io.fabrictwin.twin.whatif.Answer;
import io.fabrictwin.twin.whatif.FailureRanking;
import io.fabrictwin.twin.whatif.UpgradePlan;
import io.fabrictwin.twin.whatif.Verdict;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

/** Prints the answers of {@code what-if} for people: the verdict first, and then the recording beside the scenario. */
public final class AnswerText {
    private static final int MOST_JOBS = 5;
    private static final int MOST_FAILURES = 15;
    private static final int MOST_NAMES = 6;

    private AnswerText() {}

    public static void print(Answer answer, PrintWriter out) {
        out.println(headline(answer.verdict(), answer.reason()));
        out.println();
        Table table = new Table("", "RECORDING", "SCENARIO");
        comparison(answer).forEach(row -> table.row(row.toArray()));
        table.print(out);
        printLeaves(answer.worstLeaves(), out);
        printJobs(answer.jobs(), out);
        out.println();
        for (Answer.Failure next : answer.nextFailures()) {
            out.println(Text.printable("One more " + (next.peer().isEmpty() ? "element" : "cable") + " lost, at worst "
                    + next.part() + ": " + Json.label(next.verdict())
                    + (next.slowdown().hasValue() ? ", " + times(next.slowdown()) : "")));
        }
        if (!answer.alreadyDown().isEmpty()) {
            out.println("Already down, and counted unless restored: " + names(answer.alreadyDown()));
        }
        printDoubts(
                answer.doubts().stream()
                        .filter(doubt -> !doubt.equals(answer.reason()))
                        .toList(),
                out);
        answer.notes().forEach(out::println);
        out.println(extent(answer.data()));
    }

    static String extent(Answer.Data data) {
        return "Data: " + Format.time(data.from()) + " to " + Format.time(data.to()) + ", "
                + Format.percent(data.coverage()) + " covered.";
    }

    public static void print(FailureRanking ranking, PrintWriter out) {
        out.println(headline(ranking.verdict(), reason(ranking)));
        printFailures(ranking.failures(), out);
        printDoubts(ranking.doubts(), out);
    }

    public static void print(UpgradePlan plan, PrintWriter out) {
        out.println(headline(plan.verdict(), reason(plan)));
        if (!plan.waves().isEmpty()) {
            Table table = new Table("WAVE", "COLLECTIVES", "HEADROOM", "ELEMENTS");
            int number = 1;
            for (UpgradePlan.Wave wave : plan.waves()) {
                table.row(
                        number++,
                        times(wave.slowdown()),
                        Format.percent(wave.headroom()),
                        String.join(" ", wave.elements()));
            }
            out.println();
            table.print(out);
        }
        printFailures(plan.blocked(), out);
        printDoubts(plan.doubts(), out);
    }

    /** Rows of a figure's name, its value in the recording, and its value in the scenario. */
    static List<List<String>> comparison(Answer answer) {
        Answer.Latency before = answer.baseline().latency();
        Answer.Latency after = answer.latency();
        return List.of(
                List.of("collectives", "1x", times(answer.slowdown())),
                List.of("iterations", "1x", times(answer.iterationSlowdown())),
                List.of("iteration time", time(answer.baseline().iterationNs()), time(answer.iterationNs())),
                List.of("p50 latency", time(before.p50Ns()), time(after.p50Ns())),
                List.of("p99 latency", time(before.p99Ns()), time(after.p99Ns())),
                List.of("p99.9 latency", time(before.p999Ns()), time(after.p999Ns())));
    }

    static String reason(FailureRanking ranking) {
        long safe = ranking.failures().stream()
                .filter(failure -> failure.verdict() == Verdict.SAFE)
                .count();
        return "of " + Format.count(ranking.failures().size(), "single failure") + ", "
                + String.format(Locale.ROOT, "%,d", safe) + (safe == 1 ? " is safe" : " are safe");
    }

    static String reason(UpgradePlan plan) {
        int placed =
                plan.waves().stream().mapToInt(wave -> wave.elements().size()).sum();
        return plan.blocked().isEmpty()
                ? Format.count(placed, "element") + " in "
                        + Format.count(plan.waves().size(), "wave")
                : plan.blocked().size() + " of "
                        + Format.count((long) placed + plan.blocked().size(), "element")
                        + " cannot be drained safely, even alone";
    }

    private static void printFailures(List<Answer.Failure> failures, PrintWriter out) {
        if (failures.isEmpty()) {
            return;
        }
        Table table = new Table("PART", "OTHER END", "VERDICT", "COLLECTIVES", "WORST LEAF", "HEADROOM");
        failures.stream()
                .limit(MOST_FAILURES)
                .forEach(failure -> table.row(
                        failure.part(),
                        failure.peer(),
                        Json.label(failure.verdict()),
                        times(failure.slowdown()),
                        failure.worstLeaf(),
                        Format.percent(failure.headroom())));
        out.println();
        table.print(out);
        printRest(failures.size() - MOST_FAILURES, out);
    }

    private static void printLeaves(List<Answer.Leaf> leaves, PrintWriter out) {
        if (leaves.isEmpty()) {
            return;
        }
        Table table = new Table("WORST LEAF", "CAPACITY NOW", "AFTER", "HEADROOM NOW", "AFTER");
        leaves.forEach(leaf -> table.row(
                leaf.leaf(),
                Format.bitRate(leaf.baselineCapacityBps()),
                Format.bitRate(leaf.capacityBps()),
                Format.percent(leaf.baselineHeadroom()),
                Format.percent(leaf.headroom())));
        out.println();
        table.print(out);
    }

    private static void printJobs(List<Answer.Job> jobs, PrintWriter out) {
        if (jobs.isEmpty()) {
            return;
        }
        Table table = new Table("JOB", "PORTS", "LEAVES", "VERDICT", "COLLECTIVES");
        jobs.stream()
                .limit(MOST_JOBS)
                .forEach(job -> table.row(
                        job.name(),
                        job.ports().size(),
                        job.leaves().size(),
                        Json.label(job.verdict()),
                        times(job.slowdown())));
        out.println();
        table.print(out);
        printRest(jobs.size() - MOST_JOBS, out);
    }

    private static void printRest(int rest, PrintWriter out) {
        if (rest > 0) {
            out.println(String.format(Locale.ROOT, "and %,d more, no worse; --json lists all", rest));
        }
    }

    private static void printDoubts(List<String> doubts, PrintWriter out) {
        doubts.forEach(doubt -> out.println("Nothing can be called safe: " + Text.printable(doubt) + "."));
    }

    private static String headline(Verdict verdict, String reason) {
        return verdict.name() + ": " + Text.printable(reason);
    }

    static String times(Estimate factor) {
        boolean endless = !factor.hasValue() && factor.getLow() > 0;
        return endless ? "never end" : Format.estimate(factor, value -> Format.number(value) + "x");
    }

    private static String time(Estimate ns) {
        return Format.estimate(ns, Format::duration);
    }

    private static String names(List<String> names) {
        String first = Text.printable(String.join(", ", names.subList(0, Math.min(MOST_NAMES, names.size()))));
        return names.size() > MOST_NAMES ? first + " and " + (names.size() - MOST_NAMES) + " more" : first;
    }
}
