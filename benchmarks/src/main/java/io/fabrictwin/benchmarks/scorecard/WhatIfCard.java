package io.fabrictwin.benchmarks.scorecard;

import io.fabrictwin.emulator.scenario.TelemetryQuality.Tier;
import io.fabrictwin.emulator.topology.Topology;
import io.fabrictwin.formats.recording.RecordingReader;
import io.fabrictwin.operations.output.Json;
import io.fabrictwin.operations.output.Table;
import io.fabrictwin.twin.load.RecordedLoad;
import io.fabrictwin.twin.whatif.Answer;
import io.fabrictwin.twin.whatif.Changes;
import io.fabrictwin.twin.whatif.WhatIf;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Asks the fast model of {@code what-if} about a healthy recording, and then runs the changed fabric to see. */
final class WhatIfCard implements Card {
    private static final double MOST_ERROR = 0.03;
    private static final double HARMFUL = 1.05;
    private static final double HARMLESS = 1.01;
    private static final double LEAST_CALLED_SAFE = 0.9;

    private final Map<WhatIfTelemetry, List<Scored>> tiers = new EnumMap<>(WhatIfTelemetry.class);

    private record Scored(String name, Family family, List<String> failed, Guess slowdown, String verdict) {

        boolean wronglySafe() {
            return slowdown.truth() > HARMFUL && verdict.equals("safe");
        }
    }

    void score(Family family, Trial trial, Tier tier, TruthCache cache) throws IOException {
        for (WhatIfTelemetry telemetry : WhatIfTelemetry.at(tier)) {
            WhatIf whatIf;
            try (RecordingReader reader = TruthCache.open(cache.recording(trial, Tier.WATERMARKS))) {
                whatIf = new WhatIf(RecordedLoad.read(
                        telemetry.thin(reader), telemetry.told(reader.settings(), trial), done -> {}));
            }
            for (List<String> failed : changes(trial)) {
                Answer answer = whatIf.answer(Changes.failing(failed));
                tiers.computeIfAbsent(telemetry, unused -> new ArrayList<>())
                        .add(new Scored(
                                trial.name(),
                                family,
                                failed,
                                Guess.of(cache.slowdown(trial, failed), answer.slowdown()),
                                Json.label(answer.verdict())));
            }
        }
    }

    @Override
    public List<Verdict> verdicts() {
        List<Verdict> verdicts = new ArrayList<>();
        tiers.forEach((tier, runs) -> {
            String name = "what-if on " + tier.label() + ": ";
            if (tier != WhatIfTelemetry.COUNTERS) {
                double error = Figures.of(
                                runs,
                                run -> run.slowdown().truth() > HARMFUL
                                        ? run.slowdown().error()
                                        : Double.NaN)
                        .median();
                verdicts.add(new Verdict(
                        !(error > MOST_ERROR),
                        name + "median error on harmful changes at most 3%",
                        Card.percent(error)));
            }
            if (tier == WhatIfTelemetry.SONIC || tier == WhatIfTelemetry.EOS) {
                double safe = Figures.of(
                                runs,
                                run -> run.slowdown().truth() >= HARMLESS
                                        ? Double.NaN
                                        : run.verdict().equals("safe") ? 1 : 0)
                        .mean();
                verdicts.add(new Verdict(
                        !(safe < LEAST_CALLED_SAFE),
                        name + "90% of harmless changes are called safe",
                        calledSafe(runs, run -> run.slowdown().truth() < HARMLESS)));
            }
            verdicts.add(new Verdict(
                    runs.stream().noneMatch(Scored::wronglySafe),
                    name + "nothing that costs over 5% is called safe",
                    calledSafe(runs, run -> run.slowdown().truth() > HARMFUL)));
        });
        return verdicts;
    }

    @Override
    public void print(PrintWriter out, boolean eachRun) {
        tiers.forEach((tier, runs) -> {
            out.println("\nWhat-if, on " + tier.label());
            Table table = new Table(
                    "FAMILY",
                    "CHANGES",
                    "SLOWDOWN ERROR",
                    "90TH",
                    "COVERAGE",
                    "HIGH/LOW",
                    "HARMFUL CALLED SAFE",
                    "HARMLESS CALLED SAFE");
            Card.groups(runs, Scored::family).forEach((name, group) -> addRow(table, name, group));
            addRow(
                    table,
                    "all harmful",
                    runs.stream()
                            .filter(run -> run.slowdown().truth() > HARMFUL)
                            .toList());
            table.print(out);
            if (eachRun) {
                out.println();
                eachRun(runs).print(out);
            }
        });
    }

    private static void addRow(Table table, String name, List<Scored> runs) {
        Figures errors = Figures.of(runs, run -> run.slowdown().error());
        table.row(
                name,
                runs.size(),
                Card.percent(errors.median()),
                Card.percent(errors.quantile(0.9)),
                Card.percent(Figures.of(runs, run -> run.slowdown().covered()).mean()),
                Card.ratio(Figures.of(runs, run -> run.slowdown().width()).median()),
                calledSafe(runs, run -> run.slowdown().truth() > HARMFUL),
                calledSafe(runs, run -> run.slowdown().truth() < HARMLESS));
    }

    private static String calledSafe(List<Scored> runs, Predicate<Scored> among) {
        List<Scored> chosen = runs.stream().filter(among).toList();
        return chosen.stream().filter(run -> run.verdict().equals("safe")).count() + " of " + chosen.size();
    }

    private static Table eachRun(List<Scored> runs) {
        Table table = new Table("RUN", "WITHOUT", "TRUTH", "VALUE", "LOW", "HIGH", "VERDICT");
        for (Scored run : runs) {
            Guess slowdown = run.slowdown();
            table.row(
                    run.name(),
                    String.join(" ", run.failed()),
                    Card.ratio(slowdown.truth()),
                    Card.ratio(slowdown.value()),
                    Card.ratio(slowdown.low()),
                    Card.ratio(slowdown.high()),
                    run.verdict() + (run.wronglySafe() ? ", wrongly" : ""));
        }
        return table;
    }

    /** One element; two; and one to three links at each of two neighbouring leaves. None of them cuts a leaf off. */
    private static List<List<String>> changes(Trial trial) {
        Topology topology = trial.scenario().topology();
        Random random = Trial.random(trial.name() + " changes");
        List<String> elements = IntStream.range(topology.leaves(), topology.devices())
                .mapToObj(topology::deviceName)
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(elements, random);
        int leaf = random.nextInt(topology.leaves() - 1);
        List<String> links = IntStream.of(leaf, leaf + 1)
                .boxed()
                .flatMap(own -> random.ints(random.nextInt(1, 4), 0, topology.upEndsOf(own).length)
                        .mapToObj(link ->
                                topology.endPart(topology.upEndsOf(own)[link]).name()))
                .distinct()
                .toList();
        return List.of(elements.subList(0, 1), elements.subList(1, 3), links);
    }
}
