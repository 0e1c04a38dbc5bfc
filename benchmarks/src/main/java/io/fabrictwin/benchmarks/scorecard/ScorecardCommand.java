package io.fabrictwin.benchmarks.scorecard;

import io.fabrictwin.app.output.Progress;
import io.fabrictwin.emulator.dialect.Dialect;
import io.fabrictwin.emulator.scenario.TelemetryQuality.Tier;
import io.fabrictwin.formats.yaml.YamlSection;
import io.fabrictwin.operations.output.Format;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.schemas.input.BadInputException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Exits with 1 where a target is missed. */
@Command(name = "scorecard", description = "Score the twin's latency, forecasts and what-ifs against the cell engine.")
public final class ScorecardCommand implements Callable<Integer> {
    private static final int WHAT_IF_RUNS = 5;

    /** What can be scored. */
    enum Subject {
        LATENCY,
        FORECAST,
        WHAT_IF
    }

    @Spec
    CommandSpec spec;

    @Option(names = "--cache", paramLabel = "DIR", description = "Keeps the truth. Default: target/scorecard.")
    Path folder = Path.of("target", "scorecard");

    @Option(names = "--tuning", description = "Leave out the held-out families. Use only this while tuning the twin.")
    boolean tuning;

    @Option(names = "--only", split = ",", description = "latency, forecast or what-if. Default: all.")
    List<String> subjects = List.of();

    @Option(names = "--family", split = ",", description = "Default: all.")
    List<String> families = List.of();

    @Option(
            names = "--tier",
            split = ",",
            description = "link-state, counters, voq-bytes or watermarks. Default: all, unless --dialect is given.")
    List<String> tiers = List.of();

    @Option(
            names = "--dialect",
            split = ",",
            description = "fboss, sonic or eos. Default: all, unless --tier is given.")
    List<String> dialects = List.of();

    @Option(names = "--runs", paramLabel = "N", description = "For each family. Default: 16.")
    int runs = 16;

    @Option(names = "--each", description = "Print every run as well.")
    boolean eachRun;

    private final LatencyCard latency = new LatencyCard();
    private final ForecastCard forecast = new ForecastCard();
    private final WhatIfCard whatIf = new WhatIfCard();

    private interface Task {
        void run(TruthCache cache) throws IOException;
    }

    @Override
    public Integer call() throws IOException {
        List<Task> tasks = tasks();
        if (tasks.isEmpty()) {
            throw new ParameterException(spec.commandLine(), "these options leave nothing to score");
        }
        TruthCache cache = new TruthCache(folder);
        try (Progress progress = new Progress(spec.commandLine().getErr(), "Scoring")) {
            for (int done = 0; done < tasks.size(); done++) {
                tasks.get(done).run(cache);
                progress.update((done + 1.0) / tasks.size());
            }
        }
        List<Card> cards = List.of(latency, forecast, whatIf);
        List<Verdict> verdicts =
                cards.stream().flatMap(card -> card.verdicts().stream()).toList();
        long met = verdicts.stream().filter(Verdict::met).count();
        PrintWriter out = spec.commandLine().getOut();
        out.println(met + " of " + Format.count(verdicts.size(), "target") + " met. * marks held-out families.\n");
        Table table = new Table("RESULT", "TARGET", "MEASURED");
        verdicts.forEach(verdict -> table.row(verdict.met() ? "met" : "MISSED", verdict.target(), verdict.measured()));
        table.print(out);
        cards.forEach(card -> card.print(out, eachRun));
        out.flush();
        return met == verdicts.size() ? 0 : 1;
    }

    private List<Task> tasks() {
        List<Subject> asked = chosen(Subject.class, subjects);
        List<Tier> onTiers = chosen(Tier.class, tiers).stream()
                .filter(tier -> tier != Tier.FULL && (dialects.isEmpty() || !tiers.isEmpty()))
                .toList();
        List<Dialect> inDialects = chosen(Dialect.class, dialects).stream()
                .filter(dialect -> LatencyCard.DIALECTS.contains(dialect)
                        && asked.contains(Subject.LATENCY)
                        && (tiers.isEmpty() || !dialects.isEmpty()))
                .toList();
        List<Task> tasks = new ArrayList<>();
        for (Family family : chosen(Family.class, families)) {
            for (int index = 0; index < runs && !(tuning && family.isHeldOut()); index++) {
                Trial trial = Trial.of(family, index);
                boolean changed = asked.contains(Subject.WHAT_IF) && family.isHealthyJob() && index < WHAT_IF_RUNS;
                inDialects.forEach(dialect -> tasks.add(cache -> latency.score(family, trial, dialect, cache)));
                for (Tier tier : onTiers) {
                    if (asked.contains(Subject.LATENCY)) {
                        tasks.add(cache -> latency.score(family, trial, tier, cache));
                    }
                    if (changed && tier != Tier.LINK_STATE) {
                        tasks.add(cache -> whatIf.score(family, trial, tier, cache));
                    }
                }
            }
        }
        for (int index = 0; index < runs && asked.contains(Subject.FORECAST); index++) {
            Trial trial = Trial.periodic(index);
            tasks.add(cache -> forecast.score(trial, cache));
        }
        return tasks;
    }

    private <E extends Enum<E>> List<E> chosen(Class<E> type, List<String> labels) {
        try {
            return labels.isEmpty()
                    ? List.of(type.getEnumConstants())
                    : labels.stream()
                            .map(label -> YamlSection.constant(type, label))
                            .distinct()
                            .toList();
        } catch (BadInputException e) {
            throw new ParameterException(spec.commandLine(), e.getMessage(), e);
        }
    }
}
