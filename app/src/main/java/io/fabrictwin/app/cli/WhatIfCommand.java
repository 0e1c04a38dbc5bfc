package io.fabrictwin.app.cli;

import io.fabrictwin.analytics.store.client.TimeRange;
import io.fabrictwin.analytics.store.read.StoredRun;
import io.fabrictwin.app.output.PageFile;
import io.fabrictwin.app.output.Progress;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.app.whatif.AnswerPage;
import io.fabrictwin.app.whatif.AnswerText;
import io.fabrictwin.app.whatif.DesignComparison;
import io.fabrictwin.app.whatif.DesignsText;
import io.fabrictwin.app.whatif.SimulatedAnswer;
import io.fabrictwin.app.whatif.StoredAnswer;
import io.fabrictwin.collectors.files.Recordings;
import io.fabrictwin.operations.status.Freshness;
import io.fabrictwin.schemas.fabric.FabricSettings;
import io.fabrictwin.schemas.input.BadInputException;
import io.fabrictwin.schemas.input.Text;
import io.fabrictwin.schemas.telemetry.TelemetrySource;
import io.fabrictwin.twin.load.RecordedLoad;
import io.fabrictwin.twin.whatif.Answer;
import io.fabrictwin.twin.whatif.Changes;
import io.fabrictwin.twin.whatif.FailureRanking;
import io.fabrictwin.twin.whatif.UpgradePlan;
import io.fabrictwin.twin.whatif.Verdict;
import io.fabrictwin.twin.whatif.WhatIf;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Replays recorded load on a changed fabric, in this process. It opens no alert route. */
@Command(
        name = "what-if",
        description = "The same traffic on a changed fabric: can I drain this box?",
        exitCodeListHeading = "%nWith --check, the exit status is:%n",
        exitCodeList = {"0:safe", "3:degraded", "4:partitioned", "5:unknown"})
final class WhatIfCommand implements Callable<Integer> {
    private static final Duration DEFAULT_RANGE = Duration.ofHours(1);

    @Parameters(
            paramLabel = "FILE",
            description = "Recordings, merged by time. With none, a range of the store: by default its last hour.")
    List<Path> files = new ArrayList<>();

    @Option(names = "--profile", paramLabel = "PROFILE", description = "As for replay.")
    @Nullable
    String profile;

    @Mixin
    ChangeOptions changeOptions;

    @Option(names = "--each", description = "Rank the loss of every element and cable by its harm.")
    boolean each;

    @Option(
            names = "--plan-upgrade",
            description = "Group the elements into the fewest waves that are each safe to drain.")
    boolean planUpgrade;

    @Option(names = "--check", description = "Make the verdict the exit status.")
    boolean check;

    @Option(names = "--html", paramLabel = "FILE", description = "Also write the answer as one self-contained page.")
    @Nullable
    Path html;

    @Option(
            names = "--store-as",
            paramLabel = "NAME",
            description = "Also keep the answer in the store, for Grafana. It replaces one of that name.")
    @Nullable
    String storeAs;

    @Mixin
    RecordedRunOptions replay;

    @Mixin
    ScheduleOptions schedule;

    @Mixin
    RunOptions run;

    @Mixin
    RangeOptions range;

    @Mixin
    OutputOptions output;

    @Override
    public Integer call() throws IOException {
        if (each && planUpgrade) {
            throw new BadInputException("give either --each or --plan-upgrade, not both");
        }
        if (!files.isEmpty() && range.isGiven()) {
            throw new BadInputException(
                    "--last, --from and --to choose a range of the store, and cannot go with a file");
        }
        if (storeAs != null && (each || planUpgrade || !storeAs.matches("[\\w.-]{1,64}"))) {
            throw new BadInputException(
                    "--store-as takes a name of 1 to 64 letters, digits, dots, dashes or underscores, and goes with neither --each nor --plan-upgrade");
        }
        if (replay.isWanted() && (each || planUpgrade)) {
            throw new BadInputException(
                    "--each and --plan-upgrade use the fast model, so they cannot go with --simulate, --compare or another design");
        }
        if (replay.compare && (check || storeAs != null)) {
            throw new BadInputException(
                    "--check and --store-as take one answer; give --transport in place of --compare");
        }
        replay.check();
        schedule.check(planUpgrade);
        Changes changes = changeOptions.read();
        if (check && !each && !planUpgrade && !replay.design.isGiven() && changes.equals(Changes.NONE)) {
            throw new BadInputException("--check needs a change to check, such as --drain PART");
        }
        WhatIf whatIf = new WhatIf(files.isEmpty() ? fromStore() : fromFiles());
        Verdict verdict = answer(whatIf, changes);
        return check ? status(verdict) : 0;
    }

    private Verdict answer(WhatIf whatIf, Changes changes) {
        if (each) {
            FailureRanking ranking = whatIf.each(changes);
            output.print(ranking, out -> AnswerText.print(ranking, out));
            writePage(() -> AnswerPage.of(ranking, changes));
            return ranking.verdict();
        }
        if (planUpgrade) {
            UpgradePlan plan = whatIf.planUpgrade(changes);
            ScheduleOptions.Scheduled scheduled = schedule.write(plan, run, output.err());
            output.print(scheduled, out -> {
                AnswerText.print(plan, out);
                scheduled.printWindows(out);
            });
            writePage(() -> AnswerPage.of(plan, changes));
            return plan.verdict();
        }
        if (replay.compare) {
            DesignComparison comparison = simulate(replay.plan(whatIf, changes, output.err())::compare);
            output.print(comparison, out -> DesignsText.print(comparison, out));
            writePage(() -> AnswerPage.of(comparison));
            return Verdict.UNKNOWN;
        }
        Answer fast = whatIf.answer(changes);
        // Jobs that are cut apart never end, on any design.
        if (!replay.isWanted() || fast.verdict() == Verdict.PARTITIONED) {
            return give(fast, fast, List.of());
        }
        SimulatedAnswer simulated = simulate(replay.plan(whatIf, changes, output.err())::answer);
        return give(simulated, simulated.answer(), simulated.words());
    }

    private <T> T simulate(Function<DoubleConsumer, T> runs) {
        try (Progress progress = new Progress(output.err(), "Simulating")) {
            return runs.apply(progress::update);
        }
    }

    private Verdict give(Object document, Answer answer, List<String> more) {
        output.print(document, out -> AnswerText.print(answer, out));
        writePage(() -> AnswerPage.of(answer, more));
        if (storeAs != null) {
            try (OpenStore open = run.store.write()) {
                run.select(open).putScenario(StoredAnswer.named(storeAs, answer, more));
            }
        }
        return answer.verdict();
    }

    private void writePage(Supplier<String> page) {
        if (html != null) {
            PageFile.write(html, page.get());
        }
    }

    private RecordedLoad fromFiles() throws IOException {
        FabricSettings configured = run.store.config().settings();
        try (TelemetrySource source = Recordings.open(files, profile)) {
            return read(source, configured);
        }
    }

    private RecordedLoad fromStore() throws IOException {
        if (!range.isGiven()) {
            range.last = DEFAULT_RANGE;
        }
        try (OpenStore open = run.store.read()) {
            StoredRun stored = run.select(open);
            TimeRange span = range.of(stored);
            // A question about a past moment names it. Any other about the live fabric is about now, and so is
            // a script's that names no run: an old demo must not answer for a pipeline that never started.
            Freshness freshness = Freshness.of(stored.latestFabric(span), range.momentNs());
            try (TelemetrySource source = stored.telemetry(span)) {
                RecordedLoad load = read(source, run.store.config().settings());
                return (stored.scope().isLive() || (check && run.run == null)) && freshness.stale()
                        ? load.doubting(freshness.describe())
                        : load;
            }
        }
    }

    private RecordedLoad read(TelemetrySource source, FabricSettings configured) throws IOException {

        RecordedLoad load;
        try (Progress progress = new Progress(output.err(), "Replaying")) {
            load = RecordedLoad.read(source, configured.over(source.settings()), progress::update);
        }
        source.warnings().forEach(warning -> output.err().println("warning: " + Text.printable(warning)));
        return load;
    }

    static int status(Verdict verdict) {
        return switch (verdict) {
            case SAFE -> 0;
            case DEGRADED -> 3;
            case PARTITIONED -> 4;
            case UNKNOWN -> 5;
        };
    }
}
