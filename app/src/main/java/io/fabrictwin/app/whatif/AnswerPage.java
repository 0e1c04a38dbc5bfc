package io.fabrictwin.app.whatif;

import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.operations.page.BandChart;
import io.fabrictwin.operations.page.Page;
import io.fabrictwin.operations.page.Section;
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
    private static final String FOOTER =
            "Made by Fabric Twin from recorded counters. A band should hold the truth nine times in ten. A change is safe where the top of the band on the collectives' slowdown is at most 1.05x.";

    private AnswerPage() {}

    /** {@code more} says what is asked beyond the answer's changes. */
    public static String of(Answer answer, List<String> more) {
        Answer.Latency before = answer.baseline().latency();
        Answer.Latency after = answer.latency();
        BandChart slowdowns = slowdownChart();
        answer.jobs().stream().limit(CHARTED).forEach(job -> slowdowns.add(job.name(), job.slowdown(), false));
        BandChart headroom = BandChart.linear(Format::percent, 0, "none left");
        for (Answer.Leaf leaf : answer.worstLeaves()) {
            headroom.add(leaf.leaf() + ", now", Estimates.measured(leaf.baselineHeadroom()), true);
            headroom.add(leaf.leaf() + ", after", Estimates.measured(leaf.headroom()), false);
        }
        return page(
                ChangeWords.of(answer.changes(), more),
                answer.verdict(),
                answer.reason(),
                List.of(AnswerText.extent(answer.data())),
                doubts(answer.doubts()),
                new Section("The recording beside the scenario")
                        .table(List.of("", "Recording", "Scenario"), AnswerText.comparison(answer)),
                new Section("How much longer each job's collectives take").chart(slowdowns),
                new Section("Latency, on a logarithmic scale")
                        .chart(BandChart.logarithmic(Format::duration)
                                .add("p50, recording", before.p50Ns(), true)
                                .add("p50, scenario", after.p50Ns(), false)
                                .add("p99, recording", before.p99Ns(), true)
                                .add("p99, scenario", after.p99Ns(), false)
                                .add("p99.9, recording", before.p999Ns(), true)
                                .add("p99.9, scenario", after.p999Ns(), false)),
                new Section("Headroom of the worst leaves during bursts").chart(headroom),
                new Section("Jobs")
                        .table(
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
                new Section("Already down, and counted unless restored").list(answer.alreadyDown()),
                new Section("Notes").list(answer.notes()));
    }

    public static String of(FailureRanking ranking, Changes changes) {
        BandChart chart = slowdownChart();
        ranking.failures().stream()
                .limit(CHARTED)
                .forEach(failure -> chart.add(failure.part(), failure.slowdown(), false));
        return page(
                ChangeWords.of(changes, List.of()),
                ranking.verdict(),
                AnswerText.reason(ranking),
                List.of(),
                doubts(ranking.doubts()),
                new Section("How much longer collectives take after each of the worst failures").chart(chart),
                failures("Single failures, most harm first", ranking.failures()));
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
                ChangeWords.of(changes, List.of()),
                plan.verdict(),
                AnswerText.reason(plan),
                List.of(),
                doubts(plan.doubts()),
                new Section("The waves").table(List.of("Wave", "Headroom", "Elements"), rows),
                new Section("How much longer collectives take during each wave").chart(chart),
                failures("Not safe to drain, even alone", plan.blocked()));
    }

    public static String of(DesignComparison comparison) {
        BandChart slowdowns = BandChart.linear(AnswerPage::times, 1, "as recorded");
        BandChart latency = BandChart.logarithmic(Format::duration)
                .add("as recorded", comparison.baseline().p99Ns(), true);
        for (DesignComparison.Design design : comparison.designs()) {
            slowdowns.add(design.name(), design.slowdown(), false);
            latency.add(design.name(), design.latency().p99Ns(), false);
        }
        return new Page(
                        "What if: " + String.join(", ", ChangeWords.of(comparison.changes(), List.of("each design"))),
                        Page.Tone.UNKNOWN,
                        DesignsText.headline(comparison),
                        List.of(AnswerText.extent(comparison.data())),
                        List.of(),
                        List.of(
                                doubts(comparison.doubts()),
                                new Section("How much longer the worst-hit job's collectives take").chart(slowdowns),
                                new Section("p99 latency, on a logarithmic scale").chart(latency),
                                new Section("The designs").table(DesignsText.HEADINGS, DesignsText.rows(comparison)),
                                new Section("Not run").list(DesignsText.refusals(comparison)),
                                new Section("Notes").list(comparison.notes())),
                        FOOTER)
                .html();
    }

    private static BandChart slowdownChart() {
        return BandChart.linear(AnswerPage::times, Verdict.SAFE_SLOWDOWN, "safe up to 1.05x")
                .including(1);
    }

    private static String times(double factor) {
        return Format.number(factor) + "x";
    }

    private static Section doubts(List<String> doubts) {
        return new Section("Why nothing can be called safe").list(doubts);
    }

    private static Section failures(String title, List<Answer.Failure> failures) {
        return new Section(title + (failures.size() > LISTED ? " (" + LISTED + " of " + failures.size() + ")" : ""))
                .table(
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

    private static String page(
            List<String> words, Verdict verdict, String reason, List<String> lines, Section... sections) {
        Page.Tone tone = switch (verdict) {
            case SAFE -> Page.Tone.GOOD;
            case UNKNOWN -> Page.Tone.UNKNOWN;
            case DEGRADED, PARTITIONED -> Page.Tone.BAD;
        };
        return new Page(
                        "What if: " + (words.isEmpty() ? "the fabric as it stands" : String.join(", ", words)),
                        tone,
                        verdict.name() + ": " + reason,
                        lines,
                        List.of(),
                        List.of(sections),
                        FOOTER)
                .html();
    }
}
