package io.fabrictwin.benchmarks.scorecard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.app.cli.Cli;
import io.fabrictwin.app.output.Table;
import io.fabrictwin.emulator.scenario.TelemetryQuality.Tier;
import io.fabrictwin.emulator.topology.Topology;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Asks the {@code what-if} command about a healthy recording, and then runs the changed fabric to see. */
final class WhatIfCard implements Card {
    private static final double MOST_ERROR = 0.03;
    private static final double HARMFUL = 1.05;
    private static final double HARMLESS = 1.01;
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Map<Tier, List<Scored>> tiers = new EnumMap<>(Tier.class);

    private record Scored(String name, Family family, List<String> failed, Guess slowdown, String verdict) {

        boolean wronglySafe() {
            return slowdown.truth() > HARMFUL && verdict.equals("safe");
        }
    }

    void score(Family family, Trial trial, Tier tier, TruthCache cache) throws IOException {
        for (List<String> failed : changes(trial)) {
            double truth = cache.slowdown(trial, failed);
            JsonNode answer = ask(cache.recording(trial, tier), failed);
            JsonNode slowdown = answer.path("slowdown");
            Guess guess = new Guess(
                    truth,
                    slowdown.path("value").asDouble(Double.NaN),
                    slowdown.path("low").asDouble(0),
                    slowdown.path("high").asDouble(Double.POSITIVE_INFINITY));
            tiers.computeIfAbsent(tier, unused -> new ArrayList<>())
                    .add(new Scored(
                            trial.name(),
                            family,
                            failed,
                            guess,
                            answer.path("verdict").asText()));
        }
    }

    @Override
    public List<Verdict> verdicts() {
        List<Verdict> verdicts = new ArrayList<>();
        tiers.forEach((tier, runs) -> {
            String name = "what-if on " + tier.label() + ": ";
            if (tier == Tier.WATERMARKS) {
                double error = Figures.of(runs, run -> run.slowdown().error()).median();
                verdicts.add(new Verdict(error <= MOST_ERROR, name + "median error at most 3%", Card.percent(error)));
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
            out.println("\nWhat-if, on the tier " + tier.label());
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

    private static JsonNode ask(Path recording, List<String> failed) throws IOException {
        List<String> words = new ArrayList<>(List.of("what-if", recording.toString(), "--json"));
        failed.forEach(part -> words.addAll(List.of("--fail", part)));
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        if (Cli.run(new PrintWriter(out), new PrintWriter(err), words.toArray(String[]::new)) != 0) {
            throw new IOException(String.join(" ", words) + " failed: " + err);
        }
        return JSON.readTree(out.toString());
    }
}
