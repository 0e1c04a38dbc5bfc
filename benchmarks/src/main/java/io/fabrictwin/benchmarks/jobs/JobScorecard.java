package io.fabrictwin.benchmarks.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabrictwin.analytics.store.Store;
import io.fabrictwin.analytics.store.write.BatchWriter;
import io.fabrictwin.app.storage.OpenStore;
import io.fabrictwin.app.storage.StoreConfig;
import io.fabrictwin.benchmarks.pipeline.Scratch;
import io.fabrictwin.embedded.DataDirectory;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.operations.jobs.Cause;
import io.fabrictwin.operations.jobs.JobReport;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.telemetry.Scope;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Asks about slow jobs, through the SONiC and EOS dialects and a real store, and holds the answers against the script. */
@Command(
        name = "jobs",
        description = "Score 'job' on slow jobs with network, host and job causes, with host data and without.")
public final class JobScorecard implements Callable<Integer> {
    private static final int BATCH = 26;

    @Option(
            names = "--cases",
            paramLabel = "N",
            description = "Slow jobs. One that nothing slows is added for every twelve. Default: 500.")
    int cases = 500;

    @Option(
            names = "--minutes",
            paramLabel = "N",
            description = "Begin no more cases after so long. Default: no limit.")
    long minutes = Long.MAX_VALUE;

    @Option(names = "--seed", paramLabel = "N", description = "Default: 1.")
    long seed = 1;

    @Option(
            names = "--explain",
            description = "Print the script and the report of each case that is answered wrongly with host data.")
    boolean explain;

    /** One answer, scored. */
    record Score(Slowing slowing, Dialect dialect, Cause named, boolean rightPart) {
        boolean rightCause() {
            return named == slowing.cause;
        }
    }

    private final PrintWriter out = new PrintWriter(System.out, true, UTF_8);
    private final List<Score> withHosts = new ArrayList<>();
    private final List<Score> without = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        try (Scratch scratch = Scratch.create();
                DataDirectory directory = DataDirectory.at(scratch.path()).lock();
                OpenStore open = OpenStore.serve(StoreConfig.EMBEDDED, directory)) {
            List<Slowing> kinds = List.of(Slowing.values());
            List<JobCase> batch = new ArrayList<>();
            SplittableRandom seeds = new SplittableRandom(seed);
            long startNs = System.nanoTime();
            for (int slow = 0, i = 0;
                    slow < cases
                            && (!batch.isEmpty() || System.nanoTime() - startNs < TimeUnit.MINUTES.toNanos(minutes));
                    i++) {
                Slowing slowing = kinds.get(i % kinds.size());
                slow += slowing == Slowing.NOTHING ? 0 : 1;
                batch.add(JobCase.draw(slowing, i % 2 == 0 ? Dialect.SONIC : Dialect.EOS, seeds.nextLong()));
                if (batch.size() == BATCH || slow == cases) {
                    score(open.store(), batch);
                    batch.clear();
                    ProcessHandle server = Objects.requireNonNull(open.serverProcess());
                    System.err.printf(
                            "%d cases, in %d s of CPU here and %d s in ClickHouse%n",
                            withHosts.size(), cpuSeconds(ProcessHandle.current()), cpuSeconds(server));
                }
            }
        }
        print("With host data", withHosts);
        print("Without host data", without);
        return 0;
    }

    private void score(Store store, List<JobCase> batch) {
        BatchWriter writer = store.writer();
        List<PlayedCase> played = new ArrayList<>();
        batch.forEach(each -> played.add(
                new PlayedCase(each, new Scope("case-" + (without.size() + played.size()), "scorecard"), writer)));
        writer.flush();
        for (PlayedCase each : played) {
            each.addJob(store);
            without.add(score(each.played, each.ask(store)));
            each.addHosts(writer);
        }
        writer.flush();
        for (PlayedCase each : played) {
            JobReport report = each.ask(store);
            Score score = score(each.played, report);
            if (explain && !(score.rightCause() && score.rightPart)) {
                out.println("\n=== Case " + withHosts.size() + ": " + each.played.slowing() + ", "
                        + each.played.dialect() + ", from " + each.played.fromNs() / JobCase.SECOND_NS + " s to "
                        + each.played.toNs() / JobCase.SECOND_NS + " s");
                each.played.scenario().faults().forEach(out::println);
                report.print(out);
            }
            withHosts.add(score);
        }
    }

    private static Score score(JobCase played, JobReport report) {
        Set<String> guilty = played.guilty();
        boolean rightPart = report.cause() == played.slowing().cause
                && (guilty.isEmpty() || report.suspects().stream().limit(1).anyMatch(guilty::contains));
        return new Score(played.slowing(), played.dialect().dialect(), report.cause(), rightPart);
    }

    private static long cpuSeconds(ProcessHandle process) {
        return process.info().totalCpuDuration().map(Duration::toSeconds).orElse(0L);
    }

    private void print(String title, List<Score> scores) {
        out.println();
        out.println(title);
        Table table =
                new Table("SLOWED BY", "CASES", "RIGHT CAUSE", "RIGHT PART FIRST", "UNKNOWN", "NETWORK BLAMED WRONGLY");
        for (Slowing slowing : Slowing.values()) {
            row(table, Json.label(slowing), scores, score -> score.slowing == slowing);
        }
        for (Dialect dialect : List.of(Dialect.SONIC, Dialect.EOS)) {
            row(
                    table,
                    "all slow, " + Json.label(dialect),
                    scores,
                    score -> score.slowing != Slowing.NOTHING && score.dialect == dialect);
        }
        row(table, "all slow", scores, score -> score.slowing != Slowing.NOTHING);
        table.print(out);
    }

    private static void row(Table table, String label, List<Score> all, Predicate<Score> chosen) {
        List<Score> scores = all.stream().filter(chosen).toList();
        table.row(
                label,
                scores.size(),
                scores.stream().filter(Score::rightCause).count(),
                scores.stream().filter(Score::rightPart).count(),
                scores.stream().filter(score -> score.named == Cause.UNKNOWN).count(),
                scores.stream()
                        .filter(score -> score.named == Cause.NETWORK && !score.rightCause())
                        .count());
    }
}
