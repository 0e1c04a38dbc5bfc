package io.fabrictwin.app.whatif;

import io.fabrictwin.app.output.Format;
import io.fabrictwin.app.output.Json;
import io.fabrictwin.schemas.results.Estimates;
import io.fabrictwin.twin.whatif.Answer;
import io.fabrictwin.twin.whatif.Changes;
import io.fabrictwin.twin.whatif.FailureRanking;
import io.fabrictwin.twin.whatif.UpgradePlan;
import io.fabrictwin.twin.whatif.Verdict;
import java.util.ArrayList;
import java.util.List;

/** The answers of {@code what-if} as one page that loads nothing and runs no script, fit to attach to a ticket. */
public final class AnswerPage {
    private static final int CHARTED = 20;
    private static final int LISTED = 200;
    private static final String DOUBTS = "Why nothing can be called safe";
    private static final String PAGE = """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <title>What if: %1$s</title>
            <style>
            body { max-width: 900px; margin: 24px auto; padding: 0 16px; font: 14px/1.45 system-ui, sans-serif; color: #1b2129; overflow-wrap: anywhere }
            h1 { margin: 4px 0; font-size: 22px } h2 { margin: 22px 0 4px; font-size: 15px }
            .safe { color: #17693c } .degraded, .partitioned { color: #b3261e } .unknown, footer { color: #56606c }
            table { width: 100%%; border-collapse: collapse } th, td { padding: 3px 12px 3px 0; text-align: left; border-bottom: 1px solid #d4d9df }
            svg { width: 100%%; font-size: 12px } path { fill: none } .axis { stroke: #56606c } .limit { stroke: #b3261e; stroke-dasharray: 4 3 }
            .band { stroke-width: 8; stroke: #b9cfec } .baseline .band { stroke: #d4d9df }
            circle { fill: #1d5fb4 } .baseline circle { fill: #fff; stroke: #1b2129; stroke-width: 1.5 } footer { margin-top: 24px }
            </style>
            <p>What if: %1$s</p>
            <h1 class="%2$s">%3$s: %4$s</h1>
            %5$s
            <footer>Made by Fabric Twin from recorded counters. A band should hold the truth nine times in ten. A change is safe
            where the top of the band on the collectives' slowdown is at most 1.05x.</footer>
            </html>
            """;

    private AnswerPage() {}

    public static String of(Answer answer) {
        Answer.Latency before = answer.baseline().latency();
        Answer.Latency after = answer.latency();
        BandChart slowdowns = slowdownChart();
        answer.jobs().stream().limit(CHARTED).forEach(job -> slowdowns.add(job.name(), job.slowdown(), false));
        BandChart headroom = BandChart.linear(Format::percent, 0, "none left");
        for (Answer.Leaf leaf : answer.worstLeaves()) {
            headroom.add(leaf.leaf() + ", now", Estimates.measured(leaf.baselineHeadroom()), true);
            headroom.add(leaf.leaf() + ", after", Estimates.measured(leaf.headroom()), false);
        }
        Answer.Data data = answer.data();
        return page(
                answer.changes(),
                answer.verdict(),
                answer.reason(),
                List.of(
                        Html.of(
                                "<p>From the data of %s to %s, %s covered.</p>",
                                Format.time(data.from()), Format.time(data.to()), Format.percent(data.coverage())),
                        Html.list(DOUBTS, answer.doubts()),
                        Html.table(
                                "The recording beside the scenario",
                                List.of("", "Recording", "Scenario"),
                                AnswerText.comparison(answer)),
                        slowdowns.draw("How much longer each job's collectives take"),
                        BandChart.logarithmic(Format::duration)
                                .add("p50, recording", before.p50Ns(), true)
                                .add("p50, scenario", after.p50Ns(), false)
                                .add("p99, recording", before.p99Ns(), true)
                                .add("p99, scenario", after.p99Ns(), false)
                                .add("p99.9, recording", before.p999Ns(), true)
                                .add("p99.9, scenario", after.p999Ns(), false)
                                .draw("Latency, on a logarithmic scale"),
                        headroom.draw("Headroom of the worst leaves during bursts"),
                        Html.table(
                                "Jobs",
                                List.of("Job", "Ports", "Leaves", "Verdict", "Collectives"),
                                answer.jobs().stream()
                                        .limit(LISTED)
                                        .map(job -> List.of(
                                                job.name(),
                                                "" + job.ports().size(),
                                                "" + job.leaves().size(),
                                                Json.label(job.verdict()),
                                                AnswerText.times(job.slowdown())))
                                        .toList()),
                        failures("One more failure, at worst", answer.nextFailures()),
                        Html.list("Already down, and counted unless restored", answer.alreadyDown()),
                        Html.list("Notes", answer.notes())));
    }

    public static String of(FailureRanking ranking, Changes changes) {
        BandChart chart = slowdownChart();
        ranking.failures().stream()
                .limit(CHARTED)
                .forEach(failure -> chart.add(failure.part(), failure.slowdown(), false));
        return page(
                changes,
                ranking.verdict(),
                AnswerText.reason(ranking),
                List.of(
                        Html.list(DOUBTS, ranking.doubts()),
                        chart.draw("How much longer collectives take after each of the worst failures"),
                        failures("Single failures, most harm first", ranking.failures())));
    }

    public static String of(UpgradePlan plan, Changes changes) {
        BandChart chart = slowdownChart();
        List<List<String>> rows = new ArrayList<>();
        for (UpgradePlan.Wave wave : plan.waves()) {
            String name = "Wave " + (rows.size() + 1);
            chart.add(name, wave.slowdown(), false);
            rows.add(List.of(name, Format.percent(wave.headroom()), String.join(" ", wave.elements())));
        }
        return page(
                changes,
                plan.verdict(),
                AnswerText.reason(plan),
                List.of(
                        Html.list(DOUBTS, plan.doubts()),
                        Html.table("The waves", List.of("Wave", "Headroom", "Elements"), rows),
                        chart.draw("How much longer collectives take during each wave"),
                        failures("Not safe to drain, even alone", plan.blocked())));
    }

    private static BandChart slowdownChart() {
        return BandChart.linear(value -> Format.number(value) + "x", Verdict.SAFE_SLOWDOWN, "safe up to 1.05x")
                .including(1);
    }

    private static Html failures(String title, List<Answer.Failure> failures) {
        return Html.table(
                title + (failures.size() > LISTED ? " (" + LISTED + " of " + failures.size() + ")" : ""),
                List.of("Part", "Other end", "Verdict", "Collectives", "Worst leaf", "Headroom"),
                failures.stream()
                        .limit(LISTED)
                        .map(failure -> List.of(
                                failure.part(),
                                failure.peer(),
                                Json.label(failure.verdict()),
                                AnswerText.times(failure.slowdown()),
                                failure.worstLeaf(),
                                Format.percent(failure.headroom())))
                        .toList());
    }

    private static String page(Changes changes, Verdict verdict, String reason, List<Html> parts) {
        List<String> words = ChangeWords.of(changes);
        return Html.of(
                        PAGE,
                        words.isEmpty() ? "the fabric as it stands" : String.join(", ", words),
                        Json.label(verdict),
                        verdict.name(),
                        reason,
                        Html.join(parts))
                .markup();
    }
}
